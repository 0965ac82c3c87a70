// What the page says about a game.

/** @import { Game } from "./round.js" */

/** @type {Record<string, string>} */
const FAULTS = { no_camera: "No camera", camera_lost: "Camera lost", board_hidden: "Board not in view" };
/** @type {Record<string, string>} */
const PIECES = { K: "king", Q: "queen", R: "rook", B: "bishop", N: "knight" };
const MISSING = "Moves are missing";

/**
 * The number of a game's move and who made it, with plies counted from 1.
 * @param {Game} game
 * @param {number} ply
 */
export function turnOf(game, ply) {
  const [, side, , , , number] = (game.moves[ply - 2]?.fen ?? game.start).split(" ");
  return { number, isWhite: side === "w" };
}

/**
 * Why the page may not show a game as it stands on its board, if that is so.
 * @param {Game} game
 */
export function troubleOf(game) {
  if (!game.ending && !game.is_earlier && !game.is_online) return FAULTS[game.fault ?? ""] ?? "Offline";
  return game.is_lost ? MISSING : undefined;
}

/**
 * @param {Game} game
 * @param {number} ply
 */
export function newsOf(game, ply) {
  const [move, trouble] = [game.moves[ply - 1], troubleOf(game)];
  if (ply === game.moves.length) {
    const ending = game.ending ?? (game.is_earlier && !game.is_announced ? "No result" : undefined);
    if (trouble || ending) return [trouble, ending].filter(Boolean).join(" · ");
  }
  if (!move) return game.moves.length ? "Start" : "Not begun";
  const { number, isWhite } = turnOf(game, ply);
  return `${number}${isWhite ? "." : "…"} ${move.san}${move.is_unsure ? " (unsure)" : ""}`;
}

/**
 * The same for a screen reader, which would spell "Nxf3+" out.
 * @param {Game} game
 * @param {number} ply
 */
export function speechOf(game, ply) {
  const move = game.moves[ply - 1];
  if (!move) return newsOf(game, ply);
  const words = move.san
    .replace(/[KQRBN]/g, (letter) => ` ${PIECES[letter]} `)
    .replace("O-O-O", "castles queenside")
    .replace("O-O", "castles kingside")
    .replace("x", " takes ")
    .replace("=", " promotes to ")
    .replace("+", ", check")
    .replace("#", ", checkmate");
  const side = turnOf(game, ply).isWhite ? "White" : "Black";
  const state = ply === game.moves.length ? [troubleOf(game), game.ending] : [];
  const sentences = [`${side}: ${words}`, move.is_unsure && "Unsure", ...state].filter(Boolean);
  return sentences.join(". ").replace(/ +/g, " ").replace(" ,", ",").replace(" .", ".").trim();
}

/**
 * Points as players write them: "2½".
 * @param {number} points
 */
export function pointsText(points) {
  const fraction = ["", "¼", "½", "¾"][(points % 1) * 4];
  return `${Math.floor(points) || (fraction ? "" : 0)}${fraction}`;
}
