// The writer page: colour the lines as they are typed, and fetch suggestions for the next.

import { byId, csrfToken, element, unseen } from "../game/dom.js";
import { coloured, inWords } from "./marks.js";

const PAUSE_MS = 250;
const SAVED = "barsorbots-draft";
const [verse, rhyme, list] = ["verse", "rhyme", "suggestions"].map(byId);

let marked = new Map(); // by a line's text, so that untouched lines keep their colours while typing
let colouring = false;
let pause;
let asked = 0; // counts requests, so that a late answer to an old one is dropped

async function post(what, body) {
  let response;
  try {
    const headers = { "Content-Type": "application/json", "X-CSRFToken": csrfToken() };
    response = await fetch(`/write/${what}`, { method: "POST", headers, body: JSON.stringify(body) });
  } catch {
    throw new Error("The server cannot be reached. Your lines are safe in this browser.");
  }
  const reply = await response.json().catch(() => ({}));
  if (!response.ok) throw new Error(reply.error ?? "Something went wrong. Try again.");
  return reply;
}

function paint(lines) {
  const rows = verse.value.split("\n").map((text, index) => {
    const line = lines?.[index] ?? marked.get(text);
    const row = element("p", "", ...(line ? coloured(line) : [text]));
    row.dataset.syllables = line?.syllables || "";
    return row;
  });
  byId("marks").replaceChildren(...rows);
}

function offerEndings(lines) {
  const lastWords = lines
    .filter((line) => line.syllables)
    .map((line) => line.parts.findLast((part) => /[\p{L}\p{N}]/u.test(part.text)).text.toLowerCase());
  const buttons = [...new Set(lastWords.reverse())].slice(0, 2).map((word) => {
    const button = element("button", "", word);
    button.type = "button";
    button.addEventListener("click", () => {
      rhyme.value = rhyme.value === word ? "" : word;
      suggest();
    });
    return button;
  });
  byId("endings").replaceChildren(...buttons);
  showChosenEnding();
}

function showChosenEnding() {
  for (const button of byId("endings").children) button.ariaPressed = button.textContent === rhyme.value;
}

async function colour() {
  if (colouring) return;
  colouring = true;
  const text = verse.value;
  try {
    const { lines } = await post("marks", { text });
    marked = new Map(text.split("\n").map((line, index) => [line, lines[index]]));
    paint(text === verse.value ? lines : null);
    byId("in-words").replaceChildren(...inWords(lines));
    offerEndings(lines);
  } catch (error) {
    if (text && text === verse.value) byId("problem").textContent = error.message;
  }
  colouring = false;
  if (text !== verse.value) colour();
}

function clearSuggestions() {
  asked += 1;
  list.replaceChildren();
  byId("more").hidden = true;
  byId("ask").ariaBusy = false;
  byId("problem").textContent = byId("status").textContent = "";
}

function changed() {
  try {
    localStorage.setItem(SAVED, verse.value);
  } catch {} // storage may be off or full
  clearSuggestions();
  paint();
  clearTimeout(pause);
  pause = setTimeout(colour, PAUSE_MS);
}

function pick(line) {
  verse.value = `${verse.value.trimEnd()}\n${line}\n`;
  rhyme.value = "";
  changed();
  byId("status").textContent = `Added: ${line}`;
  byId("suggest").focus();
}

function offer(suggestion) {
  const count = element("small", "", String(suggestion.syllables), unseen(" syllables"));
  const button = element("button", "", element("span", "", ...coloured(suggestion)), count);
  button.type = "button";
  button.addEventListener("click", () => pick(suggestion.line));
  const item = element("li", "", button);
  item.dataset.line = suggestion.line;
  return item;
}

async function suggest({ more = false } = {}) {
  if (!more) clearSuggestions();
  const mine = ++asked;
  showChosenEnding();
  byId("ask").ariaBusy = true;
  byId("problem").textContent = "";
  byId("status").textContent = "Writing…";
  const seed = Math.floor(Math.random() * 2 ** 31);
  try {
    const { suggestions } = await post("suggestions", { text: verse.value, rhyme: rhyme.value, seed });
    if (mine !== asked) return;
    const shown = new Set([...list.children].map((item) => item.dataset.line));
    list.append(...suggestions.filter(({ line }) => !shown.has(line)).map(offer));
    byId("status").textContent = `${list.children.length} suggestions. Pick one to add it.`;
    byId("more").hidden = false;
  } catch (error) {
    if (mine !== asked) return;
    byId("status").textContent = "";
    byId("problem").textContent = error.message;
  }
  byId("ask").ariaBusy = false;
}

verse.addEventListener("input", changed);
verse.addEventListener("keydown", (event) => {
  if (event.key === "Enter" && (event.ctrlKey || event.metaKey)) suggest();
});
rhyme.addEventListener("input", showChosenEnding);
byId("more").addEventListener("click", () => suggest({ more: true }));
byId("ask").addEventListener("submit", (event) => {
  event.preventDefault();
  suggest();
});

try {
  verse.value ||= localStorage.getItem(SAVED) ?? "";
} catch {}
paint();
colour(); // even with no text, so that the worker loads the model
