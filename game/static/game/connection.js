// Talks to the server over a WebSocket when there is one, and over HTTP when there is not.
// Every action is safe to repeat, so one that is lost on the socket is simply sent again.

import { csrfToken } from "./dom.js";

const SOCKET_PATIENCE_MS = 1500;
const HTTP_PATIENCE_MS = 8000;
const POLL_MS = 4000;
const LONGEST_RECONNECT_MS = 60000;

export class Refusal extends Error {}

export class Connection {
  #study;
  #onLeaderboard;
  #socket = null;
  #waiting = []; // the server answers in order
  #reconnectMs = 1000;

  // A draft has no socket, and a study may have no leaderboard to listen for.
  constructor(study, { socket, onLeaderboard }) {
    this.#study = study;
    this.#onLeaderboard = onLeaderboard;
    if (socket) this.#connect();
    setInterval(() => this.refreshLeaderboard(), POLL_MS);
  }

  async ask(action, message = {}) {
    const { status, reply } =
      (await this.#overSocket(action, message)) ?? (await this.#overHttp(action, message));
    if (status !== 200) throw new Refusal(reply.error);
    return reply;
  }

  refreshLeaderboard() {
    if (this.#socket || document.hidden || !this.#onLeaderboard) return;
    this.ask("leaderboard").then(this.#onLeaderboard, () => {}); // the next poll tries again
  }

  #connect() {
    const socket = new WebSocket(`${location.origin.replace("http", "ws")}/ws/studies/${this.#study}`);
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if (!message.leaderboard) return this.#waiting.shift()?.(message);
      // The first leaderboard proves that messages get through; some proxies only let sockets open.
      this.#socket = socket;
      this.#reconnectMs = 1000;
      this.#onLeaderboard?.(message.leaderboard);
    };
    socket.onclose = () => this.#drop(socket);
  }

  #drop(socket) {
    socket.onmessage = socket.onclose = null;
    socket.close();
    this.#socket = null;
    for (const answer of this.#waiting.splice(0)) answer(null);
    setTimeout(() => this.#connect(), this.#reconnectMs * (1 + Math.random()));
    this.#reconnectMs = Math.min(this.#reconnectMs * 2, LONGEST_RECONNECT_MS);
  }

  #overSocket(action, message) {
    const socket = this.#socket;
    if (!socket) return null;
    return new Promise((resolve) => {
      const timer = setTimeout(() => this.#drop(socket), SOCKET_PATIENCE_MS);
      this.#waiting.push((answer) => {
        clearTimeout(timer);
        resolve(answer);
      });
      socket.send(JSON.stringify({ action, ...message }));
    });
  }

  async #overHttp(action, message) {
    const [method, path] = {
      start: ["POST", `studies/${this.#study}/games`],
      leaderboard: ["GET", `studies/${this.#study}/leaderboard`],
      withdraw: ["POST", `studies/${this.#study}/withdraw`],
      read: ["GET", `games/${message.game}`],
      next: ["POST", `games/${message.game}/next`],
      guess: ["POST", `rounds/${message.round}/guess`],
      rename: ["POST", "player"],
    }[action];
    const response = await fetch(`/api/${path}`, {
      method,
      headers: {
        "Content-Type": "application/json",
        "X-CSRFToken": csrfToken(),
      },
      body: method === "POST" ? JSON.stringify(message) : undefined,
      signal: AbortSignal.timeout(HTTP_PATIENCE_MS),
    });
    return { status: response.status, reply: await response.json() };
  }
}
