// Keeps the marks, figures and glossary in step with the age slider, and shows a word's details.
"use strict";

const slider = document.getElementById("age");
const details = document.getElementById("details");
const parsedEntries = new WeakMap();

function entriesOf(article) {
  if (!parsedEntries.has(article)) parsedEntries.set(article, JSON.parse(article.dataset.entries));
  return parsedEntries.get(article);
}

function easierWords(entry) {
  const choices = entry.choices ?? [];
  const limit = Math.max(slider.valueAsNumber, Math.min(...choices.map((choice) => choice.age)));
  return choices.filter((choice) => choice.age <= limit).map((choice) => choice.word).join(", ");
}

// Returns how many are hard. A hard word is a <mark>, which screen readers can announce.
function markWords(article, age) {
  const entries = entriesOf(article);
  let hard = 0;
  for (const word of article.querySelectorAll(".text [data-e]")) {
    const isHard = entries[word.dataset.e].age > age;
    hard += isHard;
    if (isHard === (word.localName === "mark")) continue;
    const other = document.createElement(isHard ? "mark" : "span");
    for (const { name, value } of word.attributes) other.setAttribute(name, value);
    other.append(...word.childNodes);
    word.replaceWith(other);
  }
  return hard;
}

function showAge() {
  const age = slider.valueAsNumber;
  for (const label of document.querySelectorAll(".chosen-age")) label.textContent = +age.toFixed(2);
  for (const article of document.querySelectorAll("article:has(.summary)")) {
    const find = (selector) => article.querySelector(selector);
    const hard = markWords(article, age);
    find(".hard-count").textContent = hard.toLocaleString("en");
    find(".known-share").textContent = (100 - (100 * hard) / article.dataset.counted).toFixed(1);
    const { from, step } = find(".marker").dataset;
    find(".marker").setAttribute("transform", `translate(${+from + age * step})`);
    find(".glossary").hidden = hard === 0;
    find(".nothing-hard").hidden = hard > 0;
    for (const row of article.querySelectorAll(".glossary tbody tr")) {
      const entry = entriesOf(article)[row.dataset.e];
      row.hidden = entry.age <= age;
      if (!row.hidden) row.querySelector(".easier").textContent = easierWords(entry);
    }
  }
  choose(document.querySelector(".text .chosen"));
}

function describe(word) {
  const entry = entriesOf(word.closest("article"))[word.dataset.e];
  const easier = easierWords(entry);
  const years = (age) => age.toFixed(1);
  return [
    word.textContent,
    entry.basis === "assumed"
      ? "Not in the word list, so it is taken to be learned late."
      : `Learned at about ${years(entry.age)} (90% interval: ${years(entry.low)} to ${years(entry.high)}).`,
    entry.senses_differ && "Some of its meanings are learned years before others.",
    easier && `Easier: ${easier}`,
    entry.definition && `Meaning: ${entry.definition}`,
  ].filter(Boolean);
}

function choose(word) {
  document.querySelector(".text .chosen")?.classList.remove("chosen");
  word?.classList.add("chosen");
  const lines = word ? describe(word) : [];
  details.replaceChildren(
    ...lines.map((line) => Object.assign(document.createElement("p"), { textContent: line })),
  );
}

// Left and right go by hard words; with Shift, by every word that has an age.
function moveWithin(text, event) {
  const direction = { ArrowRight: 1, ArrowLeft: -1 }[event.key];
  if (!direction || event.altKey || event.ctrlKey || event.metaKey) return;
  event.preventDefault();
  const words = [...text.querySelectorAll(event.shiftKey ? "[data-e]" : "mark, .chosen")];
  const at = words.findIndex((word) => word.classList.contains("chosen"));
  const next = words.at(at < 0 && direction < 0 ? -1 : (at + direction) % words.length);
  choose(next);
  next?.scrollIntoView({ block: "nearest" });
}

slider.addEventListener("input", showAge);
document.addEventListener("click", ({ target }) => {
  if (!target.closest("#details, .bar")) choose(target.closest(".text [data-e]"));
});
document.addEventListener("keydown", (event) => {
  if (event.key === "Escape") choose(null);
  else if (event.target.matches(".text")) moveWithin(event.target, event);
});
