// Draws each screen, and moves the focus to what a screen reader should say next.

import { byId, element, settings, unseen } from "./dom.js";
import { resultText } from "./share.js";

const MARKS = { true: "right", false: "wrong", null: "timeout" };

export function show(screen, { danger = false } = {}) {
  for (const section of document.querySelectorAll(".screen")) section.hidden = section.id !== screen;
  byId("hud").hidden = screen === "intro" || screen === "end";
  document.documentElement.classList.toggle("danger", danger);
}

function focus(id) {
  byId(id).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function showPlay({ score, history }, number, { revealed }) {
  const danger = number > settings.safeRounds;
  show("play", { danger });
  byId("round-number").textContent = number;
  byId("score").textContent = score;
  byId("phase").textContent = danger ? "Sudden death" : "Warm-up";
  const marks = history.slice(-settings.safeRounds).map((correct) => MARKS[correct]);
  const toCome = Array.from({ length: settings.safeRounds - marks.length }, () => element("li"));
  for (const slot of toCome) slot.ariaHidden = "true";
  byId("history").replaceChildren(...marks.map((mark) => element("li", mark, unseen(mark))), ...toCome);
  for (const id of ["clock", "choices"]) byId(id).hidden = revealed;
  for (const id of ["verdict", "byline", "next"]) byId(id).hidden = !revealed;
}

// A new element each time, since focusing the one that already has focus announces nothing.
function showVerse(lines) {
  const verse = byId("verse").cloneNode();
  verse.append(...lines.map((parts) => element("p", "", ...parts)));
  byId("verse").replaceWith(verse);
}

export function showQuestion(state) {
  showPlay(state, state.round.number, { revealed: false });
  byId("card").className = "card";
  showVerse(state.round.lines.map((line) => [line]));
  focus("verse");
}

function withRhymeMarked(line, rhyme) {
  if (!rhyme) return [line];
  const [, start, end, group] = rhyme;
  const part = (from, to) => [...line].slice(from, to).join(""); // the server counts code points
  const mark = element("mark", group % 2 ? "second" : "", part(start, end));
  return [part(0, start), mark, unseen(` (rhyme ${"AB"[group % 2]})`), part(end)];
}

function verdict({ outcome, correct, truth }) {
  if (outcome === "timeout") return "Out of time";
  if (correct) return truth === "real" ? "Right: real bars" : "Right: bot busted";
  return truth === "real" ? "Wrong: that was human" : "Wrong: the bot got you";
}

export function showReveal(state) {
  const { result } = state;
  showPlay(state, result.number, { revealed: true });
  byId("card").className = `card ${result.truth} ${result.correct ? "" : "missed"}`;
  showVerse(result.lines.map((line, n) => withRhymeMarked(line, result.rhymes.find(([at]) => at === n))));
  byId("verdict").textContent = verdict(result);
  byId("verdict").classList.toggle("right", result.correct);
  byId("author").textContent = result.generator ? `Bot: ${result.generator}` : "Written by a person";
  byId("credit").textContent = result.credit;
  byId("next").textContent = state.over ? "See your result" : "Next";
  focus("verdict");
}

export function showSuddenDeath() {
  show("sudden-death", { danger: true });
  focus("sudden-death-title");
}

function whoFooled(generators) {
  if (!generators.length) return "No bot fooled you.";
  const count = (times) => ({ 1: "once", 2: "twice" })[times] ?? `${times} times`;
  const names = generators.map(({ generator, times }) => `${generator} (${count(times)})`);
  return `Fooled by: ${new Intl.ListFormat("en").format(names)}.`;
}

export function showEnd(state) {
  const { rank, players, best, fooled_by: fooledBy } = state.summary;
  show("end");
  byId("final-score").textContent = state.score;
  byId("rank").textContent = `Rank ${rank} of ${players}${best > state.score ? `, with your best of ${best}` : ""}`;
  const outOfVerse = state.result.over ? "" : " You have seen all the verse that this study can deal.";
  byId("fooled").textContent = whoFooled(fooledBy) + outOfVerse;
  byId("result").value = resultText(state);
  byId("copy").textContent = "Copy result";
  focus("end-title");
}
