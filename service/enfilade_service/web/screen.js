// A game's page. It shows one seat's feed at a time; a ticket with several is played hot-seat.

import { call, pause } from "./api.js";
import { DecisionPanel } from "./decision.js";
import { button, cited, element, fill, reporting, words } from "./dom.js";
import { Feed } from "./feed.js";
import { showOrders } from "./orders.js";
import { downloadReplay, forcesView, invitationRows, logLines, resultView, showLinks, traitsText } from "./reports.js";

const MOST_LOG_LINES = 400;
const RECORDS_TRACED = 12;
const RETRY_MS = 1000;
const REDRAW_MS = 250;

export class Screen {
  #feeds = new Map();
  #feed;
  #following;
  #game;
  #ruleset;
  #table;
  #panel = null;
  #deadline = null;
  #logged = 0;
  #drawnAt = 0;
  #stale = false;
  #refreshing = false;
  #curtained = false;
  #parts = {
    heading: element("span", { id: "heading" }),
    connection: element("span", { id: "connection", class: "problem", role: "status" }),
    clock: element("span", { id: "clock" }),
    table: element("div", { id: "table" }),
    inspector: element("div", { id: "inspector" }),
    legend: element("div", { id: "legend" }),
    proposals: element("section", { id: "proposals" }),
    decision: element("section", { id: "decision", "aria-live": "polite" }),
    forces: element("div", { id: "forces" }),
    log: element("ol", { id: "log" }),
  };

  constructor(root, ticket, signal) {
    Object.assign(this, { root, ticket, signal });
  }

  async open() {
    const { gameId, tokens } = this.ticket;
    const [game, { rulesets }] = await Promise.all([call("GetGame", { gameId }, { token: Object.values(tokens)[0] }), call("ListRulesets", {})]);
    if (this.signal.aborted) return;
    this.#game = game;
    this.#ruleset = rulesets.find((ruleset) => ruleset.name === game.ruleset);
    for (const [seat, token] of Object.entries(tokens)) this.#feeds.set(seat, new Feed(gameId, seat, token, Number(game.version)));
    this.#lay();
    const ticking = setInterval(() => this.#showClock(), 500);
    this.signal.addEventListener("abort", () => {
      clearInterval(ticking);
      this.#following.abort();
      this.#panel?.close();
    });
    addEventListener("keydown", reporting(async ({ key, target }) => {
      if (key === "Enter" && target === document.body) await this.#panel?.confirm();
    }), { signal: this.signal });
    this.#sit(this.#feeds.get(game.awaitedSeat) ?? this.#feeds.get(game.caller));
  }

  get #side() {
    return this.#game.seats.find((seat) => seat.id === this.#feed.seat)?.side;
  }

  #lay() {
    const parts = this.#parts;
    const change = (method, question) => () => (!question || confirm(question)) && this.#feed.change(method);
    const isSeated = this.#game.seats.some((seat) => this.#feeds.has(seat.id));
    fill(this.root, element("div", { class: "screen" },
      element("header", {},
        element("a", { href: "#" }, "Enfilade"), element("strong", {}, this.#game.title), parts.heading, parts.clock, parts.connection,
        element("nav", {},
          isSeated && [
            button("Undo", change("Undo")),
            button("Redo", change("Redo")),
            button("Standing orders", () => this.#showOrders()),
            button("Offer a draw", change("AgreeDraw", "Offer a draw? A bot accepts at once.")),
            button("Concede", change("Concede", "Give the game up?")),
          ],
          button("Links", () => showLinks(this.ticket, this.#game)),
          button("Download replay", () => downloadReplay(this.ticket.gameId, this.ticket.referee ?? this.#feed.token)))),
      element("main", {}, parts.table, parts.legend, parts.inspector),
      element("aside", {}, parts.proposals, parts.decision,
        element("details", { open: "" }, element("summary", {}, "Forces"), parts.forces), element("div", { id: "story" }, parts.log))));
    this.#table = new EnfiladeTable(parts.table, {
      onPiece: (piece) => this.#panel?.clickThing([piece.id, ...this.#unitsAbove(piece.unit)]),
      onArea: (area) => this.#panel?.clickThing([area.id]),
      onPoint: reporting((point, event) => this.#panel?.clickPoint(point, event.shiftKey)),
      onHover: (point, piece) => this.#inspect(piece?.id),
    });
    this.#table.setRuleset(this.#ruleset);
  }

  #unitsAbove(id) {
    const unit = this.#feed.state.units.find((each) => each.id === id);
    return unit ? [id, ...this.#unitsAbove(unit.parent)] : [];
  }

  #inspect(id) {
    fill(this.#parts.inspector, this.#table.describe(id).map((line) => element("div", {}, line)));
  }

  #showOrders() {
    return showOrders(this.#feed, this.#side, this.#ruleset);
  }

  #sit(feed) {
    this.#following?.abort();
    [this.#feed, this.#following, this.#logged] = [feed, new AbortController(), 0];
    fill(this.#parts.log);
    feed.follow(() => this.#onNews(), this.#following.signal).catch((error) => {
      this.#say(element("p", { class: "problem" }, cited(error)));
    });
  }

  // Updates come in bursts, so the page is brought up to date once for each burst.
  async #onNews() {
    this.#stale = true;
    if (this.#refreshing) return;
    this.#refreshing = true;
    try {
      while (this.#stale && !this.signal.aborted) {
        await this.#lull();
        this.#stale = false;
        await this.#refresh().catch(async (error) => {
          if (error.name !== "ApiError") throw error;
          if (!error.isPassing) return this.#say(element("p", { class: "problem" }, cited(error)));
          await pause(RETRY_MS);
          this.#stale = true;
        });
      }
    } finally {
      this.#refreshing = false;
    }
  }

  // While others play, a few pictures a second are enough. The player's own turn does not wait.
  async #lull() {
    const due = this.#drawnAt + REDRAW_MS;
    do await pause(10);
    while (performance.now() < due && this.#feed.state?.awaitedSeat && !this.#feeds.has(this.#feed.state.awaitedSeat));
    this.#drawnAt = performance.now();
  }

  async #refresh() {
    const feed = this.#feed;
    this.#parts.connection.textContent = feed.connected ? "" : "Reconnecting…";
    if (!feed.state || !feed.connected || this.#curtained) return;
    const { state, version } = feed;
    const news = feed.records.slice(this.#logged);
    this.#logged = feed.records.length;
    this.#draw(state, news);
    const awaited = this.#feeds.get(state.awaitedSeat);
    const mayHaveChanged = this.#game.proposals || news.some((record) => record.kind !== "command");
    const [game, decision] = await Promise.all([
      mayHaveChanged ? feed.ask("GetGame") : this.#game,
      awaited || this.#game.decisionClock ? (awaited ?? feed).ask("GetDecision") : {},
    ]);
    if (this.signal.aborted) return;
    [this.#game, this.#deadline] = [game, decision.expireTime && Date.parse(decision.expireTime)];
    this.#showProposals();
    // The decision is newer than the table, so more news is on its way.
    if (Number(decision.id ?? 0) > version) return this.#say();
    const isMine = awaited && decision.options && !decision.automatic;
    document.title = `${isMine ? "Your move: " : ""}${game.title}`;
    if (state.result) this.#say(resultView(state.result, this.#table));
    else if (!isMine) this.#say(this.#waitingView(state, decision));
    else if (awaited !== feed) await this.#handOver(awaited);
    else if (this.#panel?.decision.id !== decision.id) {
      this.#panel?.close();
      this.#panel = new DecisionPanel(this.#parts.decision, { feed, table: this.#table, decision, onOrders: () => this.#showOrders() });
    }
  }

  #draw(state, news) {
    const [{ heading, legend, forces, log }, table, { records, seat }] = [this.#parts, this.#table, this.#feed];
    // Traces show what has happened since the player last answered.
    const recent = records.slice(-RECORDS_TRACED);
    const since = recent.findLastIndex((record) => record.kind === "return" || (record.seat === seat && record.actor === "seat"));
    table.draw(state, recent.slice(Math.max(since, 0)).flatMap((record) => record.events ?? []));
    fill(legend, table.legend().map(({ letters, label, tint }) => element("span", {}, element("b", { class: tint }, letters), label)));
    const turn = state.turn ? `Turn ${state.turn}${state.turnLimit ? ` of ${state.turnLimit}` : ""}` : "Set-up";
    fill(heading, [turn, words(state.phase), traitsText(table, state)].filter(Boolean).join(" · "),
      element("b", { class: table.sideClass(this.#side) }, this.#side ? `You are ${table.nameOf(seat)}` : "Watching"));
    fill(forces, forcesView(state, table, (unit) => this.#panel?.clickThing([...this.#unitsAbove(unit.id), ...unit.pieces]) || this.#inspect(unit.id)));
    log.append(...news.flatMap((record) => logLines(record, this.#ruleset)));
    while (log.childElementCount > MOST_LOG_LINES) log.firstChild.remove();
  }

  #say(...children) {
    this.#panel?.close();
    this.#panel = null;
    fill(this.#parts.decision, children);
  }

  #waitingView(state, decision) {
    const seat = this.#game.seats.find(({ id }) => id === state.awaitedSeat);
    if (!seat) return [element("h2", {}, "Waiting for the other players to join"), invitationRows(this.ticket, this.#game)];
    const who = seat.player || (seat.bot ? `the ${seat.bot} bot` : this.#table.nameOf(seat.id));
    return element("h2", { class: "quiet" }, decision.automatic ? "Following your standing orders…" : `Waiting for ${who}…`);
  }

  async #handOver(next) {
    const hasSecrets = ({ sides = [], units = [], pieces = [], areas = [] }) =>
      [...sides, ...units, ...pieces, ...areas].some((thing) => thing.hidden || this.#table.traitsOf({ secrets: thing.secrets }).length);
    this.#say();
    if (!hasSecrets(this.#feed.state) && !hasSecrets(await next.ask("GetState"))) return this.#sit(next);
    const draw = (curtained) => this.root.classList.toggle("curtained", (this.#curtained = curtained));
    draw(true);
    this.#say(element("h2", {}, `Pass the screen to ${this.#table.nameOf(next.seat)}`), button("Ready", () => {
      this.#say();
      this.#table.draw({});
      fill(this.#parts.forces);
      draw(false);
      this.#sit(next);
    }, { class: "primary", name: "ready" }));
  }

  #showProposals() {
    const view = ({ topic, version, agreedSeats }) => {
      const feed = [...this.#feeds.values()].find(({ seat }) => !agreedSeats.includes(seat) && this.#game.seats.some(({ id }) => id === seat));
      const who = agreedSeats.map((seat) => this.#table.nameOf(seat)).join(" and ");
      return element("div", { class: "row" },
        element("span", {}, `${who} proposes ${topic === "undo" ? `an undo, to version ${version}` : "a draw"}.`),
        feed && button("Agree", () => (topic === "undo" ? feed.change("Undo", { version }) : feed.change("AgreeDraw")), { class: "primary" }),
        (feed || this.#side) && button(feed ? "Refuse" : "Withdraw", () => (feed ?? this.#feed).change("DeclineProposals")));
    };
    fill(this.#parts.proposals, (this.#game.proposals ?? []).map(view));
  }

  #showClock() {
    const left = Math.max(0, Math.round((this.#deadline - Date.now()) / 1000));
    const [hours, minutes] = [Math.floor(left / 3600), Math.floor(left / 60) % 60];
    const time = hours ? `${hours} h ${minutes} min` : `${minutes}:${String(left % 60).padStart(2, "0")}`;
    this.#parts.clock.textContent = this.#deadline ? `${time} to decide` : "";
  }
}
