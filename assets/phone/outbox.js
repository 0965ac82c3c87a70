// Sends frames one at a time and in order, and keeps them while Kibitz cannot be reached.

import { Refusal, sleep } from "./server.js";

/** @import { Server } from "./server.js" */

/** A minute of constant movement. Beyond it, every second frame is given up. */
const MAX_KEPT_BYTES = 48_000_000;
/** Keeps a phone that catches up below the 40 requests a second that Kibitz allows. */
const MIN_INTERVAL_MS = 35;
const RETRY_MS = 400;
/** The answers that say that the frame itself is at fault, so that sending it again would not help. */
const FINAL_STATUSES = [400, 413];

export class Outbox {
  /** @type {{jpeg: Uint8Array<ArrayBuffer>, taken: number}[]} */
  #frames = [];
  #isSending = false;
  #run = Math.floor(Math.random() * 2 ** 32);
  #clock = { time: 0, steady: performance.now(), wall: Date.now() };
  /** @type {number | undefined} The percentage left, while the phone is not charging. */
  battery;

  /** @param {Server} server */
  constructor(server) {
    this.server = server;
  }

  /**
   * Milliseconds since the page was loaded. The steady clock may stop while a phone sleeps, and the
   * time of day may be set back, so each covers for the other.
   */
  now() {
    const [steady, wall] = [performance.now(), Date.now()];
    const [steadyStep, wallStep] = [steady - this.#clock.steady, wall - this.#clock.wall];
    const time = this.#clock.time + (wallStep > steadyStep + 100 ? wallStep : steadyStep);
    this.#clock = { time, steady, wall };
    return Math.round(time);
  }

  /** How long the oldest frame has waited, in milliseconds. */
  get lag() {
    const [oldest] = this.#frames;
    return oldest ? this.now() - oldest.taken : 0;
  }

  /**
   * @param {Uint8Array<ArrayBuffer>} jpeg
   * @param {number} taken
   */
  add(jpeg, taken) {
    if (this.#frames.reduce((bytes, frame) => bytes + frame.jpeg.length, 0) > MAX_KEPT_BYTES) {
      this.#frames = this.#frames.filter((_, index) => index % 2 === 0);
    }
    this.#frames.push({ jpeg, taken });
    if (!this.#isSending) this.#sendAll();
  }

  clear() {
    this.#frames = [];
  }

  async #sendAll() {
    this.#isSending = true;
    for (let frame; (frame = this.#frames[0]); ) {
      const pause = sleep(MIN_INTERVAL_MS);
      const isDone = await this.#send(frame.jpeg, frame.taken);
      if (isDone && this.#frames[0] === frame) this.#frames.shift();
      await (isDone ? pause : sleep(RETRY_MS));
    }
    this.#isSending = false;
  }

  /**
   * @param {Uint8Array<ArrayBuffer>} jpeg
   * @param {number} taken
   */
  async #send(jpeg, taken) {
    const battery = this.battery === undefined ? "" : `&battery=${this.battery}`;
    try {
      await this.server.request(`frame?run=${this.#run}&taken=${taken}&sent=${this.now()}${battery}`, jpeg);
      return true;
    } catch (error) {
      return error instanceof Refusal && FINAL_STATUSES.includes(error.status);
    }
  }
}
