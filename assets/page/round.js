// The event as the server tells it: the current games as they change, and the rest on request.

import { Connection } from "./connection.js";

/**
 * @typedef {"white" | "black"} Side
 * @typedef {{name: string, rating: number | null}} Player
 * @typedef {{uci: string, san: string, fen: string, clock?: number, is_unsure?: boolean,
 *   score?: string, centipawns?: number}} Move
 * @typedef {{white: number, black: number, running: Side | null, grace: number,
 *   counts_up: boolean, at: number}} Clock
 * @typedef {{id: string, board: number, event: string | null, round: string | null, white: Player,
 *   black: Player, start: string, moves: Move[], kept?: number, result: string,
 *   ending: string | null, is_lost: boolean, is_online: boolean, fault: string | null,
 *   is_paired: boolean, is_announced: boolean, is_earlier: boolean, clock: Clock | null,
 *   analysis: string | null, earlier_parts: {start: string, moves: Move[]}[],
 *   guessed_squares: string[]}} Game
 * @typedef {{round: string, name: string, points: number}} Bye
 */

/**
 * The name of a game's round, if it has one that means something.
 * @param {Game} game
 */
export function roundOf(game) {
  return game.is_paired || game.event ? game.round?.replace(/\.[^.]*$/, "") : undefined;
}

export class Round {
  isConnected = false;
  /** Whether the server has said which games there are, and sent them all. */
  isLoaded = false;
  /** How many seconds the broadcast lags behind the boards. */
  delay = 0;
  event = "";
  /** @type {string[]} The names of the event's rounds, oldest first. */
  rounds = [];
  /** @type {Bye[]} */
  byes = [];
  /** @type {string[]} */
  #ids = [];
  /** @type {Map<string, Game>} */
  #games = new Map();
  /** Changes with the standings and the earlier rounds. */
  #revision = "";
  /** @type {Map<string, {revision: string, answer: any}>} */
  #fetched = new Map();
  /** The server's time less this device's, in seconds. */
  #offset = 0;
  /** The server's time when the connection dropped. */
  #droppedAt = 0;
  #isDirty = false;
  #onChange;

  /** @param {() => void} onChange called at most once a frame */
  constructor(onChange) {
    this.#onChange = onChange;
    new Connection(
      (kind, data) => this.#take(kind, data),
      () => this.#drop(),
    );
  }

  /** The current games, by board and then by time. */
  get games() {
    return this.#ids.flatMap((id) => this.#games.get(id) ?? []);
  }

  /** Each board's last game. Under a delay, that is not yet the next round's. */
  get boards() {
    /** @type {Map<number, Game>} */
    const boards = new Map();
    for (const game of this.games) {
      if (!game.is_announced || !boards.has(game.board)) boards.set(game.board, game);
    }
    return [...boards.values()];
  }

  /** The server's time, in seconds. It stands still while the server is not heard. */
  get now() {
    return this.isConnected ? Date.now() / 1000 + this.#offset : this.#droppedAt;
  }

  /**
   * The JSON at a path, which is fetched again when the results change. It is undefined until it
   * has come, and null if the server has no such thing.
   * @param {string} path
   */
  fetched(path) {
    const entry = this.#fetched.get(path) ?? { revision: "", answer: undefined };
    this.#fetched.set(path, entry);
    if (this.isConnected && entry.revision !== this.#revision) {
      const revision = (entry.revision = this.#revision);
      fetch(path)
        .then((response) => (response.status === 404 ? null : response.json()))
        .then((answer) => {
          if (revision === entry.revision) entry.answer = answer;
          this.#changed();
        })
        // It is tried again with the server's next event.
        .catch(() => (entry.revision = ""));
    }
    return entry.answer;
  }

  /**
   * @param {string} kind
   * @param {any} data
   */
  #take(kind, data) {
    if (kind === "time") this.#offset = data - Date.now() / 1000;
    if (kind === "round") {
      this.#offset = data.now - Date.now() / 1000;
      // A restarted server counts its revisions anew.
      if (!this.isConnected) for (const entry of this.#fetched.values()) entry.revision = "";
      [this.isConnected, this.#ids, this.#revision] = [true, data.ids, String(data.revision)];
      ({ delay: this.delay, event: this.event, rounds: this.rounds, byes: this.byes } = data);
      this.#games = new Map(this.games.map((game) => [game.id, game]));
    }
    if (kind === "game") {
      const kept = this.#games.get(data.id)?.moves.slice(0, data.kept ?? 0) ?? [];
      this.#games.set(data.id, { ...data, moves: [...kept, ...data.moves] });
    }
    this.isLoaded = this.#games.size >= this.#ids.length;
    this.#changed();
  }

  #drop() {
    [this.#droppedAt, this.isConnected] = [this.now, false];
    this.#changed();
  }

  #changed() {
    if (this.#isDirty) return;
    this.#isDirty = true;
    // A hidden tab gets no frames, but its title is seen.
    (document.hidden ? setTimeout : requestAnimationFrame)(() => {
      this.#isDirty = false;
      this.#onChange();
    });
  }
}
