// Chooses the page by the address's fragment, which a browser never sends to a server.

import "./shared/table.js";
import { call } from "./api.js";
import { cited, element, fill, labelled, reporting } from "./dom.js";
import { showLobby } from "./lobby.js";
import { Screen } from "./screen.js";
import { claim, findTicket, hasClaimed, keep } from "./tickets.js";

let leaving = new AbortController();

async function route() {
  leaving.abort();
  leaving = new AbortController();
  // Each page has a root of its own, so that a slow one cannot draw over the next.
  const [root, { signal }] = [element("div"), leaving];
  fill(document.getElementById("app"), root);
  for (const open of document.querySelectorAll("dialog")) open.close();
  document.title = "Enfilade";
  const fields = new URLSearchParams(location.hash.slice(1));
  const gameId = fields.get("game");
  try {
    if (!gameId) await showLobby(root);
    else if (fields.has("invitation")) await showInvitation(root, gameId, fields.get("invitation"));
    else if (fields.has("token")) await takeTokens(gameId, fields.getAll("token"));
    else if (findTicket(location.hash)) await new Screen(root, findTicket(location.hash), signal).open();
    else showProblem(root, "This browser has no key to that game. Ask its player for a seat link.");
  } catch (error) {
    if (signal.aborted) return;
    showProblem(root, cited(error));
    if (error.name !== "ApiError") throw error;
  }
}

function showProblem(root, text) {
  const way = element("a", { href: "#" }, "Choose a game");
  fill(root, element("main", { class: "page" }, element("h1", {}, "Enfilade"), element("p", { class: "problem" }, text), way));
}

async function takeTokens(gameId, keys) {
  const games = await Promise.all(keys.map((token) => call("GetGame", { gameId }, { token })));
  const tokens = Object.fromEntries(games.map((game, index) => [game.caller, keys[index]]));
  location.replace(keep({ gameId, title: games[0].title, tokens }));
}

// It takes a click, so that a chat program's preview of the link does not use it up.
async function showInvitation(root, gameId, invitation) {
  const name = element("input", { name: "player", maxlength: 200, autocomplete: "nickname" });
  const sit = async (event) => {
    event?.preventDefault();
    await takeTokens(gameId, [(await claim(gameId, invitation, name.value)).token]);
  };
  if (hasClaimed(invitation)) return sit();
  fill(root, element("form", { class: "page", onsubmit: reporting(sit) },
    element("h1", {}, "You are invited to a battle"),
    labelled("Your name", name),
    element("button", { class: "primary" }, "Take the seat")));
}

addEventListener("hashchange", route);
route();
