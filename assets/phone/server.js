// Requests to Kibitz, with the token that pairing gave.

import { say } from "../page/text.js";

/** A request that takes longer has met a dead connection. Kibitz holds one for news for five seconds. */
const TIMEOUT_MS = 10_000;
const TOKEN = "kibitz-token";

/** An answer that says no, with words for a person. */
export class Refusal extends Error {
  /**
   * @param {number} status
   * @param {string} text
   */
  constructor(status, text) {
    super(say(text));
    this.status = status;
  }
}

/** This tab's storage comes first, so that two tabs can be two cameras. A browser may forbid both. */
function storages() {
  try {
    return [sessionStorage, localStorage];
  } catch {
    return [];
  }
}

export class Server {
  #token = storages().map((storage) => storage.getItem(TOKEN)).find(Boolean) ?? "";
  /** @type {(refusal: Refusal) => void} Called when Kibitz no longer knows this phone. */
  onUnpaired = () => {};

  get hasToken() {
    return Boolean(this.#token);
  }

  /** @param {string} code */
  async pair(code) {
    this.#token = JSON.parse(await this.request("pair", code)).token;
    for (const storage of storages()) storage.setItem(TOKEN, this.#token);
  }

  /**
   * The text of the answer. Throws a `Refusal`, or another error if there was no answer.
   * @param {string} path
   * @param {BodyInit} [body]
   */
  async request(path, body) {
    const abort = new AbortController();
    const timer = setTimeout(() => abort.abort(), TIMEOUT_MS);
    try {
      const response = await fetch(path, {
        method: body === undefined ? "GET" : "POST",
        headers: { Authorization: `Bearer ${this.#token}` },
        body,
        signal: abort.signal,
      });
      const text = await response.text();
      if (response.ok) return text;
      const refusal = new Refusal(response.status, text);
      if (response.status === 401) this.onUnpaired(refusal);
      throw refusal;
    } finally {
      clearTimeout(timer);
    }
  }
}

/** @param {unknown} error */
export function wordsFor(error) {
  return error instanceof Refusal ? error.message : say("phone-no-answer");
}

/** @param {number} milliseconds */
export function sleep(milliseconds) {
  return new Promise((wake) => setTimeout(wake, milliseconds));
}
