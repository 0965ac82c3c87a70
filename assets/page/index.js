// The live page: every board, or the one that the address names after its `#`.

import { add } from "./board.js";
import { Card, TICK_MS } from "./card.js";
import { GameView, byId } from "./game.js";
import { Round } from "./round.js";

/** @import { Game } from "./round.js" */

/** @type {Map<number, Card>} */
const cards = new Map();
const view = new GameView();
const round = new Round(show);

/** @param {Game[]} boards */
function showHall(boards) {
  for (const [number, card] of cards) {
    if (boards.some((game) => game.board === number)) continue;
    card.element.remove();
    cards.delete(number);
  }
  const grid = byId("boards");
  boards.forEach((game, index) => {
    const card = cards.get(game.board) ?? new Card(add(grid, "a"));
    cards.set(game.board, card);
    if (grid.children[index] !== card.element) grid.insertBefore(card.element, grid.children[index] ?? null);
    card.element.setAttribute("href", `#board=${game.board}`);
    card.show(game);
  });
  byId("empty").hidden = boards.length > 0;
  byId("round-links").hidden = boards.length === 0;
}

function show() {
  const [games, boards] = [round.games, round.boards];
  const wish = new URLSearchParams(location.hash.slice(1));
  const chosen =
    games.find((game) => game.id === wish.get("game")) ??
    boards.find((game) => String(game.board) === wish.get("board") || boards.length === 1);
  byId("game").hidden = !chosen;
  byId("hall").hidden = Boolean(chosen);
  byId("back").hidden = !chosen || boards.length < 2;
  if (chosen) view.show(chosen, games.filter((game) => game.board === chosen.board));
  else showHall(boards);

  const named = chosen ?? boards.find((game) => game.event);
  const title = named?.event ? `${named.event}, round ${named.round?.split(".")[0]}` : "Live games";
  byId("title").textContent = document.title = title;
  const delay = round.delay < 120 ? `${Math.ceil(round.delay)} s` : `${Math.round(round.delay / 60)} min`;
  const state = round.delay ? `Delayed ${delay}` : "Live";
  const [link, words] = [byId("link"), round.isConnected ? state : "Reconnecting…"];
  if (link.textContent !== words) link.textContent = words;
  link.className = round.isConnected ? "connected" : "";
  tick();
}

function tick() {
  for (const card of byId("game").hidden ? cards.values() : [view.card]) card.tick(round.now);
}

addEventListener("hashchange", () => {
  show();
  if (!byId("game").hidden) scrollTo(0, 0);
});
setInterval(tick, TICK_MS);
