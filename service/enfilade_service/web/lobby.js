// Choosing a scenario, and who plays each seat.

import { call, requestId } from "./api.js";
import { button, cited, dialog, element, fill, labelled, select } from "./dom.js";
import { addressOf, claim, forget, keep, tickets } from "./tickets.js";

const CLOCKS = [["", "None"], ["30s", "30 seconds"], ["120s", "2 minutes"], ["3600s", "An hour"], ["86400s", "A day"], ["259200s", "3 days"]];
const BEST_BOT = "tactical";

export async function showLobby(root) {
  const [{ rulesets, bots }, { scenarios }] = await Promise.all([call("ListRulesets", {}), call("ListScenarios", {})]);
  const card = (scenario) => button(
    [element("strong", {}, scenario.title || scenario.name), element("span", {}, scenario.description)],
    () => showSeating(scenario, bots),
    { class: "card", "data-scenario": scenario.name });
  const shelf = (ruleset) => element("section", {},
    element("h2", {}, ruleset.title),
    element("p", { class: "quiet" }, ruleset.credit),
    element("div", { class: "cards" }, scenarios.filter((scenario) => scenario.ruleset === ruleset.name).map(card)));
  fill(root, element("main", { class: "page" },
    element("h1", {}, "Enfilade"),
    element("p", { class: "quiet" }, "Choose a battle. The server referees it, and rolls the dice."),
    tickets().length && element("section", {}, element("h2", {}, "Your games"), tickets().map(ticketRow)),
    rulesets.map(shelf)));
}

function ticketRow(ticket) {
  const drop = () => {
    if (!confirm("Without its link, you cannot return to this game. Forget it?")) return;
    forget(ticket);
    row.remove();
  };
  const link = element("a", { href: addressOf(ticket) }, `${ticket.title}, as ${Object.keys(ticket.tokens).join(" and ")}`);
  const row = element("div", { class: "row" }, link, button("Forget", drop));
  return row;
}

function showSeating(scenario, bots) {
  const players = [["me", "Me, in this window"], ["friend", "A friend, by link"], ...bots.map((bot) => [`bot:${bot}`, `The ${bot} bot`])];
  const opponent = `bot:${bots.includes(BEST_BOT) ? BEST_BOT : bots[0]}`;
  const sides = scenario.sides.filter((side) => side.seats);
  const seats = sides.flatMap((side, index) => side.seats.map((seat) =>
    labelled(side.seats.length > 1 ? `${side.name}: ${seat}` : side.name, select({ name: `seat:${seat}` }, players, index ? opponent : "me"))));
  const key = labelled("Operator key", element("input", { name: "key", type: "password", autocomplete: "off", pattern: "[ -~]*" }));
  const [problem, start] = [element("p", { class: "problem", role: "alert" }), element("button", { class: "primary" }, "Start")];
  key.hidden = true;
  const onsubmit = async (event) => {
    event.preventDefault();
    start.disabled = true;
    try {
      location.hash = keep(await createGame(scenario, Object.fromEntries(new FormData(event.target))));
    } catch (error) {
      problem.textContent = cited(error);
      if (error.code === "bad-operator-key") key.hidden = false;
    }
    start.disabled = false;
  };
  dialog(scenario.title, element("form", { onsubmit },
    element("p", { class: "quiet" }, scenario.description),
    seats,
    labelled("Your name", element("input", { name: "player", maxlength: 200, autocomplete: "nickname" })),
    labelled("Time for each decision", select({ name: "clock" }, CLOCKS, "")),
    labelled("Seed", element("input", { name: "seed", pattern: "[0-9]{0,18}", placeholder: "Optional; not with a friend" })),
    key, problem, start));
}

// With a friend it is a match, so that neither player can see the dice coming.
async function createGame(scenario, form) {
  const seats = scenario.sides.flatMap((side) => side.seats ?? []);
  const playedBy = (who) => seats.filter((seat) => form[`seat:${seat}`].startsWith(who));
  const bySeat = (some, value) => Object.fromEntries(some.map((seat) => [seat, value(seat)]));
  const [mine, friends] = [playedBy("me"), playedBy("friend")];
  const { game, tokens, invitations } = await call("CreateGame", {
    scenarioName: scenario.name,
    requestId: requestId(),
    mode: friends.length ? "MODE_MATCH" : "MODE_SANDBOX",
    seed: form.seed || undefined,
    decisionClock: form.clock || undefined,
    players: bySeat(mine, () => form.player),
    bots: bySeat(playedBy("bot:"), (seat) => form[`seat:${seat}`].slice("bot:".length)),
  }, { operatorKey: form.key });
  for (const seat of mine) tokens[seat] ??= (await claim(game.id, invitations[seat], form.player)).token;
  return {
    gameId: game.id,
    title: game.title,
    tokens: bySeat(mine.length ? mine : ["spectator"], (seat) => tokens[seat]),
    invitations: bySeat(friends, (seat) => invitations[seat]),
    spectator: tokens.spectator,
    referee: tokens.referee,
  };
}
