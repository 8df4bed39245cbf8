// Shows the time left. The server's clock decides; this one only displays it.

import { announce, byId, element, settings } from "./dom.js";

const BARS = 15;
const HURRY_SECONDS = 5;

const bars = Array.from({ length: BARS }, () => element("i"));
byId("meter").append(...bars);
let timer;

export function stopCountdown() {
  clearTimeout(timer);
}

// `deadline` is on the clock of performance.now().
export function startCountdown(deadline, onZero) {
  stopCountdown();
  const left = Math.max(deadline - performance.now(), 0);
  const seconds = Math.ceil(left / 1000);
  byId("seconds").textContent = seconds;
  byId("clock").classList.toggle("hurry", seconds <= HURRY_SECONDS);
  const lit = Math.ceil((BARS * seconds) / settings.roundSeconds);
  bars.forEach((bar, index) => bar.classList.toggle("lit", index < lit));
  announce(seconds === HURRY_SECONDS ? `${HURRY_SECONDS} seconds left` : "");
  timer = left > 0
    ? setTimeout(() => startCountdown(deadline, onZero), (left % 1000) + 1)
    : setTimeout(onZero, 150);
}
