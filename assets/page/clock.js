// What a clock shows. The phone's page uses this too.

/** @import { Clock, Side } from "./round.js" */

/**
 * @param {Clock} clock
 * @param {Side} side
 * @param {number} now the server's time
 */
export function secondsOf(clock, side, now) {
  const passed = clock.running === side ? Math.max(0, now - clock.at - clock.grace) : 0;
  return clock[side] + (clock.counts_up ? passed : -passed);
}

/** @param {number} seconds */
export function timeText(seconds) {
  const whole = Math.max(0, Math.floor(seconds));
  const [hours, minutes] = [Math.floor(whole / 3600), Math.floor(whole / 60) % 60];
  const two = (/** @type {number} */ part) => String(part).padStart(2, "0");
  return `${hours ? `${hours}:${two(minutes)}` : minutes}:${two(whole % 60)}`;
}
