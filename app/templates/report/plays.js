// A play's first frame is the start, and each later one is [move, changes, table]. Its `moment`,
// if it has one, comes last, with a switch between the ways in which that move can end.

function button(text, onclick, label) {
  const element = make("button", "", text);
  if (label) element.setAttribute("aria-label", label);
  element.type = "button";
  element.onclick = onclick;
  return element;
}

function buildStepper(holder, { frames, moment }) {
  const endings = moment?.endings ?? [];
  const ownStep = Boolean(moment?.move && endings.length);
  const titles = [...frames.slice(1).map(([move]) => move), ...(ownStep ? [moment.move] : [])];
  const last = titles.length;
  let at = last;
  let side = 0;

  const buttons = [["«", "First", () => 0], ["‹", "Back", () => at - 1], ["›", "Next", () => at + 1], ["»", "Last", () => last]]
    .map(([sign, label, target]) => button(sign, () => show(target()), label));
  const counter = make("span");
  const controls = make("div", "controls", ...buttons, counter);
  controls.hidden = !last;
  const sides = endings.map(([name], index) => button(name, () => show(last, index)));
  const marked = make("div", "moment", make("b", "", moment?.label ?? ""), make("div", "sides", ...sides));
  const effect = make("div", "effect");
  effect.setAttribute("aria-live", "polite");
  const moves = titles.map((title, index) => make("li", "", button(title, () => show(index + 1))));
  const list = make("details", "way", make("summary", "", "The moves that lead here"), make("ol", "moves", ...moves));
  list.hidden = last < 2;
  const stage = make("div");
  holder.append(make("div", "panel", controls, marked, effect), stage, list);
  holder.parentElement.onkeydown = (event) => {
    const target = { ArrowLeft: at - 1, ArrowRight: at + 1, Home: 0, End: last }[event.key];
    if (target === undefined || event.altKey || event.metaKey) return;
    event.preventDefault();
    show(target);
  };

  function show(target, chosen = side) {
    at = Math.max(0, Math.min(last, target));
    side = chosen;
    const previous = frames[Math.max(0, at - 1)][2];
    let [move, changes, table] = frames[Math.min(at, frames.length - 1)];
    let refused = false;
    if (at === last && endings.length) {
      const [, happens, ending] = endings[side];
      [move, changes, table, refused] = [moment.move, [happens], ending ?? table, ending === null];
    }
    counter.textContent = at ? `Move ${at} of ${last}` : "Before the first move";
    buttons.forEach((each, index) => each.setAttribute("aria-disabled", at === (index < 2 ? 0 : last)));
    moves.forEach((item, index) => item.setAttribute("aria-current", index + 1 === at && "step"));
    sides.forEach((each, index) => each.setAttribute("aria-pressed", index === side));
    if (at !== last && marked.contains(document.activeElement)) buttons[2].focus();
    marked.hidden = !moment || at !== last;
    effect.replaceChildren(make("b", refused ? "refused" : "", move), make("p", "", changes.join("; ")));
    stage.replaceChildren(drawTable(table, previous));
    stage.firstChild.classList.toggle("marked", !marked.hidden);
  }
  show(last);
}

document.addEventListener("toggle", ({ target }) => {
  const holder = target.matches(".play[open]") && target.querySelector(".stepper:empty");
  if (holder) buildStepper(holder, data.plays[target.dataset.play]);
}, true);
