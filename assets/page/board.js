// A board. Each position is animated from the difference to the last, so one mechanism serves
// moves, castling, takebacks and jumps.

import { notation, say } from "./text.js";

/** @type {Record<string, string>} */
const ROLES = { k: "king", q: "queen", r: "rook", b: "bishop", n: "knight", p: "pawn" };
/** As long as a piece's transition in the style sheet. */
const GLIDE_MS = 300;

/**
 * A new element at the end of another. Its text is only ever text.
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Element} parent
 * @param {Tag} tag
 */
export function add(parent, tag, className = "", text = "") {
  const child = document.createElement(tag);
  child.className = className;
  child.textContent = text;
  return parent.appendChild(child);
}

/**
 * The pieces of a FEN by their squares, a1 being 0 and h8 63.
 * @param {string} fen
 */
function piecesOf(fen) {
  const placement = (fen.split(" ")[0] ?? "").replace(/\d/g, (gap) => ".".repeat(Number(gap)));
  /** @type {Map<number, string>} */
  const pieces = new Map();
  [...placement.split("/").reverse().join("")].forEach((letter, square) => {
    const role = ROLES[letter.toLowerCase()];
    if (role) pieces.set(square, `${letter < "a" ? "white" : "black"}-${role}`);
  });
  return pieces;
}

/** @type {(name: string) => number} */
const squareOf = (name) => name.charCodeAt(0) - 97 + 8 * (Number(name[1]) - 1);

/** @type {(a: number, b: number) => number} */
const distance = (a, b) => Math.hypot((a & 7) - (b & 7), (a >> 3) - (b >> 3));

/**
 * @param {HTMLElement} element
 * @param {number | undefined} square
 */
function place(element, square) {
  element.hidden = square === undefined;
  element.dataset.square = String(square);
  element.style.setProperty("--file", String((square ?? 0) & 7));
  element.style.setProperty("--rank", String((square ?? 0) >> 3));
}

export class Board {
  /** @type {Map<number, {kind: string, element: HTMLElement}>} */
  #pieces = new Map();
  #element;
  #marks;

  /** @param {Element} parent */
  constructor(parent) {
    const board = (this.#element = add(parent, "div", "board"));
    board.setAttribute("role", "img");
    const [from, to, check] = [add(board, "i", "moved"), add(board, "i", "moved"), add(board, "i", "check")];
    this.#marks = { from, to, check };
    const [files, ranks] = [add(board, "div", "files"), add(board, "div", "ranks")];
    for (const letter of "abcdefgh") add(files, "span", "", letter);
    for (const digit of "87654321") add(ranks, "span", "", digit);
  }

  /** Takes all pieces off at once. */
  clear() {
    for (const { element } of this.#pieces.values()) element.remove();
    this.#pieces.clear();
  }

  /**
   * @param {string} fen
   * @param {import("./round.js").Move | undefined} move the one that led to it
   */
  show(fen, move) {
    const wanted = piecesOf(fen);
    const left = new Map([...this.#pieces].filter(([square, { kind }]) => wanted.get(square) !== kind));
    for (const square of left.keys()) this.#pieces.delete(square);
    for (const [square, kind] of wanted) {
      if (this.#pieces.has(square)) continue;
      const promoted = move?.uci.length === 5 && squareOf(move.uci.slice(2)) === square;
      const [from, piece] = [...left]
        .filter(([at, old]) => old.kind === kind || (promoted && at === squareOf(move.uci)))
        .sort(([a], [b]) => distance(a, square) - distance(b, square))[0] ?? [-1, undefined];
      left.delete(from);
      const element = piece?.element ?? add(this.#element, "i");
      element.className = `piece ${kind}`;
      place(element, square);
      this.#pieces.set(square, { kind, element });
    }
    for (const { element } of left.values()) {
      element.classList.add("taken");
      setTimeout(() => element.remove(), GLIDE_MS);
    }

    const isStep = move !== undefined && move.uci !== "0000";
    const king = fen.includes(" w ") ? "white-king" : "black-king";
    const checked = [...wanted].find(([, kind]) => kind === king && /[+#]$/.test(move?.san ?? ""));
    place(this.#marks.from, isStep ? squareOf(move.uci) : undefined);
    place(this.#marks.to, isStep ? squareOf(move.uci.slice(2)) : undefined);
    place(this.#marks.check, checked?.[0]);
    this.#element.setAttribute("aria-label", move ? say("page-board-after", { move: notation(move.san) }) : say("page-board-at-start"));
  }
}
