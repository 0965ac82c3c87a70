// The phone as a remote: the names, the result, unsure moves and the PGN.

import { say } from "../page/text.js";
import { wordsFor } from "./server.js";
import { element, write } from "./view.js";

/** @import { Server } from "./server.js" */
/** @import { Doubt, RemoteView } from "./view.js" */

export class Remote {
  /** @type {RemoteView | null} */
  #shown = null;
  #names = {
    white: /** @type {HTMLInputElement} */ (element("#white-name")),
    black: /** @type {HTMLInputElement} */ (element("#black-name")),
  };
  #results = [...element("#results").querySelectorAll("button")];

  /** @param {Server} server */
  constructor(server) {
    this.server = server;
    element("#names").addEventListener("submit", (event) => {
      event.preventDefault();
      this.#command({ kind: "names", white: this.#names.white.value, black: this.#names.black.value });
    });
    for (const button of this.#results) {
      button.onclick = () => this.#command({ kind: "result", game: this.#shown?.game, result: button.value || null });
    }
    element("#download").onclick = () => this.#attempt(() => this.#download());
  }

  /** @param {RemoteView | null} view */
  show(view) {
    const before = this.#shown;
    this.#shown = view;
    // Only what has changed is touched, so that typing and tapping are not disturbed.
    if (view?.white !== before?.white) this.#names.white.value = view?.white ?? "";
    if (view?.black !== before?.black) this.#names.black.value = view?.black ?? "";
    if (view?.refusal !== before?.refusal) write("#refusal", view?.refusal ?? "");
    if (JSON.stringify(view?.doubts) !== JSON.stringify(before?.doubts)) {
      element("#doubts").replaceChildren(...(view?.doubts ?? []).map((doubt) => this.#doubt(doubt)).reverse());
    }
    for (const button of this.#results) {
      button.disabled = !view?.takes_result;
      button.setAttribute("aria-pressed", String(button.dataset.result === view?.result));
    }
    element("#download").toggleAttribute("disabled", !view?.game);
  }

  /** @param {Doubt} doubt */
  #doubt({ ply, reason, readings }) {
    const make = (/** @type {string} */ tag, /** @type {object} */ properties) =>
      Object.assign(document.createElement(tag), properties);
    const [card, row] = [make("div", {}), make("div", { className: "row" })];
    for (const { text, moves } of readings) {
      const onclick = () => this.#command({ kind: "settle", game: this.#shown?.game, ply, moves });
      row.append(make("button", { textContent: text, onclick }));
    }
    const question = say("phone-which", { move: readings[0]?.text, reason });
    card.append(make("p", { className: "warning", textContent: question }), row);
    return card;
  }

  /** @param {object} command */
  #command(command) {
    this.#attempt(() => this.server.request("command", JSON.stringify(command)));
  }

  /** @param {() => Promise<unknown>} work */
  async #attempt(work) {
    write("#refusal", "");
    await work().catch((error) => write("#refusal", wordsFor(error)));
  }

  /** A plain link could not carry the token. */
  async #download() {
    const file = new Blob([await this.server.request("games.pgn")], { type: "application/x-chess-pgn" });
    const download = `kibitz-${new Date().toLocaleDateString("sv")}.pgn`;
    Object.assign(document.createElement("a"), { href: URL.createObjectURL(file), download }).click();
  }
}
