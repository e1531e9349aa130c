// Sends what is typed or dropped to the local server, and shows its answers.
"use strict";

const [text, words, file, lang, problem] = ["text", "words", "file", "lang", "problem"].map((id) =>
  document.getElementById(id),
);
const PAUSE_MS = 200;
let title = "";

function complain(message) {
  problem.textContent = message;
  problem.hidden = !message;
}

// The server's answer, or null once its complaint has been shown.
async function post(path, fields) {
  const body = new FormData();
  for (const [name, value] of Object.entries({ lang: lang.value, age: slider.value, title, ...fields })) {
    body.append(name, value);
  }
  const response = await fetch(`/${path}`, { method: "POST", body }).catch(() => null);
  if (!response) complain("lexage is not answering. Start it again with: lexage serve");
  else complain(response.ok ? "" : await response.text());
  return response?.ok ? response : null;
}

// Keeps `target` showing the answer to the latest content of `field`.
function follow(field, target, path) {
  let timer;
  let latest = 0;
  async function update() {
    const number = ++latest;
    target.ariaBusy = true;
    const response = field.value.trim() ? await post(path, { [field.id]: field.value }) : null;
    const html = (await response?.text()) ?? "";
    if (number !== latest) return;
    target.innerHTML = html; // from our templates, which escape the user's text
    target.ariaBusy = false;
    showAge();
  }
  field.addEventListener("input", () => {
    clearTimeout(timer);
    timer = setTimeout(update, PAUSE_MS);
  });
  lang.addEventListener("change", update);
  update();
  return update;
}

const updateText = follow(text, document.getElementById("result"), "text");
follow(words, document.getElementById("word-table"), "words");
text.addEventListener("input", () => (title = ""));

async function openFile(chosen) {
  if (!chosen) return;
  const { megabytes } = file.dataset;
  if (chosen.size > megabytes * 2 ** 20) return complain(`${chosen.name} is over the limit of ${megabytes} MB.`);
  const response = await post("file", { file: chosen });
  if (!response) return;
  const content = await response.text();
  if (!content.trim()) return complain(`${chosen.name} has no text.`);
  text.value = content;
  title = chosen.name;
  updateText();
}

file.addEventListener("change", async () => {
  await openFile(file.files[0]);
  file.value = ""; // so that the same file can be opened again once it is edited
});
document.addEventListener("dragover", (event) => event.preventDefault());
document.addEventListener("drop", (event) => {
  if (!event.dataTransfer.files.length) return;
  event.preventDefault();
  openFile(event.dataTransfer.files[0]);
});

for (const button of document.querySelectorAll("[data-download]")) {
  button.addEventListener("click", async () => {
    const field = button.dataset.download === "report" ? text : words;
    const response = await post(button.dataset.download, { [field.id]: field.value });
    if (!response) return;
    const href = URL.createObjectURL(await response.blob());
    Object.assign(document.createElement("a"), { href, download: button.dataset.name }).click();
    setTimeout(() => URL.revokeObjectURL(href), 60_000);
  });
}
