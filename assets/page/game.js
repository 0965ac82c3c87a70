// One game, large, with its notation and stepping.

import { add } from "./board.js";
import { Card } from "./card.js";
import { notation, say } from "./text.js";
import { speechOf, turnOf } from "./words.js";

/** @import { Game } from "./round.js" */

/** @param {string} id */
export function byId(id) {
  const element = document.getElementById(id);
  if (!element) throw new Error(`the page has no #${id}`);
  return element;
}

export class GameView {
  card = new Card(byId("table"));
  /** @type {Game | undefined} */
  #game;
  /** @type {number | undefined} How many plies are shown, unless the game is followed. */
  #ply;
  /** @type {HTMLElement[]} One for each ply. */
  #buttons = [];
  #others = "";
  /** What comes before the moves that can be stepped through. */
  #before = add(byId("moves"), "div", "before");
  #speech = add(byId("side"), "p", "spoken");
  #permalink = add(byId("download").parentElement ?? byId("side"), "a", "button", say("page-link"));

  constructor() {
    this.#speech.setAttribute("aria-live", "polite");
    /** @type {[string, string, () => void][]} */
    const controls = [
      ["first", "Home", () => this.#lookAt(0)],
      ["previous", "ArrowLeft", () => this.#lookAt(this.#shown - 1)],
      ["next", "ArrowRight", () => this.#lookAt(this.#shown + 1)],
      ["last", "End", () => this.#lookAt(Infinity)],
      ["flip", "f", () => this.card.element.classList.toggle("flipped")],
    ];
    for (const [id, key, act] of controls) {
      byId(id).addEventListener("click", act);
      addEventListener("keydown", (event) => {
        if (event.key !== key || event.altKey || event.ctrlKey || event.metaKey || byId("game").hidden) return;
        event.preventDefault();
        act();
      });
    }
  }

  /** Makes the next game open at its live position, with White below. */
  reset() {
    this.#game = this.#ply = undefined;
    this.card.element.classList.remove("flipped");
  }

  get #shown() {
    return Math.min(this.#ply ?? Infinity, this.#game?.moves.length ?? 0);
  }

  /**
   * @param {Game} game
   * @param {Game[]} onItsBoard with itself
   */
  show(game, onItsBoard) {
    const others = JSON.stringify([game.id, onItsBoard.map(({ id, result }) => [id, result])]);
    if (others !== this.#others) this.#listGames(game, onItsBoard);
    this.#others = others;
    if (game === this.#game) return;
    if (game.id !== this.#game?.id) this.#ply = undefined;
    this.#writeBefore(game);
    this.#writeMoves(game);
    this.#game = game;
    byId("download").setAttribute("href", `games.pgn?id=${encodeURIComponent(game.id)}`);
    byId("download").setAttribute("download", `board-${game.board}.pgn`);
    this.#permalink.href = `#game=${encodeURIComponent(game.id)}`;
    byId("analysis").hidden = !game.analysis;
    byId("analysis").setAttribute("href", game.analysis ?? "");
    byId("last").textContent = say(game.ending || game.is_earlier ? "page-end" : "page-live");
    this.#lookAt(this.#ply ?? Infinity, this.#ply === undefined);
  }

  /** @param {number} ply */
  #lookAt(ply, scrolls = true) {
    if (!this.#game) return;
    this.#ply = ply >= this.#game.moves.length ? undefined : Math.max(0, ply);
    const [shown, isLive] = [this.#shown, this.#ply === undefined];
    this.card.show(this.#game, shown);
    // A disabled button would lose the keyboard's focus.
    for (const id of ["first", "previous"]) byId(id).ariaDisabled = String(shown === 0);
    for (const id of ["next", "last"]) byId(id).ariaDisabled = String(isLive);
    const hasFocus = this.#buttons.some((button) => button === document.activeElement);
    this.#buttons.forEach((button, index) => {
      button.ariaCurrent = String(index + 1 === shown);
      // The list is one stop for Tab, and the arrows move within it.
      button.tabIndex = index + 1 === Math.max(shown, 1) ? 0 : -1;
      if (hasFocus && button.tabIndex === 0) button.focus({ preventScroll: true });
    });
    const speech = speechOf(this.#game, shown);
    if (this.#speech.textContent !== speech) this.#speech.textContent = speech;
    const [list, current] = [byId("moves"), this.#buttons[shown - 1]];
    if (scrolls) list.scrollTop = current ? current.offsetTop - list.clientHeight / 2 : 0;
  }

  /**
   * The parts before the game's gaps, and what is only guessed of the position after them.
   * @param {Game} game
   */
  #writeBefore(game) {
    this.#before.replaceChildren();
    for (const part of game.earlier_parts) {
      const words = part.moves.map((move, index) => {
        const { number, isWhite } = turnOf({ ...game, ...part }, index + 1);
        return isWhite || index === 0 ? `${number}${isWhite ? "." : "…"}\u00a0${notation(move.san)}` : notation(move.san);
      });
      add(this.#before, "p", "part", words.join(" "));
      add(this.#before, "p", "gap", say("page-gap"));
    }
    const guesses = game.guessed_squares.join(" ");
    if (guesses) add(this.#before, "p", "gap", say("page-guessed", { squares: guesses }));
  }

  /**
   * Leaves the moves that stand in place, so that a finger on one is not disturbed.
   * @param {Game} game
   */
  #writeMoves(game) {
    const old = game.id === this.#game?.id ? this.#game.moves : [];
    let kept = 0;
    while (kept < old.length && old[kept] === game.moves[kept]) kept += 1;
    for (const button of this.#buttons.splice(kept)) button.remove();
    game.moves.slice(kept).forEach((move, index) => {
      const ply = kept + index + 1;
      const { number, isWhite } = turnOf(game, ply);
      const button = add(byId("moves"), "button", move.is_unsure ? "unsure" : "", notation(move.san));
      if (isWhite || ply === 1) button.dataset.number = `${number}${isWhite ? "." : "…"}`;
      button.ariaLabel = `${number}. ${speechOf({ ...game, is_online: true, is_lost: false, ending: null }, ply)}`;
      if (move.is_unsure) button.title = say("page-unsure-hint");
      button.addEventListener("click", () => this.#lookAt(ply, false));
      this.#buttons.push(button);
    });
  }

  /**
   * @param {Game} shown
   * @param {Game[]} games
   */
  #listGames(shown, games) {
    const list = byId("others");
    list.replaceChildren();
    list.hidden = games.length < 2;
    games.forEach((game, index) => {
      const link = add(list, "a", "button", say("page-game", { number: index + 1 }) + (game.ending ? `: ${game.result}` : ""));
      link.href = index + 1 === games.length ? `#board=${game.board}` : `#game=${encodeURIComponent(game.id)}`;
      link.setAttribute("aria-current", String(game.id === shown.id));
    });
  }
}
