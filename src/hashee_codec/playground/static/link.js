// The page's line to the relay: a WebSocket while there is one, and REST meanwhile.

const TIMEOUT_MS = 5000;
const PROBE_SECONDS = 2;
const RENDER_SECONDS = 25;
const sleep = (seconds) => new Promise((resolve) => setTimeout(resolve, seconds * 1000));
const backoff = (failures) => Math.min(0.1 * 2 ** failures, 5) * (1 - Math.random() / 2);

export class Link {
  #token;
  #onFrame;
  #onState;
  #cursor = 0;
  #socket = null;
  #replies = [];
  #drop;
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
        const { status, frames } = await this.#poll("frames", this.#cursor, wait);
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

  /** Resolves to the agent's verdicts after a cursor, or after a second to none. */
  async verdicts(cursor) {
    const { verdicts } = await this.#poll("verdicts", cursor, 1);
    if (!verdicts) await sleep(1);
    return verdicts ?? [];
  }

  /** Resolves to the nodes for a passage, or to nothing. */
  async render(job) {
    return (await this.#request("render", { method: "POST", body: job }, RENDER_SECONDS)).nodes;
  }

  /** Reads one WebSocket until it closes or stalls. Resolves to whether it had opened. */
  #follow() {
    const { promise, resolve } = Promise.withResolvers();
    const url = `ws://${location.host}/socket?after=${this.#cursor}`;
    const socket = new WebSocket(url, ["hashee-codec", `bearer.${this.#token}`]);
    // This does not wait for the close event, which on a stalled socket can take a minute.
    socket.onclose = this.#drop = () => {
      socket.onopen = socket.onmessage = socket.onclose = null;
      socket.close();
      clearTimeout(timer);
      if (this.#socket) this.#onState("offline");
      resolve(this.#socket !== null);
      this.#socket = null;
      for (const settle of this.#replies.splice(0)) settle(null);
    };
    const timer = setTimeout(this.#drop, TIMEOUT_MS);
    socket.onopen = async () => {
      clearTimeout(timer);
      this.#socket = socket;
      this.#onState("websocket");
      // Only a reply shows that a quiet socket is alive. The relay answers an empty message.
      do await sleep(PROBE_SECONDS);
      while (this.#socket === socket && (await this.#ask("")));
    };
    socket.onmessage = ({ data }) => {
      const message = JSON.parse(data);
      if ("frame" in message) this.#take(message);
      else this.#replies.shift()?.(message);
    };
    return promise;
  }

  /** Resolves to the relay's reply on the WebSocket, or to null if there is none in time. */
  #ask(message) {
    if (this.#socket?.readyState !== WebSocket.OPEN) return null;
    this.#socket.send(message);
    const timer = setTimeout(this.#drop, TIMEOUT_MS);
    return new Promise((resolve) => this.#replies.push(resolve)).finally(() => clearTimeout(timer));
  }

  #poll(route, cursor, wait) {
    return this.#request(`${route}?after=${cursor}&wait=${wait.toFixed(3)}`, {}, wait);
  }

  async #request(url, options, wait = 0) {
    const headers = { Authorization: `Bearer ${this.#token}`, "Content-Type": "application/json" };
    const signal = AbortSignal.timeout(TIMEOUT_MS + Math.ceil(wait * 1000));
    try {
      return await (await fetch(url, { ...options, headers, signal })).json();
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
