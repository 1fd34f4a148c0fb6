// The games that this browser holds keys to. Keys stay out of the address bar, which gets copied.
//
// A ticket is { gameId, title, tokens: { seat: token }, invitations: { seat: code }, spectator }.

import { call, randomBytes, requestId } from "./api.js";

const PREFIX = "enfilade:";

// Where storage is forbidden, tickets last as long as the page.
const unsaved = new Map();

function read(key) {
  try {
    return JSON.parse(localStorage.getItem(PREFIX + key)) ?? unsaved.get(key);
  } catch {
    return unsaved.get(key);
  }
}

function write(key, value) {
  try {
    localStorage.setItem(PREFIX + key, JSON.stringify(value));
  } catch {
    unsaved.set(key, value);
  }
}

export const fragment = (gameId, name, values) => `#${new URLSearchParams([["game", gameId], ...values.map((v) => [name, v])])}`;
export const addressOf = (ticket) => fragment(ticket.gameId, "seat", Object.keys(ticket.tokens));
export const tickets = () => read("tickets") ?? [];
export const findTicket = (address) => tickets().find((ticket) => addressOf(ticket) === address);

export function forget(ticket) {
  write("tickets", tickets().filter((other) => addressOf(other) !== addressOf(ticket)));
}

export function keep(ticket) {
  const merged = { ...findTicket(addressOf(ticket)), ...ticket };
  forget(ticket);
  write("tickets", [merged, ...tickets()]);
  return addressOf(ticket);
}

export const hasClaimed = (invitation) => Boolean(read(`claim:${invitation}`));

// The request is kept, so that opening the same link again leads back to the same seat.
export async function claim(gameId, invitation, player) {
  const request = read(`claim:${invitation}`) ?? { gameId, invitation, entropy: randomBytes(32), requestId: requestId() };
  write(`claim:${invitation}`, request);
  return call("ClaimSeat", { ...request, player });
}
