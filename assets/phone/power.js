// Keeping the screen on, and watching the battery.

import { say } from "../page/text.js";

/** Kibitz warns the operator from the same percentage on. */
const LOW_PERCENT = 20;

/** @typedef {EventTarget & {level: number, charging: boolean}} Battery */

export class Power {
  /** @type {WakeLockSentinel | undefined} */
  #lock;
  #isLockRefused = false;
  /** @type {Battery | undefined} Only some browsers tell. */
  #battery;

  constructor() {
    const { getBattery } = /** @type {{getBattery?: () => Promise<Battery>}} */ (navigator);
    getBattery?.call(navigator).then((battery) => (this.#battery = battery), () => {});
  }

  /** The browser lets go of the lock whenever the page is hidden, so call this each time that it shows. */
  async keepAwake() {
    if (this.#lock?.released === false) return;
    try {
      this.#lock = await navigator.wakeLock.request("screen");
      this.#isLockRefused = false;
    } catch {
      this.#isLockRefused = true;
    }
  }

  letSleep() {
    this.#lock?.release();
  }

  /** The percentage left, unless the phone is charging. */
  get percent() {
    return this.#battery && !this.#battery.charging ? Math.round(this.#battery.level * 100) : undefined;
  }

  get warning() {
    const { percent } = this;
    if (percent !== undefined && percent <= LOW_PERCENT) return say("phone-battery", { percent });
    return this.#isLockRefused ? say("phone-keep-awake") : "";
  }
}
