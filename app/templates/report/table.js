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

// A table, its areas, zones and cards are numbers in `data.parts`, so equal ones are equal.

const MOST_FACE_UP = 12; // kinds of card in one zone; more are folded away

function drawZone(number, before) {
  const [name, faceDown, cards] = data.parts[number];
  const total = cards.reduce((sum, [, count]) => sum + count, 0);
  const old = new Map(before === undefined ? cards : data.parts[before][2]);
  const drawn = cards.map(([card, count]) => {
    const [title, face, state] = data.parts[card];
    const fresh = count > (old.get(card) ?? 0) && !faceDown ? " fresh" : "";
    const element = make("div", `card${fresh}`, make("b", "", title), make("p", "", face), make("i", "", state));
    element.tabIndex = 0;
    if (count > 1) element.append(make("span", "count", `×${count}`));
    return element;
  });
  if (!total) return make("p", "zone empty", `${name}: empty`);
  if (!faceDown && cards.length <= MOST_FACE_UP) return make("div", "zone", make("p", "", name), make("div", "cards", ...drawn));
  return make("details", "zone", make("summary", "", `${name}: ${total} card${total === 1 ? "" : "s"}`), make("div", "cards", ...drawn));
}

function drawTable(number, before = number) {
  const [status, areas] = data.parts[number];
  const earlier = new Map(data.parts[before][1].map((area) => [data.parts[area][0], data.parts[area]]));
  const table = make("div", "table", make("p", "", status));
  for (const area of areas) {
    const [name, values, zones] = data.parts[area];
    const [, oldValues, oldZones] = earlier.get(name) ?? [name, [], []];
    const chips = values.map((value) => make("span", oldValues.includes(value) ? "value" : "value fresh", value));
    const drawn = zones.map((zone) => drawZone(zone, oldZones.find((old) => data.parts[old][0] === data.parts[zone][0])));
    const rows = [false, true].map((faceUp) => make("div", "zones", ...drawn.filter((zone) => (zone.tagName === "DIV") === faceUp)));
    table.append(make("div", "area", make("p", "", make("b", "", name), ...chips), ...rows));
  }
  return table;
}
