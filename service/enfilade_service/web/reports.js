// What the screen says beside the table: the log, the forces, the result and the links.

import { stream } from "./api.js";
import { button, dialog, element, notify, words } from "./dom.js";
import { fragment } from "./tickets.js";

const EVENT_STYLES = { diceRolled: "roll", pieceRemoved: "loss", phaseBegun: "phase", gameEnded: "phase" };
const UNSPOKEN = ["command", "start"];
const AT_A_GLANCE = ["marker", "counter"];

const styleOf = (event) => EVENT_STYLES[Object.keys(EVENT_STYLES).find((kind) => event[kind])];

export function logLines(record, ruleset) {
  const isNotable = !UNSPOKEN.includes(record.kind) || ["orders", "clock"].includes(record.actor);
  const line = (event) => {
    const cited = Object.values(event).find((value) => value.rule)?.rule;
    return element("li", { class: styleOf(event), title: ruleset.rules.find((rule) => rule.name === cited)?.label }, event.description);
  };
  // The table shows the set-up better, and a piece's details are there to inspect.
  const isSetUp = (event) => record.kind === "start" && !event.noted && !styleOf(event);
  const isDetail = ({ traitSet }) => traitSet && !AT_A_GLANCE.includes(ruleset.traits.find(({ name }) => name === traitSet.trait)?.role);
  const events = (record.events ?? []).filter((event) => event.description && !isSetUp(event) && !isDetail(event));
  return [...(isNotable ? [element("li", { class: "quiet" }, record.description)] : []), ...events.map(line)];
}

export function traitsText(table, entity) {
  const glance = table.traitsOf(entity).filter(({ role }) => AT_A_GLANCE.includes(role));
  return glance.map(({ label, text }) => `${label} ${text}`.trim()).join(", ");
}

// It includes the units that are off the table, which cannot be clicked there.
export function forcesView(state, table, onUnit) {
  const pieces = new Map(state.pieces.map((piece) => [piece.id, piece]));
  const row = (unit) => {
    const left = unit.pieces.map((id) => pieces.get(id)).filter((piece) => piece && !piece.removed);
    const away = left.length && !left.some((piece) => piece.position);
    const where = away && (left[0].carrier ? `aboard ${table.nameOf(left[0].carrier)}` : "off the table");
    const notes = [`${left.length}/${unit.pieces.length}`, where, unit.hidden && "hidden", traitsText(table, unit)];
    return button([unit.name, " ", element("span", { class: "quiet" }, notes.filter(Boolean).join(", "))], () => onUnit(unit), { class: "unit", disabled: !left.length });
  };
  return state.sides.map((side) => element("div", { class: `force ${table.sideClass(side.id)}` },
    element("h3", {}, side.name, " ", element("span", { class: "quiet" }, traitsText(table, side))),
    state.units.filter((unit) => unit.side === side.id && unit.pieces).map(row)));
}

export function resultView({ winners = [], reason, scores = {} }, table) {
  const names = winners.map((side) => table.nameOf(side)).join(" and ");
  const tally = Object.keys(scores).sort().map((side) => `${table.nameOf(side)} ${scores[side]}`).join(", ");
  return [
    element("h2", { id: "result" }, names ? `Victory for ${names}` : "No winner"),
    element("p", {}, `Game over: ${words(reason)}. ${tally}`),
  ];
}

function linkRow(label, gameId, name, keys) {
  const value = new URL(fragment(gameId, name, keys), location.href).href;
  const field = element("input", { readonly: "", value, "aria-label": label, onfocus: () => field.select() });
  // There is no clipboard API on a page that came over plain HTTP from another machine.
  const copy = async () => {
    field.select();
    await navigator.clipboard?.writeText(value).then(() => notify("Copied."));
  };
  return element("div", { class: "link" }, element("span", {}, label), field, button("Copy", copy));
}

export function invitationRows({ gameId, invitations = {} }, game) {
  const open = game.seats.filter((seat) => !seat.claimed && invitations[seat.id]);
  return open.map((seat) => linkRow(`Send this to whoever plays ${seat.id}. It works once.`, gameId, "invitation", [invitations[seat.id]]));
}

export function showLinks(ticket, game) {
  dialog("Links", invitationRows(ticket, game),
    ticket.spectator && linkRow("For spectators", ticket.gameId, "token", [ticket.spectator]),
    linkRow("Your own seat, for another device. Keep it to yourself.", ticket.gameId, "token", Object.values(ticket.tokens)));
}

export async function downloadReplay(gameId, token) {
  const parts = [];
  for await (const { chunk } of stream("ExportReplay", { gameId }, { token })) {
    parts.push(Uint8Array.from(atob(chunk), (character) => character.charCodeAt(0)));
  }
  const href = URL.createObjectURL(new Blob(parts, { type: "application/vnd.msgpack" }));
  element("a", { href, download: `enfilade-${gameId.slice(0, 8)}.msgpack` }).click();
  setTimeout(() => URL.revokeObjectURL(href), 60_000);
}
