// Which pictures are worth sending: all while something moves on the board, and few otherwise.

/** The cells along each side of the small picture that is compared. A square of the board covers several. */
const CELLS = 96;
/** A cell has changed if its green differs by this much, which is well above a camera's noise. */
const MIN_STEP = 16;
const MIN_CHANGED_CELLS = 3;
/** Pieces reach beyond the board in the picture by up to this share of its size. */
const MARGIN = 0.15;
/** Kibitz needs to see the board at rest after a move, for this long. */
const SETTLE_MS = 1200;
/** The time between frames while nothing moves. */
const IDLE_MS = 2000;

export class Motion {
  #context = Object.assign(document.createElement("canvas"), { width: CELLS, height: CELLS }).getContext("2d", {
    willReadFrequently: true,
  });
  /** @type {Uint8ClampedArray | undefined} The small picture of the last frame that was sent. */
  #sent;
  #sentAt = -Infinity;
  #movedAt = -Infinity;
  /** The first and the last column and row that count. People beside the board do not. */
  #area = { left: 0, right: CELLS - 1, top: 0, bottom: CELLS - 1 };

  /** @param {[number, number][] | null} grid where the board is, if that is known */
  watch(grid) {
    const span = (/** @type {0 | 1} */ axis) => {
      const shares = grid?.map((point) => point[axis]) ?? [0, 1];
      const [least, most] = [Math.min(...shares), Math.max(...shares)];
      const cell = (/** @type {number} */ share) => Math.min(CELLS - 1, Math.max(0, Math.round(share * CELLS)));
      return { from: cell(least - MARGIN * (most - least)), to: cell(most + MARGIN * (most - least)) };
    };
    const [across, down] = [span(0), span(1)];
    this.#area = { left: across.from, right: across.to, top: down.from, bottom: down.to };
  }

  /**
   * Whether to send the video's picture.
   * @param {HTMLVideoElement} video
   * @param {number} now in milliseconds
   */
  wants(video, now) {
    if (!this.#context) return true;
    // The default would pick single pixels, with all their noise.
    this.#context.imageSmoothingQuality = "medium";
    this.#context.drawImage(video, 0, 0, CELLS, CELLS);
    const small = this.#context.getImageData(0, 0, CELLS, CELLS).data;
    if (!this.#sent || this.#changedCells(small, this.#sent) >= MIN_CHANGED_CELLS) this.#movedAt = now;
    const isWanted = now - this.#movedAt < SETTLE_MS || now - this.#sentAt >= IDLE_MS;
    if (isWanted) [this.#sent, this.#sentAt] = [small, now];
    return isWanted;
  }

  /**
   * @param {Uint8ClampedArray} now
   * @param {Uint8ClampedArray} before
   */
  #changedCells(now, before) {
    const { left, right, top, bottom } = this.#area;
    let count = 0;
    for (let row = top; row <= bottom; row++) {
      for (let column = left; column <= right; column++) {
        const green = (row * CELLS + column) * 4 + 1;
        if (Math.abs((now[green] ?? 0) - (before[green] ?? 0)) >= MIN_STEP) count++;
      }
    }
    return count;
  }
}
