// Draws each screen, and moves the focus to what a screen reader should say next.

import { byId, element, settings, unseen } from "./dom.js";
import { resultText } from "./share.js";

const MOST_MARKS = 12;
const MARKS = { true: "right", false: "wrong", null: "timeout" };

export function show(screen, { danger = false } = {}) {
  for (const section of document.querySelectorAll(".screen")) section.hidden = section.id !== screen;
  byId("hud").hidden = screen !== "play" && screen !== "sudden-death";
  document.documentElement.classList.toggle("danger", danger);
}

function focus(id) {
  byId(id).focus({ preventScroll: true });
  scrollTo(0, 0);
}

function phaseOf(number) {
  if (number <= settings.practiceRounds) return "Practice";
  if (!settings.suddenDeath) return `${number} of ${settings.fixedRounds}`;
  return number > settings.fixedRounds ? "Sudden death" : "Warm-up";
}

function showPlay({ score, history }, { number, second_lines: paired }, { answered }) {
  show("play", { danger: number > settings.fixedRounds });
  byId("play").classList.toggle("paired", Boolean(paired));
  byId("second-card").hidden = byId("card").querySelector(".label").hidden = !paired;
  byId("round-number").textContent = number;
  byId("score").textContent = score;
  byId("score").parentElement.hidden = score === null;
  byId("phase").textContent = phaseOf(number);
  const slots = Math.min(settings.fixedRounds, MOST_MARKS);
  const marks = history.slice(-slots).map((correct) => MARKS[correct]);
  const toCome = Array.from({ length: slots - marks.length }, () => element("li"));
  for (const slot of toCome) slot.ariaHidden = "true";
  byId("history").replaceChildren(...marks.map((mark) => element("li", mark, unseen(mark))), ...toCome);
  byId("history").hidden = !settings.feedback;
  for (const id of ["clock", "choices"]) byId(id).hidden = answered;
  for (const id of ["verdict", "next"]) byId(id).hidden = !answered;
}

// `which` is "" or "second-". An author is given only at a reveal.
function showCard(which, lines, author) {
  const [card, verse] = [byId(`${which}card`), byId(`${which}verse`).cloneNode()];
  verse.append(...lines.map((line, n) => element("p", "", ...withRhymeMarked(line, author?.rhymes?.find(([at]) => at === n)))));
  // A new element each time, since focusing the one that already has focus announces nothing.
  byId(`${which}verse`).replaceWith(verse);
  card.className = `card ${author?.truth ?? ""} ${author?.missed ? "missed" : ""}`;
  byId(`${which}byline`).hidden = !author;
  byId(`${which}author`).textContent = author?.stamp ?? "";
  byId(`${which}credit`).textContent = author?.credit ?? "";
}

export function showQuestion(state) {
  showPlay(state, state.round, { answered: false });
  showCard("", state.round.lines);
  showCard("second-", state.round.second_lines ?? []);
  focus("verse");
}

function withRhymeMarked(line, rhyme) {
  if (!rhyme) return [line];
  const [, start, end, group] = rhyme;
  const part = (from, to) => [...line].slice(from, to).join(""); // the server counts code points
  const mark = element("mark", group % 2 ? "second" : "", part(start, end));
  return [part(0, start), mark, unseen(` (rhyme ${"AB"[group % 2]})`), part(end)];
}

function verdict({ outcome, correct, truth, phase, second_lines: paired }) {
  if (outcome === "timeout") return "Out of time";
  if (outcome === "void") return "Void: our fault";
  if (correct === null) return "Answer saved";
  if (phase === "attention") return correct ? "Check passed" : "Check missed";
  if (correct) return truth === "real" && !paired ? "Right: real bars" : "Right: bot busted";
  return truth === "real" && !paired ? "Wrong: that was human" : "Wrong: the bot got you";
}

// For each card, if the study tells.
function authors({ truth, phase, generator, credit, real_credit: realCredit, rhymes, correct, second_lines: paired }) {
  if (!truth || phase === "attention") return [];
  const person = { truth: "real", stamp: "Written by a person", credit: paired ? realCredit : credit };
  const bot = { truth: "generated", stamp: `Bot: ${generator}`, credit };
  const [first, second] = truth === "real" ? [person, bot] : [bot, person];
  return [{ ...first, rhymes, missed: !correct }, second];
}

export function showReveal(state) {
  const { result } = state;
  const [first, second] = authors(result);
  showPlay(state, result, { answered: true });
  showCard("", result.lines, first);
  showCard("second-", result.second_lines ?? [], second);
  byId("verdict").textContent = verdict(result);
  byId("verdict").className = `verdict ${{ true: "right", null: "neutral" }[result.correct] ?? ""}`;
  byId("next").textContent = state.over ? "See your result" : "Next";
  focus("verdict");
}

export function showWithdrawn() {
  show("withdrawn");
  focus("withdrawn-title");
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
  const { rank, players, best, fooled_by: fooledBy, debrief, completion_code: code, can_replay: canReplay } = state.summary;
  show("end");
  byId("final-score").textContent = state.score;
  byId("rank").textContent = rank ? `Rank ${rank} of ${players}${best > state.score ? `, with your best of ${best}` : ""}` : "";
  const outOfVerse = state.result.over ? "" : " You have seen all that this study can deal.";
  byId("fooled").textContent = (settings.feedback ? whoFooled(fooledBy) : "") + outOfVerse;
  byId("debrief").textContent = debrief;
  byId("completion").hidden = !code;
  byId("completion-code").textContent = code;
  byId("to-prolific").href = `https://app.prolific.com/submissions/complete?${new URLSearchParams({ cc: code })}`;
  byId("replay").hidden = !canReplay;
  byId("result").value = resultText(state);
  byId("copy").textContent = "Copy result";
  focus("end-title");
}
