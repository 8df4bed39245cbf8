// The flow of a game. The server decides everything; this asks it and shows the answer.

import { enableRenaming, showLeaderboard } from "./board.js";
import { Connection, Refusal } from "./connection.js";
import { startCountdown, stopCountdown } from "./countdown.js";
import { byId, settings } from "./dom.js";
import { show, showEnd, showQuestion, showReveal, showSuddenDeath, showWithdrawn } from "./screens.js";
import { enableSharing } from "./share.js";

const RETRY_MS = 2000;

const connection = new Connection(settings.study, {
  socket: settings.socket,
  onLeaderboard: settings.leaderboard && showLeaderboard,
});
let state = { game: settings.game };
let busy = false;

// One request at a time. Returns null if it was not answered.
async function ask(action, message) {
  if (busy) return null;
  busy = true;
  try {
    const reply = await connection.ask(action, message);
    byId("problem").textContent = "";
    return reply;
  } catch (error) {
    byId("problem").textContent =
      error instanceof Refusal ? error.message : "No connection to the game. Try again in a moment.";
    return null;
  } finally {
    busy = false;
  }
}

async function load(action, message = { game: state.game }) {
  // Counted from the request, not the reply, so that the page never shows time that is not there.
  const askedAt = performance.now();
  const reply = await ask(action, message);
  if (!reply) return false;
  const isNewRound = reply.round && reply.round.id !== state.round?.id;
  state = reply;
  if (isNewRound) showQuestion(state);
  if (state.round) startCountdown(askedAt + state.round.remaining_ms, readUntilAnswered);
  else if (state.over && (action !== "read" || !state.summary.can_replay)) showEnd(state);
  else showReveal(state);
  return true;
}

async function readUntilAnswered() {
  if (state.result || (await load("read"))) return;
  startCountdown(0, () => setTimeout(readUntilAnswered, RETRY_MS));
}

async function guess({ guess, confidence }) {
  if (!state.round) return;
  const result = await ask("guess", { round: state.round.id, guess, confidence: Number(confidence) || undefined });
  if (!result) return;
  stopCountdown();
  const history = [...state.history, ...({ void: [], timeout: [null] }[result.outcome] ?? [result.correct])];
  state = { ...state, round: null, result, history, score: result.score, over: result.over };
  showReveal(state);
  connection.refreshLeaderboard();
}

function onPress(button, handler) {
  // "Next" and the answers share a place, so the second half of a double tap must not count.
  button.addEventListener("click", (event) => event.detail > 1 || handler());
}

function start() {
  const scale = document.querySelector("[name=expertise]");
  if (scale && !scale.reportValidity()) return;
  const expertise = Number(document.querySelector("[name=expertise]:checked")?.value) || undefined;
  load("start", { ...settings.link, consent: true, expertise });
}

async function withdraw() {
  if (!confirm("Delete all your games in this study?") || !(await ask("withdraw"))) return;
  stopCountdown();
  state = { result: {} };
  showWithdrawn();
}

const entersSuddenDeath = () =>
  settings.suddenDeath && state.result.number === settings.fixedRounds && state.result.outcome !== "void";
const answers = [...document.querySelectorAll("[data-guess]")];
onPress(byId("start"), start);
onPress(byId("again"), start);
onPress(byId("withdraw"), withdraw);
onPress(byId("bring-it"), () => load("next"));
onPress(byId("next"), () => (entersSuddenDeath() ? showSuddenDeath() : load("next")));
for (const button of answers) onPress(button, () => guess(button.dataset));

document.addEventListener("keydown", (event) => {
  if (event.altKey || event.ctrlKey || event.metaKey || event.target.closest("form, textarea, footer")) return;
  const key = event.key.toLowerCase();
  const goesOn = key === "enter" || key === " ";
  if (goesOn && event.repeat) return event.preventDefault(); // a held key must not skip screens
  // Letters work only while the round has the focus, so that speech input cannot guess by accident.
  const listens = key.startsWith("arrow") || event.target.closest("#play");
  const choice = listens && answers.find((button) => button.getAttribute("aria-keyshortcuts").toLowerCase().split(" ").includes(key));
  const onward = [byId("next"), byId("bring-it")].find((button) => button.offsetParent);
  if (state.round && choice) {
    event.preventDefault();
    if (!event.repeat) guess(choice.dataset);
  } else if (goesOn && onward && !event.target.closest("button")) {
    event.preventDefault();
    onward.click();
  }
});

// Timers stop while a phone sleeps, so the server is asked how long is really left.
document.addEventListener("visibilitychange", () => document.hidden || !state.round || load("read"));

showLeaderboard(settings.leaderboard ?? []);
enableRenaming(connection);
enableSharing();
if (state.game && !(await load("read"))) show("intro");
