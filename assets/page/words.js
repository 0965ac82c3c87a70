// What the page says about a game.

import { notation, say } from "./text.js";

/** @import { Game } from "./round.js" */

/** @type {Record<string, string>} */
const FAULTS = { no_camera: "page-no-camera", camera_lost: "page-camera-lost", board_hidden: "page-board-hidden" };
/** @type {Record<string, string>} */
const SIGNS = {
  x: ` ${say("page-say-takes")} `,
  "=": ` ${say("page-say-promotes")} `,
  "+": `, ${say("page-say-check")}`,
  "#": `, ${say("page-say-mate")}`,
};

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
  if (!game.ending && !game.is_earlier && !game.is_online) return say(FAULTS[game.fault ?? ""] ?? "page-offline");
  return game.is_lost ? say("page-missing") : undefined;
}

/**
 * @param {Game} game
 * @param {number} ply
 */
export function newsOf(game, ply) {
  const [move, trouble] = [game.moves[ply - 1], troubleOf(game)];
  if (ply === game.moves.length) {
    const ending = game.ending ?? (game.is_earlier && !game.is_announced ? "page-no-result" : undefined);
    if (trouble || ending) return [trouble, ending && say(ending)].filter(Boolean).join(" · ");
  }
  if (!move) return say(game.moves.length ? "page-start" : "page-not-begun");
  const { number, isWhite } = turnOf(game, ply);
  const name = `${number}${isWhite ? "." : "…"} ${notation(move.san)}`;
  return move.is_unsure ? say("page-unsure-move", { move: name }) : name;
}

/**
 * The same for a screen reader, which would spell "Nxf3+" out.
 * @param {Game} game
 * @param {number} ply
 */
export function speechOf(game, ply) {
  const move = game.moves[ply - 1];
  if (!move) return newsOf(game, ply);
  const words = move.san.replace(/O-O-O|O-O|[KQRBNx=+#]/g, (sign) => SIGNS[sign] ?? ` ${say(`page-say-${sign}`)} `);
  const side = say(turnOf(game, ply).isWhite ? "page-white" : "page-black");
  const state = ply === game.moves.length ? [troubleOf(game), game.ending && say(game.ending)] : [];
  const sentences = [`${side}: ${words}`, move.is_unsure && say("page-unsure"), ...state].filter(Boolean);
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
