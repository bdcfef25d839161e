"use strict";
// The game's own words reach the page only as text nodes, never as markup.
const data = JSON.parse(document.getElementById("data").textContent);
const all = (selector, within = document) => [...within.querySelectorAll(selector)];

function make(tag, className, ...children) {
  const element = document.createElement(tag);
  if (className) element.className = className;
  element.append(...children);
  return element;
}

// Tables. A table, its areas, zones and cards are numbers in `data.parts`, so equal ones are equal.

function drawZone(number, before) {
  const [name, faceDown, cards] = data.parts[number];
  const total = cards.reduce((sum, [, count]) => sum + count, 0);
  const old = new Map(before === undefined ? cards : data.parts[before][2]);
  let drawn = cards.map(([card, count]) => {
    const [title, face, state] = data.parts[card];
    const fresh = count > (old.get(card) ?? 0) ? " fresh" : "";
    const printed = make("p", "", face.replace(/ (?=-?\d+(,|$))/g, "\u00a0"));
    const element = make("div", `card${fresh}`, make("b", "", title), printed, make("i", "", state));
    element.title = face;
    element.onclick = () => element.classList.toggle("whole");
    if (count > 1) element.append(make("span", "count", `×${count}`));
    return element;
  });
  if (!total) drawn = [make("div", "card none")];
  else if (faceDown) {
    drawn = [make("div", "card back", total)];
    drawn[0].title = cards.map(([card, count]) => `${count} ${data.parts[card][0]}`).join(", ");
  }
  return make("div", "zone", make("p", "", name), make("div", "cards", ...drawn));
}

function drawTable(number, before = number) {
  const [status, areas] = data.parts[number];
  const earlier = new Map(data.parts[before][1].map((area) => [data.parts[area][0], data.parts[area]]));
  const table = make("div", "table", make("p", "", status));
  for (const area of areas) {
    const [name, values, zones] = data.parts[area];
    const [, oldValues, oldZones] = earlier.get(name) ?? [name, [], []];
    const chips = values.map((value) => make("span", oldValues.includes(value) ? "value" : "value fresh", value));
    const drawn = zones.map((zone, at) => drawZone(zone, oldZones[at]));
    table.append(make("div", "area", make("p", "", make("b", "", name), ...chips), make("div", "zones", ...drawn)));
  }
  return table;
}

// Plays. Frame 0 is the start, and each later one is [move, changes, table].

function buildStepper(holder, frames) {
  if (frames.length === 1) {
    holder.className = "";
    return holder.append(drawTable(frames[0][2]));
  }
  const last = frames.length - 1;
  let at = last;
  const steps = [["«", "First", () => 0], ["‹", "Back", () => at - 1], ["›", "Next", () => at + 1], ["»", "Last", () => last]];
  const buttons = steps.map(([sign, label, target]) => {
    const button = make("button", "", sign);
    button.setAttribute("aria-label", label);
    button.onclick = () => show(target());
    return button;
  });
  const counter = make("span");
  const moves = frames.slice(1).map(([move], index) => {
    const item = make("li", "", move);
    item.onclick = () => show(index + 1);
    return item;
  });
  const list = make("ol", "moves", ...moves);
  const changes = make("p", "changes");
  changes.setAttribute("aria-live", "polite");
  holder.append(make("div", "", make("div", "controls", ...buttons, counter), list), make("div"), changes);
  holder.parentElement.onkeydown = (event) => {
    const target = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
    if (target === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(target);
  };

  function show(target) {
    at = Math.max(0, Math.min(last, target));
    counter.textContent = at ? `Move ${at} of ${last}` : "Before the first move";
    buttons.forEach((button, index) => button.setAttribute("aria-disabled", at === (index < 2 ? 0 : last)));
    moves.forEach((item, index) => (index + 1 === at ? item.setAttribute("aria-current", "step") : item.removeAttribute("aria-current")));
    list.scrollTop = at ? moves[at - 1].offsetTop - list.clientHeight / 2 : 0;
    changes.textContent = frames[at][1].join("; ").replaceAll("->", "→");
    changes.previousSibling.replaceWith(drawTable(frames[at][2], frames[Math.max(0, at - 1)][2]));
  }
  show(last);
}

function buildOpenPlays(within) {
  for (const play of within.matches?.(".play") ? [within] : all(".play", within)) {
    const holder = play.querySelector(".stepper:empty");
    if (holder && !holder.closest("details:not([open])")) buildStepper(holder, data.plays[play.dataset.play]);
  }
}
document.addEventListener("toggle", (event) => buildOpenPlays(event.target), true);
buildOpenPlays(document);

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
showState(states.find((node) => data.states[node.dataset.state][0] === "setup") ?? states[0]);

// Search.

const search = document.getElementById("search");
const folded = (text) => text.normalize("NFKD").replace(/\p{M}/gu, "").replace(/[_-]/g, " ").toLowerCase();
const items = all(".item").map((item) => [item, folded(item.textContent)]);

function filter() {
  const words = folded(search.value).split(/\s+/).filter(Boolean);
  if (pair && !pair.hidden) pick(null);
  items.forEach(([item, text]) => item.classList.toggle("unmatched", !words.every((word) => text.includes(word))));
  for (const section of all("section")) section.hidden = words.length > 0 && !section.querySelector(".item:not(.unmatched)");
  document.body.classList.toggle("searching", words.length > 0);
  const count = all(".item:not(.unmatched)").length;
  document.getElementById("matches").textContent = words.length ? `${count} ${count === 1 ? "match" : "matches"}` : "";
}
search.oninput = filter;

document.addEventListener("keydown", (event) => {
  if (event.key === "/" && event.target !== search) {
    event.preventDefault();
    search.focus();
  } else if (event.key === "Escape") {
    search.value = "";
    filter();
  }
});

// A link must show its target, even one that is closed or filtered out.
function reveal(hash) {
  const target = document.getElementById(decodeURIComponent(hash.slice(1)));
  if (target?.closest(".unmatched, .unpicked, [hidden]")) {
    search.value = "";
    filter();
  }
  if (target?.tagName === "DETAILS") target.open = true;
}
document.addEventListener("click", (event) => {
  const link = event.target.closest("a[href^='#']");
  if (link) reveal(link.getAttribute("href"));
});
reveal(location.hash);
