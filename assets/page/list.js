// The boards of one round, with its byes.

import { add } from "./board.js";
import { Card } from "./card.js";
import { byId } from "./game.js";
import { say } from "./text.js";
import { pointsText } from "./words.js";

/** @import { Bye, Game } from "./round.js" */

export class ListView {
  /** @type {Map<string, Card>} By the address that each leads to. */
  cards = new Map();
  #byes = add(byId("hall"), "p", "byes");

  constructor() {
    byId("boards").after(this.#byes);
  }

  /**
   * @param {Game[]} games
   * @param {Bye[]} byes
   * @param {(game: Game) => string} addressOf
   * @param {string} pgn the path of their PGN
   */
  show(games, byes, addressOf, pgn) {
    const [grid, addresses] = [byId("boards"), games.map(addressOf)];
    for (const [address, card] of this.cards) {
      if (addresses.includes(address)) continue;
      card.element.remove();
      this.cards.delete(address);
    }
    games.forEach((game, index) => {
      const address = addressOf(game);
      const card = this.cards.get(address) ?? new Card(add(grid, "a"));
      this.cards.set(address, card);
      if (grid.children[index] !== card.element) grid.insertBefore(card.element, grid.children[index] ?? null);
      card.element.setAttribute("href", address);
      card.show(game);
    });
    const names = byes.map(({ name, points }) => `${name} (${pointsText(points)})`);
    this.#byes.textContent = names.length ? say("page-byes", { names: names.join("; ") }) : "";
    byId("empty").hidden = games.length > 0;
    byId("round-links").hidden = games.length === 0;
    byId("round-links").querySelector("a")?.setAttribute("href", pgn);
  }
}
