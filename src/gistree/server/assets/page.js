
// The front page. The server sends view.js before this.
const byId = (id) => document.getElementById(id);
const downloads = document.querySelectorAll("[data-format]");
const countWords = (text) => text.match(/\S+/g)?.length ?? 0;
let record = null; // The parse of the text on show.
let running = false, stale = false;

async function post(route, row) {
  const token = byId("token").value.trim();
  const reply = await fetch(route, {
    method: "POST",
    headers: { "Content-Type": "application/json", ...(token && { Authorization: `Bearer ${token}` }) },
    body: JSON.stringify(row),
  }).catch(() => {
    throw new Error("The server cannot be reached.");
  });
  if (reply.ok) return reply;
  if (reply.status === 401) {
    byId("token-field").hidden = false;
    throw new Error("Enter this server's token, then choose Analyse.");
  }
  throw new Error((await reply.json().catch(() => ({}))).error ?? `The server replied ${reply.status}.`);
}

async function analyse() {
  const text = byId("text").value;
  const parsed = record?.text === text ? record : await (await post("parse", { text })).json();
  const options = {
    question: byId("question").value,
    words: +byId("budget").value,
    unit: byId("clauses").checked ? "clause" : "sentence",
  };
  const { summary, note, html } = await (await post("view", { record: parsed, ...options })).json();
  byId("summary").textContent = summary;
  byId("note").textContent = note ?? "";

  const fresh = document.createElement("template"), view = byId("view");
  fresh.innerHTML = html; // The server has escaped the user's text.
  if (parsed === record) {
    // Only the marks differ. Replacing no more keeps what the reader has folded and scrolled.
    const [shown, marked] = [view, fresh.content].map((root) => root.querySelectorAll(".gt-edu, .gt-words"));
    shown.forEach((part, index) => part.replaceChildren(...marked[index].childNodes));
  } else {
    view.replaceChildren(fresh.content);
    gistreeMount(view.firstElementChild);
  }
  record = parsed;
}

// One request at a time: changes made meanwhile are served by one more round.
async function update() {
  stale = true;
  if (running) return;
  running = true;
  byId("results").setAttribute("aria-busy", true);
  while (stale) {
    stale = false;
    try {
      await analyse();
      byId("error").textContent = "";
    } catch (error) {
      record = null;
      byId("error").textContent = error.message;
    }
  }
  running = false;
  byId("results").setAttribute("aria-busy", false);
  byId("results").hidden = !record;
  for (const button of downloads) button.disabled = !record?.edus.length;
}

async function download(format) {
  try {
    const link = document.createElement("a");
    link.href = URL.createObjectURL(await (await post("convert", { ...record, format })).blob());
    link.download = `tree.${format}`;
    link.click();
    setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
  } catch (error) {
    byId("error").textContent = error.message;
  }
}

function showBudget() {
  byId("budget").max = Math.max(50, Math.min(countWords(byId("text").value), 500));
  byId("budget-shown").textContent = byId("budget").value;
}

document.querySelector("form").addEventListener("submit", (event) => {
  event.preventDefault();
  update();
});
byId("text").addEventListener("input", showBudget);
byId("text").addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) update();
});
byId("budget").addEventListener("input", () => {
  showBudget();
  update();
});
byId("clauses").addEventListener("change", update);
for (const button of downloads) button.addEventListener("click", () => download(button.dataset.format));
showBudget();
update();
