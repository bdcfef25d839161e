// A page that is served: the box for questions, and reloading when a file is saved.

const POLL_MILLISECONDS = 1000;
const form = document.getElementById("ask");
const question = document.getElementById("question");
const answer = document.getElementById("answer");

async function get(path, text = "") {
  return (await fetch(`${path}?q=${encodeURIComponent(text)}`)).json();
}

function showAnswer(reply) {
  const rules = (reply.rules ?? []).map(([text, cite]) => make("li", "", text, " ", make("span", "cite", cite)));
  const others = (reply.suggestions ?? []).map((text) => button(text, () => ask((question.value = text))));
  answer.replaceChildren(make("p", reply.error ? "failed" : "verdict", reply.error ?? reply.summary), make("ul", "details", ...rules), ...others);
}

let asked = 0;
async function ask(text) {
  const mine = ++asked;
  answer.replaceChildren(make("p", "about", "Working it out…"));
  const reply = await get("ask", text).catch(() => ({ error: "The server does not answer." }));
  if (mine === asked) showAnswer(reply);
}

// One request at a time, for whatever has been typed by then.
let completing = false;
async function complete() {
  if (completing) return;
  completing = true;
  const typed = question.value;
  const { completions = [] } = await get("complete", typed).catch(() => ({}));
  document.getElementById("next-words").replaceChildren(...completions.map((text) => new Option(text)));
  completing = false;
  if (typed !== question.value) complete();
}

if (form) {
  form.onsubmit = (event) => {
    event.preventDefault();
    if (question.value.trim()) ask(question.value);
  };
  question.oninput = question.onfocus = complete;
  question.value = sessionStorage.question ?? "";
}

if (data.edition) {
  setInterval(async () => {
    const { edition = data.edition } = await get("edition").catch(() => ({}));
    if (edition === data.edition) return;
    if (form) sessionStorage.question = question.value;
    location.reload();
  }, POLL_MILLISECONDS);
}
