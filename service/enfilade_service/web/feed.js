// One seat's line to a game: its view, kept current across lost connections, and its calls.
// The server sends changed things whole, so nothing here interprets an event.

import { call, pause, requestId, stream } from "./api.js";

const COLLECTIONS = ["sides", "units", "pieces", "areas"];
const RECORDS_RECALLED = 40;
const [FIRST_PAUSE_MS, LONGEST_PAUSE_MS] = [250, 5000];

export class Feed {
  state = null;
  records = [];
  connected = false;
  #version;

  constructor(gameId, seat, token, version) {
    Object.assign(this, { gameId, seat, token });
    this.#version = Math.max(1, version - RECORDS_RECALLED);
  }

  get version() {
    return this.#version;
  }

  ask(method, request = {}) {
    return call(method, { gameId: this.gameId, ...request }, { token: this.token });
  }

  change(method, request = {}) {
    return this.ask(method, { requestId: requestId(), ...request });
  }

  // Calls `onNews` after each update, and when the connection is lost, until `signal` aborts.
  async follow(onNews, signal) {
    let wait = FIRST_PAUSE_MS;
    while (!signal.aborted) {
      const attempt = new AbortController();
      const drop = () => attempt.abort();
      // A connection that died while the device slept or changed network may never say so.
      const wakings = ["online", "offline", "visibilitychange"];
      for (const type of wakings) addEventListener(type, () => document.hidden || drop(), { signal: attempt.signal });
      signal.addEventListener("abort", drop, { signal: attempt.signal });
      try {
        const request = { gameId: this.gameId, afterVersion: this.#version };
        for await (const update of stream("WatchGame", request, { token: this.token, signal: attempt.signal })) {
          if (attempt.signal.aborted) break;
          this.#take(update);
          [this.connected, wait] = [true, FIRST_PAUSE_MS];
          onNews();
        }
      } catch (error) {
        if (!error.isPassing) throw error;
      } finally {
        drop();
      }
      if (signal.aborted) return;
      this.connected = false;
      onNews();
      await pause(wait);
      wait = Math.min(2 * wait, LONGEST_PAUSE_MS);
    }
  }

  #take({ record, state, whole, gone = [] }) {
    const next = { ...state };
    for (const name of COLLECTIONS) {
      const known = new Map([...(whole ? [] : this.state[name]), ...(state[name] ?? [])].map((thing) => [thing.id, thing]));
      for (const id of gone) known.delete(id);
      next[name] = [...known.values()];
    }
    [this.state, this.#version] = [next, Number(state.version)];
    if (record) this.records.push(record);
  }
}
