// The top ten, and the form for the player's own stage name.

import { Refusal } from "./connection.js";
import { byId, element, settings, unseen } from "./dom.js";

let ownName = settings.name;
let shown = [];

export function showLeaderboard(entries) {
  shown = entries;
  const rows = entries.map(({ name, score }) =>
    element("li", name === ownName ? "you" : "", element("bdi", "", name), unseen(", score "), element("b", "", score)),
  );
  byId("leaderboard").replaceChildren(...rows);
  byId("board-empty").hidden = entries.length > 0;
}

export function enableRenaming(connection) {
  byId("rename").addEventListener("submit", async (event) => {
    event.preventDefault();
    try {
      ({ name: ownName } = await connection.ask("rename", { name: byId("name").value }));
      byId("name").value = ownName;
      byId("name-status").textContent = `You are now ${ownName}.`;
      showLeaderboard(shown);
      connection.refreshLeaderboard();
    } catch (error) {
      byId("name-status").textContent = error instanceof Refusal ? error.message : "Not saved: no connection.";
    }
  });
}
