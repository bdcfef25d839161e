// Search ranks as `ask` does: a passage scores the sum of its stems' weights. The query lives in
// the address, so that Back and a pasted link work.

const search = document.getElementById("search");
const results = document.getElementById("results");
const SEARCHING = "#search=";
const MOST_HITS = 30;
const LONGEST_ENDING = 5;
const OWN_ANSWER = 0.75; // the share of the words that a FAQ entry needs, to come first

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

// For each word that was typed, the stems that it may mean.
function meanings(query) {
  const typed = wordsOf(query).filter((word) => !data.search.stopWords.includes(word));
  const stems = typed.map(stemOf);
  const unfinished = (word) => Object.keys(data.search.weights).filter((stem) => stem.startsWith(word));
  const meant = typed.map((word, at) => new Set(stems[at] ? [stems[at]] : unfinished(word)));
  for (const [said, word] of data.search.synonyms) {
    stems.forEach((_, at) => {
      if (said.length && said.every((stem, offset) => stems[at + offset] === stem)) {
        said.forEach((_, offset) => word.forEach((stem) => meant[at + offset].add(stem)));
      }
    });
  }
  return meant;
}

function ranked(meant, wanted) {
  const { hits, weights } = data.search;
  const scoresOf = (stem) => (Object.hasOwn(weights, stem) ? weights[stem] : {});
  const scores = new Map();
  for (const stem of wanted) {
    for (const [hit, score] of Object.entries(scoresOf(stem))) scores.set(hit, (scores.get(hit) ?? 0) + score);
  }
  const order = [...scores.keys()].sort((one, other) => scores.get(other) - scores.get(one) || one - other);
  const covers = (hit) => meant.filter((stems) => [...stems].some((stem) => hit in scoresOf(stem))).length;
  const first = order.slice(0, 3).find((hit) => hits[hit][3] && covers(hit) >= OWN_ANSWER * meant.length);
  return [...new Set([first ?? [], order].flat())].map((hit) => hits[hit]);
}

function marked(text, wanted) {
  return text.split(/([\p{L}\p{N}]+)/u).map((part) => (part && wanted.has(stemOf(part.toLowerCase())) ? make("mark", "", part) : part));
}

function showResults(query) {
  const meant = meanings(query);
  const wanted = new Set(meant.flatMap((stems) => [...stems]));
  const hits = ranked(meant, wanted);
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
