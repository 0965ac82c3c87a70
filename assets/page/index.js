// The live page. The address names what it shows after its `#`: a board, a game, a round or the
// standings. With nothing there, it shows the newest round.

import { add } from "./board.js";
import { TICK_MS } from "./card.js";
import { GameView, byId } from "./game.js";
import { ListView } from "./list.js";
import { Round, roundOf } from "./round.js";
import { StandingsView } from "./standings.js";
import { say } from "./text.js";
import { troubleOf } from "./words.js";

/** @import { Game } from "./round.js" */

// These parts are made here, so that a user's own index.html needs none of them.
const main = byId("hall").parentElement ?? document.body;
const [tabs, missing] = [add(main, "p", "links"), add(main, "p", "note")];
const place = add(main, "span");
[tabs.id, missing.id, place.id] = ["tabs", "missing", "place"];
main.prepend(tabs);
byId("title").after(place);
byId("title").tabIndex = -1;

const [view, list, standings] = [new GameView(), new ListView(), new StandingsView(main)];
const round = new Round(show);
/** @type {{address: string, top: number, link?: Element}} The last list, and the place in it. */
const lastList = { address: "#", top: 0 };
let wasGame = false;

/**
 * Changes an element's text only if it differs, since a screen reader may announce it.
 * @param {HTMLElement} element
 * @param {string} text
 */
function write(element, text) {
  if (element.textContent !== text) element.textContent = text;
}

/**
 * The game that the address names. It is undefined while it loads, and null if there is none.
 * @param {URLSearchParams} address
 * @returns {Game | null | undefined}
 */
function gameAt(address) {
  const id = address.get("game");
  const current =
    id === null
      ? round.boards.find((game) => !address.has("board") || String(game.board) === address.get("board"))
      : round.games.find((game) => game.id === id);
  if (current || !round.isLoaded) return current;
  if (id === null) return null;
  const earlier = round.fetched(`games.json?id=${encodeURIComponent(id)}`);
  return earlier && earlier.games[0];
}

/**
 * The games of a round, or each board's last if there are no rounds.
 * @param {string | undefined} name
 * @returns {Game[]}
 */
function gamesOf(name) {
  if (name === undefined) return round.boards;
  const current = round.games.filter((game) => game.is_paired && roundOf(game) === name);
  return current.length ? current : (round.fetched(`games.json?round=${encodeURIComponent(name)}`)?.games ?? []);
}

/** @param {string} current the address of the tab that is open */
function showTabs(current) {
  const links = round.rounds.map((name) => [`#round=${encodeURIComponent(name)}`, say("page-round", { round: name })]);
  links.push(["#standings", say("page-standings")]);
  if (tabs.dataset.links !== String(links)) {
    tabs.dataset.links = String(links);
    tabs.replaceChildren();
    for (const [address = "", words] of links) add(tabs, "a", "button", words).href = address;
  }
  for (const link of tabs.children) link.ariaCurrent = String(link.getAttribute("href") === current);
}

/** @param {Game | undefined} game */
function showState(game) {
  const delay = round.delay < 120 ? `${Math.ceil(round.delay)} s` : `${Math.round(round.delay / 60)} min`;
  const trouble = round.isConnected ? game && !game.ending && troubleOf(game) : say("page-reconnecting");
  const state = game?.is_earlier && !game.is_announced ? "page-over" : round.delay ? "page-delayed" : "page-live";
  write(byId("link"), trouble || say(state, { delay }));
  byId("link").className = trouble ? "" : "connected";
}

function show() {
  const [address, boards] = [new URLSearchParams(location.hash.slice(1)), round.boards];
  const isStandings = address.has("standings");
  const isAlone = boards.length === 1 && round.rounds.length === 0 && round.isLoaded;
  const isGame = address.has("game") || address.has("board") || (isAlone && !isStandings && !address.has("round"));
  const game = isGame ? gameAt(address) : undefined;
  const name = isGame || isStandings ? game && roundOf(game) : (address.get("round") ?? round.rounds.at(-1));
  const isUnknownRound = !isGame && address.has("round") && round.isLoaded && !round.rounds.includes(name ?? "");

  byId("game").hidden = !game;
  byId("hall").hidden = isGame || isStandings || isUnknownRound;
  standings.element.hidden = !isStandings;
  tabs.hidden = isGame || round.rounds.length === 0;
  byId("back").hidden = !isGame || (isAlone && Boolean(game));
  byId("back").setAttribute("href", lastList.address);
  missing.hidden = game !== null && !isUnknownRound;
  const [kind] = ["game", "board", "round"].filter((key) => address.has(key));
  write(missing, kind === "game" ? say("page-no-game") : `${say(`page-no-${kind}`, { name: address.get(kind ?? "") })}.`);

  if (game) {
    view.show(game, round.games.filter((other) => other.board === game.board && !other.is_paired));
  } else if (isStandings) {
    const table = round.fetched("standings.json");
    if (table) standings.show(table);
  } else if (!byId("hall").hidden) {
    const addressOf = (/** @type {Game} */ one) =>
      boards.includes(one) ? `#board=${one.board}` : `#game=${encodeURIComponent(one.id)}`;
    const pgn = name ? `games.pgn?round=${encodeURIComponent(name)}` : "games.pgn";
    list.show(gamesOf(name ?? undefined), round.byes.filter((bye) => bye.round === name), addressOf, pgn);
  }
  showTabs(isStandings ? "#standings" : `#round=${encodeURIComponent(name ?? "")}`);

  const named = game ?? boards.find((one) => one.event);
  const [event, number] = [named?.event || round.event || say("page-title"), name ?? (named && roundOf(named))];
  const parts = [game && say("page-board", { number: game.board }), number && say("page-round", { round: number })];
  const where = isStandings ? [say("page-standings")] : parts.filter(Boolean);
  write(byId("title"), event);
  write(place, where.join(" · "));
  document.title = [...where, event].join(" · ");
  showState(game ?? undefined);
  wasGame = isGame;
  tick();
}

function tick() {
  const cards = byId("game").hidden ? list.cards.values() : [view.card];
  for (const card of cards) card.tick(round.now, round.isConnected);
}

// The browser would restore the place before the list is shown again.
history.scrollRestoration = "manual";
addEventListener("click", ({ target }) => {
  const link = target instanceof Element ? target.closest("a") : null;
  if (link && !wasGame) Object.assign(lastList, { address: location.hash || "#", top: scrollY, link });
});
addEventListener("hashchange", () => {
  const isBack = wasGame && (location.hash || "#") === lastList.address;
  view.reset();
  show();
  scrollTo(0, isBack ? lastList.top : 0);
  const focused = isBack ? lastList.link : wasGame && byId("title");
  if (focused instanceof HTMLElement) focused.focus({ preventScroll: true });
});
addEventListener("keydown", ({ key }) => key === "Escape" && !byId("back").hidden && byId("back").click());
setInterval(tick, TICK_MS);
