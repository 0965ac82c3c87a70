// A board between its two players, with their clocks, the score and a line of news.

import { Board, add } from "./board.js";
import { secondsOf, timeText } from "./clock.js";
import { roundOf } from "./round.js";
import { say } from "./text.js";
import { newsOf, troubleOf, turnOf } from "./words.js";

/** @import { Game, Side } from "./round.js" */

/** @type {Side[]} */
const SIDES = ["white", "black"];
/** A clock with fewer seconds than this is shown as urgent. */
const LOW_SECONDS = 30;
/** Lichess's slope from centipawns to winning chances. */
const CHANCES_SLOPE = 0.00368208;
/** How often the clocks are looked at. */
export const TICK_MS = 200;

export class Card {
  /** @type {Game | undefined} */
  #game;
  #ply = 0;
  #parts;
  #namesRound;

  /** @param {HTMLElement} element an empty one, which becomes the card */
  constructor(element, { namesRound = false } = {}) {
    this.element = element;
    this.#namesRound = namesRound;
    element.classList.add("card");
    const head = add(element, "div", "head");
    const seat = (/** @type {Side} */ side) => {
      const row = add(element, "div", `player ${side}`);
      const span = (/** @type {string} */ name) => add(row, "span", name);
      return { name: add(row, "bdi", "name"), rating: span("rating"), points: span("points"), clock: span("clock") };
    };
    this.#parts = {
      number: add(head, "span", "number"),
      news: add(head, "span", "news"),
      score: add(head, "span", "score"),
      black: seat("black"),
      board: new Board(element),
      bar: add(element, "div", "bar"),
      white: seat("white"),
    };
  }

  /**
   * Shows a game after so many plies.
   * @param {Game} game
   */
  show(game, ply = game.moves.length) {
    if (game === this.#game && ply === this.#ply) return;
    // Another game's pieces must not glide into this one's places.
    if (game.id !== this.#game?.id) this.#parts.board.clear();
    [this.#game, this.#ply] = [game, ply];
    const [parts, move] = [this.#parts, game.moves[ply - 1]];
    parts.board.show(move?.fen ?? game.start, move);
    const round = this.#namesRound && roundOf(game);
    parts.number.textContent = (round ? `${say("page-round", { round })} · ` : "") + say("page-board", { number: game.board });
    parts.news.textContent = newsOf(game, ply);
    parts.score.textContent = move?.score ?? "";

    // The bar keeps its place while the newest move waits for its score.
    const scored = game.moves.slice(0, ply).filter((earlier) => earlier.score).at(-1);
    const share = 1 / (1 + Math.exp(-CHANCES_SLOPE * (scored?.centipawns ?? 0)));
    parts.bar.hidden = !game.moves.some((any) => any.score);
    parts.bar.style.setProperty("--share", share.toFixed(3));
    const points = game.ending ? game.result.replaceAll("1/2", "½").split("-") : [];
    SIDES.forEach((side, index) => {
      // The server names an unnamed player by the side.
      const isNamed = game[side].name !== ["White", "Black"][index];
      parts[side].name.textContent = isNamed ? game[side].name : say(`page-${side}`);
      parts[side].rating.textContent = String(game[side].rating ?? "");
      parts[side].points.textContent = points[index] ?? "";
    });
  }

  /**
   * Sets the news and the clocks: the running ones at the last move, and else the times that the
   * moves left.
   * @param {number} now the server's time
   * @param {boolean} isConnected whether the server is heard
   */
  tick(now, isConnected = true) {
    const game = this.#game;
    if (!game) return;
    const isStale = !isConnected && !game.ending && !game.is_earlier;
    const news = isStale ? say("page-connection-lost") : newsOf(game, this.#ply);
    if (this.#parts.news.textContent !== news) this.#parts.news.textContent = news;
    this.element.classList.toggle("offline", isStale || (Boolean(troubleOf(game)) && !game.ending));
    this.element.classList.toggle("lost", game.is_lost && this.#ply === game.moves.length);
    const clock = this.#ply === game.moves.length ? game.clock : null;
    for (const side of SIDES) {
      const isRunning = clock?.running === side && !game.ending;
      let seconds = clock && isRunning ? secondsOf(clock, side, now) : clock?.[side];
      const isOwn = turnOf(game, this.#ply).isWhite === (side === "white");
      seconds ??= game.moves[this.#ply - (isOwn ? 1 : 2)]?.clock;
      const [face, text] = [this.#parts[side].clock, seconds === undefined ? "" : timeText(seconds)];
      if (face.textContent !== text) face.textContent = text;
      face.classList.toggle("running", isRunning && isConnected);
      face.classList.toggle("low", isRunning && isConnected && !clock?.counts_up && Number(seconds) < LOW_SECONDS);
    }
  }
}
