// The matrix.

const cells = all(".matrix button");
const pair = document.getElementById("pair");

function pick(cell) {
  const ids = cell?.dataset.edges.split(" ");
  cells.forEach((each) => each.setAttribute("aria-pressed", each === cell));
  for (const edge of all(".edge")) {
    edge.classList.toggle("unpicked", Boolean(ids) && !ids.includes(edge.id));
    edge.open = edge.id === ids?.[0];
  }
  pair.hidden = !cell;
  pair.firstChild.textContent = cell?.getAttribute("aria-label") ?? "";
  if (cell) document.getElementById(ids[0]).firstElementChild.scrollIntoView({ block: "nearest" });
}

// One tab stop for a whole group, and the arrow keys within it.
function rove(items, place) {
  items.forEach((item, index) => {
    item.tabIndex = index ? -1 : 0;
    item.addEventListener("keydown", (event) => {
      const way = { ArrowLeft: [-1, 0], ArrowRight: [1, 0], ArrowUp: [0, -1], ArrowDown: [0, 1] }[event.key];
      if (!way) return;
      event.preventDefault();
      const [x, y] = place(item);
      const distance = (other) => {
        const [dx, dy] = [place(other)[0] - x, place(other)[1] - y];
        const along = dx * way[0] + dy * way[1];
        return along > 1 ? along + 1000 * Math.abs(dx * way[1] + dy * way[0]) : Infinity;
      };
      const next = items.reduce((best, other) => (distance(other) < distance(best) ? other : best), item);
      item.tabIndex = -1;
      next.tabIndex = 0;
      next.focus();
    });
  });
}
const corner = (element) => [element.getBoundingClientRect().x, element.getBoundingClientRect().y];

cells.forEach((cell) => (cell.onclick = () => pick(cell.getAttribute("aria-pressed") === "true" ? null : cell)));
if (pair) pair.lastElementChild.onclick = () => pick(null);
rove(cells, corner);

// The state graph.

const states = all(".state");

function showState(node) {
  const [moves, table, parent] = data.states[node.dataset.state];
  states.forEach((each) => each.setAttribute("aria-pressed", each === node));
  const said = `Position ${Number(node.dataset.state) + 1}${moves ? `, after: ${moves}` : ""}`;
  document.getElementById("state").replaceChildren(make("p", "", said), drawTable(table, parent));
}
for (const node of states) {
  node.onclick = () => showState(node);
  node.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" && event.key !== " ") return;
    event.preventDefault();
    showState(node);
  });
}
rove(states, corner);
// Before setup there is nothing on the table to look at.
if (states.length) showState(states.find((node) => data.states[node.dataset.state][0] === "the game is set up") ?? states[0]);
