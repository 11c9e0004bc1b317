// The page's line to the relay: a WebSocket while there is one, and REST meanwhile.

const TIMEOUT_MS = 10000;
const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
const backoff = (failures) => Math.min(0.1 * 2 ** failures, 5) * (1 - Math.random() / 2);

export class Link {
  #token;
  #onFrame;
  #onState;
  #cursor = 0;
  #socket = null;
  #replies = [];
  #sending = Promise.resolve();

  /** `onState` is called with "websocket", "rest", "offline" or, for good, "refused". */
  constructor(token, { onFrame, onState }) {
    [this.#token, this.#onFrame, this.#onState] = [token, onFrame, onState];
  }

  async listen() {
    for (let failures = 0; ; failures++) {
      if (await this.#follow()) failures = 0;
      const until = performance.now() + backoff(failures) * 1000;
      // The first poll does not wait, so that the state shown is known to be true.
      for (let wait = 0; wait >= 0; wait = (until - performance.now()) / 1000) {
        const { status, frames } = await this.#request(`frames?after=${this.#cursor}&wait=${wait.toFixed(3)}`);
        if (status === 401) return this.#onState("refused");
        this.#onState(frames ? "rest" : "offline");
        if (frames) frames.forEach((entry) => this.#take(entry));
        else await sleep(wait);
      }
    }
  }

  /** Resolves to the relay's last word on a frame. Frames go in order, and a retry has the same bytes. */
  send(frame) {
    return (this.#sending = this.#sending.then(async () => {
      for (let failures = 0; ; failures++) {
        const reply = (await this.#ask(frame)) ?? (await this.#request("frames", { method: "POST", body: frame }));
        if (reply.status < 500 && reply.status !== 429) return reply;
        await sleep(reply.retry_after ?? backoff(failures));
      }
    }));
  }

  /** Reads one WebSocket until it closes. Resolves to whether it had opened. */
  #follow() {
    const url = `ws://${location.host}/socket?after=${this.#cursor}`;
    const socket = new WebSocket(url, ["hashee-codec", `bearer.${this.#token}`]);
    const timer = setTimeout(() => socket.close(), TIMEOUT_MS);
    socket.onopen = () => {
      clearTimeout(timer);
      this.#socket = socket;
      this.#onState("websocket");
    };
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if ("frame" in message) this.#take(message);
      else this.#replies.shift()?.(message);
    };
    return new Promise((resolve) => {
      socket.onclose = () => {
        resolve(this.#socket === socket);
        this.#socket = null;
        for (const settle of this.#replies.splice(0)) settle(null);
      };
    });
  }

  #ask(frame) {
    const socket = this.#socket;
    if (socket?.readyState !== WebSocket.OPEN) return null;
    socket.send(frame);
    return new Promise((resolve) => {
      const timer = setTimeout(() => {
        socket.close();
        resolve(null);
      }, TIMEOUT_MS);
      this.#replies.push((reply) => {
        clearTimeout(timer);
        resolve(reply);
      });
    });
  }

  async #request(url, options) {
    const headers = { Authorization: `Bearer ${this.#token}`, "Content-Type": "application/json" };
    try {
      return await (await fetch(url, { ...options, headers, signal: AbortSignal.timeout(TIMEOUT_MS) })).json();
    } catch {
      return { status: 503 };
    }
  }

  #take({ cursor, frame }) {
    if (cursor <= this.#cursor) return;
    this.#cursor = cursor;
    this.#onFrame(frame);
  }
}
