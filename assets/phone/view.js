// Shows what Kibitz says: the grid, how to aim, and at home the game.

import { secondsOf, timeText } from "../page/clock.js";
import { say } from "../page/text.js";

/** @import { Clock, Side } from "../page/round.js" */

/**
 * @typedef {{ply: number, reason: string, readings: {text: string, moves: string[]}[]}} Doubt
 * @typedef {{game: string | null, white: string, black: string, status: string, last_move: string | null,
 *   result: string | null, takes_result: boolean, clock: Clock | null, doubts: Doubt[],
 *   refusal: string | null, prompt: string | null}} RemoteView
 * @typedef {{boards: number[], aim: string | null, grid: [number, number][] | null, is_oriented: boolean,
 *   is_playing: boolean, remote: RemoteView | null}} View
 */

/** @type {[Side, string][]} */
const SIDES = [["white", say("page-white")], ["black", say("page-black")]];

/** @param {string} selector */
export function element(selector) {
  return /** @type {HTMLElement} */ (document.querySelector(selector));
}

/**
 * Leaves a text that is right alone, so that a screen reader does not say it again.
 * @param {string} selector
 * @param {string} text
 */
export function write(selector, text) {
  if (element(selector).textContent !== text) element(selector).textContent = text;
}

/**
 * @param {View} view
 * @param {HTMLVideoElement} video
 */
export function drawGrid({ grid, is_oriented }, { videoWidth, videoHeight }) {
  const points = (grid ?? []).map(([x, y]) => ({ x: x * videoWidth, y: y * videoHeight }));
  const nine = grid ? [...Array(9).keys()] : [];
  const line = (/** @type {(along: number) => number} */ index) =>
    `M${nine.map((along) => `${points[index(along)]?.x},${points[index(along)]?.y}`).join("L")}`;
  const lines = nine.map((each) => line((along) => each * 9 + along) + line((along) => along * 9 + each));
  element("svg").setAttribute("viewBox", `0 0 ${videoWidth} ${videoHeight}`);
  element("#grid").setAttribute("d", lines.join(""));
  const [corner, label] = [is_oriented ? points[0] : undefined, element("#a1")];
  label.toggleAttribute("hidden", !corner);
  const place = { x: corner?.x ?? 0, y: corner?.y ?? 0, "font-size": Math.max(videoWidth, videoHeight) / 24 };
  for (const [name, value] of Object.entries(place)) label.setAttribute(name, String(value));
}

/** @param {View} view */
export function showView({ boards, aim, grid, is_playing, remote }) {
  write("#boards", say(boards.length > 1 ? "phone-boards" : "page-board", { number: boards[0], numbers: boards.join(", ") }));
  const isReady = grid && !is_playing && !remote?.result;
  write("#aim", aim ?? (isReady ? say("phone-ready") : ""));
  element("#game").hidden = !remote;
  write("#move", remote?.last_move ?? "");
  write("#status", grid || is_playing ? (remote?.prompt ?? remote?.status ?? "") : "");
  for (const [side, name] of SIDES) write(`#${side} bdi`, remote?.[side] || name);
}

/**
 * @param {Clock | null | undefined} clock
 * @param {number} now the server's time
 */
export function showClock(clock, now) {
  for (const [side] of SIDES) {
    write(`#${side} time`, clock ? timeText(secondsOf(clock, side, now)) : "");
    element(`#${side}`).classList.toggle("running", clock?.running === side);
  }
}
