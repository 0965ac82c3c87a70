// The server's events, through dropped connections.
//
// It prefers a WebSocket, since a browser holds only six other connections to one server. Some
// proxies pass none, and then it takes server-sent events.

/** The server speaks at least every two seconds, so this much silence is a dead connection. */
const SILENCE_MS = 5000;
/** The pause before connecting again, and as much more at random so that a hall's phones take turns. */
const RETRY_MS = 1000;

export class Connection {
  /** @type {WebSocket | EventSource | undefined} */
  #source;
  #hasHadSocket = false;
  #timer = 0;
  #onEvent;
  #onDrop;

  /**
   * @param {(kind: string, data: any) => void} onEvent
   * @param {() => void} onDrop
   */
  constructor(onEvent, onDrop) {
    this.#onEvent = onEvent;
    this.#onDrop = onDrop;
    this.#openSocket();
    // A phone that wakes cannot tell whether its connection has outlived the sleep.
    addEventListener("online", () => this.#openSocket());
    document.addEventListener("visibilitychange", () => document.hidden || this.#openSocket());
  }

  #openSocket() {
    const address = new URL("socket", location.href);
    address.protocol = address.protocol.replace("http", "ws");
    const socket = new WebSocket(address);
    const fail = () => (this.#hasHadSocket ? this.#retry() : this.#openStream());
    this.#use(socket, fail);
    socket.onmessage = (message) => {
      const [kind, data] = JSON.parse(message.data);
      this.#hasHadSocket = true;
      this.#take(kind, data);
    };
    socket.onclose = () => socket === this.#source && fail();
  }

  #openStream() {
    const stream = new EventSource("events");
    this.#use(stream, () => this.#retry());
    stream.onerror = () => this.#retry();
    for (const kind of ["round", "game", "time"]) {
      stream.addEventListener(kind, (event) => this.#take(kind, JSON.parse(event.data)));
    }
  }

  /**
   * @param {WebSocket | EventSource | undefined} source
   * @param {() => void} onTimeout
   */
  #use(source, onTimeout, milliseconds = SILENCE_MS) {
    const old = this.#source;
    this.#source = source;
    old?.close();
    this.#setTimer(onTimeout, milliseconds);
  }

  /**
   * @param {() => void} onTimeout
   * @param {number} milliseconds
   */
  #setTimer(onTimeout, milliseconds) {
    clearTimeout(this.#timer);
    this.#timer = setTimeout(onTimeout, milliseconds);
  }

  /**
   * @param {string} kind
   * @param {unknown} data
   */
  #take(kind, data) {
    this.#setTimer(() => this.#retry(), SILENCE_MS);
    this.#onEvent(kind, data);
  }

  #retry() {
    this.#use(undefined, () => this.#openSocket(), RETRY_MS * (1 + Math.random()));
    this.#onDrop();
  }
}
