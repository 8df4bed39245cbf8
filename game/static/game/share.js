// The result that a player sends to friends. It gives no verse away.

import { announce, byId, settings } from "./dom.js";

const SQUARES = { true: "🟩", false: "🟥", null: "⬜" };

export function resultText({ score, history, summary }) {
  const squares = history.map((correct) => SQUARES[correct]);
  const suddenDeath = squares.splice(settings.fixedRounds).join("");
  const [worst] = summary.fooled_by;
  const boast = worst ? `The ${worst.generator} bot fooled me. ` : "No bot fooled me. ";
  return [
    `Bars or Bots: I scored ${score}`,
    squares.join(""),
    suddenDeath && `💀${suddenDeath}`,
    `${settings.feedback ? boast : ""}Can you tell?`,
    location.origin + location.pathname,
  ].filter(Boolean).join("\n");
}

export function enableSharing() {
  const result = byId("result");
  byId("copy").addEventListener("click", async () => {
    let outcome = "Copied";
    try {
      await navigator.clipboard.writeText(result.value);
    } catch {
      // Browsers give no clipboard to plain HTTP pages, such as a game on a local network.
      result.select();
      if (!document.execCommand("copy")) outcome = "Selected: now copy it";
    }
    byId("copy").textContent = outcome;
    announce(outcome);
  });
  byId("share").hidden = !navigator.share;
  // Closing the share sheet rejects, and is no error.
  byId("share").addEventListener("click", () => navigator.share({ text: result.value }).catch(() => {}));
}
