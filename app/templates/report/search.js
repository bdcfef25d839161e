// Search ranks as `Index.best` does for `ask`, from the same scores. The query lives in the
// address, so that Back and a pasted link work.

const search = document.getElementById("search");
const results = document.getElementById("results");
const SEARCHING = "#search=";
const MOST_HITS = 30;
const LONGEST_ENDING = 5;
const OWN_ANSWER = 0.75; // the share of the words that a FAQ entry needs, to come first
const HINT = 0.6; // the weight of a word that stands in for one that was typed

const wordsOf = (text) => text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? [];
const isStem = (stem) => Object.hasOwn(data.search.weights, stem) || data.search.synonyms.some(([said]) => said.includes(stem));

// The page holds every stem that can match, so a word's stem is the longest that it starts with.
function stemOf(word) {
  for (let end = word.length; end >= Math.max(Math.min(3, word.length), word.length - LONGEST_ENDING); end--) {
    const start = word.slice(0, end);
    const stem = [start, start.replace(/y$/, "i"), end < word.length ? `${start}e` : ""].find(isStem);
    if (stem) return stem;
  }
  return null;
}

const holds = (stems, said) => said.length > 0 && stems.some((_, at) => said.every((stem, offset) => stems[at + offset] === stem));

// For each word that was typed, the stems that may stand for it, with their weights.
function meanings(typed, stems) {
  const unfinished = (word) => Object.keys(data.search.weights).filter((stem) => stem.startsWith(word));
  const groups = typed.map((word, at) => new Map((stems[at] ? [stems[at]] : unfinished(word)).map((stem) => [stem, 1])));
  for (const [said, meant] of data.search.synonyms.filter(([said]) => holds(stems, said))) {
    for (const group of groups.filter((_, at) => said.includes(stems[at]))) {
      for (const stem of meant) group.set(stem, group.get(stem) ?? (meant.length > 1 ? HINT : 1));
    }
  }
  return groups;
}

function ranked(groups, stems) {
  const { hits, weights } = data.search;
  const scores = hits.map(() => 0);
  const met = hits.map(() => 0);
  for (const group of groups) {
    const found = new Map();
    for (const [stem, weight] of group) {
      for (const [hit, score] of Object.entries(Object.hasOwn(weights, stem) ? weights[stem] : {})) {
        found.set(hit, Math.max(found.get(hit) ?? 0, score * weight));
      }
    }
    found.forEach((score, hit) => ((scores[hit] += score), met[hit]++));
  }
  const isUnnamedCard = (hit) => hits[hit][4].length && !holds(stems, hits[hit][4]);
  const worth = (hit) => scores[hit] * Math.sqrt(met[hit]) * (isUnnamedCard(hit) ? HINT ** 2 : 1);
  const order = [...hits.keys()].filter((hit) => met[hit]).sort((one, other) => worth(other) - worth(one) || one - other);
  const first = order.slice(0, 3).find((hit) => hits[hit][3] && met[hit] >= Math.max(2, OWN_ANSWER * groups.length));
  return [...new Set([first ?? [], order].flat())].map((hit) => hits[hit]);
}

function marked(text, wanted) {
  return text.split(/([\p{L}\p{N}]+)/u).map((part) => (part && wanted.has(stemOf(part.toLowerCase())) ? make("mark", "", part) : part));
}

function showResults(query) {
  const typed = [...new Set(wordsOf(query))].filter((word) => !data.search.stopWords.includes(word));
  const stems = typed.map(stemOf);
  const groups = meanings(typed, stems);
  const wanted = new Set(groups.flatMap((group) => [...group.keys()]));
  const hits = ranked(groups, stems);
  const items = hits.slice(0, MOST_HITS).map(([anchor, label, text]) => {
    const link = make("a", "", make("span", "badge", ...marked(label, wanted)), " ", ...marked(text, wanted));
    link.href = `#${anchor}`;
    return make("li", "item", link);
  });
  const count = `${hits.length} ${hits.length === 1 ? "match" : "matches"}`;
  results.firstChild.textContent = hits.length > MOST_HITS ? `The best ${MOST_HITS} of ${count}` : count;
  results.lastChild.replaceChildren(...items);
}

function decoded(text) {
  try {
    return decodeURIComponent(text);
  } catch {
    return text; // a link that was cut off in the middle of an escape
  }
}

// A link must show its target, even one that is folded or filtered out.
function follow() {
  const query = location.hash.startsWith(SEARCHING) ? decoded(location.hash.slice(SEARCHING.length)) : "";
  search.value = query;
  results.hidden = !query.trim();
  document.body.classList.toggle("searching", !results.hidden);
  if (!results.hidden) return showResults(query);
  const target = document.getElementById(decoded(location.hash.slice(1)));
  if (target?.closest(".unpicked")) pick(null);
  if (target?.tagName === "DETAILS") target.open = true;
  target?.scrollIntoView();
}

function searchFor(query) {
  const method = location.hash.startsWith(SEARCHING) ? "replaceState" : "pushState";
  history[method](null, "", query ? SEARCHING + encodeURIComponent(query) : "#");
  follow();
  if (query) search.closest("nav").scrollIntoView();
}

if (search) {
  search.oninput = () => searchFor(search.value);
  document.addEventListener("keydown", (event) => {
    if (event.key === "/" && event.target.tagName !== "INPUT") {
      event.preventDefault();
      search.focus();
    } else if (event.key === "Escape" && search.value) searchFor("");
    else if (event.key === "Enter" && event.target === search) results.querySelector("a")?.click();
  });
  window.addEventListener("hashchange", follow);
  follow();
}
