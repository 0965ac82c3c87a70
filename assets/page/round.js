// The round as the server pushes it, kept whole through dropped connections.

/**
 * @typedef {"white" | "black"} Side
 * @typedef {{name: string, rating: number | null}} Player
 * @typedef {{uci: string, san: string, fen: string, clock?: number, is_unsure?: boolean,
 *   score?: string, centipawns?: number}} Move
 * @typedef {{white: number, black: number, running: Side | null, grace: number,
 *   counts_up: boolean, at: number}} Clock
 * @typedef {{id: string, board: number, event: string | null, round: string | null, white: Player,
 *   black: Player, start: string, moves: Move[], kept?: number, result: string,
 *   ending: string | null, is_lost: boolean, is_online: boolean, clock: Clock | null,
 *   analysis: string | null}} Game
 */

/** The server speaks at least every 15 seconds, so this much silence is a dead connection. */
const SILENCE_MS = 35_000;
/** The pause before connecting again, and as much more at random so that a hall's phones take turns. */
const RETRY_MS = 1000;

export class Round {
  isConnected = false;
  /** How many seconds the broadcast lags behind the boards. */
  delay = 0;
  /** @type {string[]} */
  #ids = [];
  /** @type {Map<string, Game>} */
  #games = new Map();
  /** The server's time less this device's, in seconds. */
  #offset = 0;
  /** @type {EventSource | undefined} */
  #source;
  #timer = 0;
  #isDirty = false;
  #onChange;

  /** @param {() => void} onChange called at most once a frame */
  constructor(onChange) {
    this.#onChange = onChange;
    this.#connect();
    // A phone that wakes cannot tell whether its connection has outlived the sleep.
    addEventListener("online", () => this.#connect());
    document.addEventListener("visibilitychange", () => document.hidden || this.#connect());
  }

  /** By board, and then by time. */
  get games() {
    return this.#ids.flatMap((id) => this.#games.get(id) ?? []);
  }

  /** Each board's last game. */
  get boards() {
    return [...new Map(this.games.map((game) => [game.board, game])).values()];
  }

  /** The server's time, in seconds. */
  get now() {
    return Date.now() / 1000 + this.#offset;
  }

  #connect() {
    this.#source?.close();
    const source = (this.#source = new EventSource("events"));
    this.#reconnectIn(SILENCE_MS);
    source.onerror = () => {
      source.close();
      this.#drop();
      this.#reconnectIn(RETRY_MS * (1 + Math.random()));
    };
    /** @type {(kind: string, take: (data: any) => void) => void} */
    const on = (kind, take) =>
      source.addEventListener(kind, (event) => {
        take(JSON.parse(event.data));
        this.#reconnectIn(SILENCE_MS);
        this.#changed();
      });
    on("time", (now) => (this.#offset = now - Date.now() / 1000));
    on("round", ({ now, delay, ids }) => {
      this.#offset = now - Date.now() / 1000;
      [this.isConnected, this.delay, this.#ids] = [true, delay, ids];
      this.#games = new Map(this.games.map((game) => [game.id, game]));
    });
    on("game", (/** @type {Game} */ game) => {
      const kept = this.#games.get(game.id)?.moves.slice(0, game.kept ?? 0) ?? [];
      this.#games.set(game.id, { ...game, moves: [...kept, ...game.moves] });
    });
  }

  /** @param {number} milliseconds */
  #reconnectIn(milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(() => {
      this.#drop();
      this.#connect();
    }, milliseconds);
  }

  #drop() {
    this.isConnected = false;
    this.#changed();
  }

  #changed() {
    if (this.#isDirty) return;
    this.#isDirty = true;
    requestAnimationFrame(() => {
      this.#isDirty = false;
      this.#onChange();
    });
  }
}
