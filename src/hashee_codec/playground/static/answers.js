// The conversation's answers, and how far each has come: sending, delivered, and then counted or refused.
// One that the relay turned down is "unsent".

const nonceOf = (frame) => JSON.parse(frame).encrypted_payload.slice(0, 16);

export class Answers {
  #link;
  #open;
  #onChange;
  /** Frames that the relay has not taken yet stay under this name in the tab's storage, to outlast a reload. */
  #queue;
  #byNonce = new Map();
  #byCard = new Map();
  #verdicts = new Map();
  #awaited = new Set();
  #cursor = 0;
  #polling = false;

  constructor(link, { run, open, onChange }) {
    [this.#link, this.#queue, this.#open, this.#onChange] = [link, `unsent ${run}`, open, onChange];
  }

  /** The answers to these cards, newest first. */
  to(ids) {
    return ids.flatMap((id) => this.#byCard.get(id) ?? []).sort((a, b) => b.sequence - a.sequence);
  }

  /** Takes an answer that the relay has, from this page or another. */
  receive(frame, message) {
    this.#delivered(this.#find(frame, message));
  }

  /** Resolves, once the frame is on its way, to its answer, whose `counted` settles with the last word on it. */
  async send(frame) {
    this.#keep([...new Set([...this.#unsent(), frame])]);
    const answer = this.#find(frame, await this.#open(frame));
    this.#link.send(frame).then(({ status, message }) => {
      this.#keep(this.#unsent().filter((other) => other !== frame));
      if (status === 200) this.#delivered(answer);
      else this.#move(answer, "unsent", message);
    });
    return answer;
  }

  /** Sends what an earlier load of the page could not. The relay stores the same bytes only once. */
  async resume() {
    for (const frame of this.#unsent()) await this.send(frame);
  }

  #unsent = () => JSON.parse(sessionStorage.getItem(this.#queue)) ?? [];
  #keep = (frames) => sessionStorage.setItem(this.#queue, JSON.stringify(frames));

  #find(frame, { header, content }) {
    const nonce = nonceOf(frame);
    if (!this.#byNonce.has(nonce)) {
      const { artifact_id: cardId, sender_id: sender, revision } = header;
      const { ref_action: action, values, sequence } = content;
      const { promise: counted, resolve: settle } = Promise.withResolvers();
      const answer = { nonce, cardId, sender, revision, action, values, sequence, state: "sending", counted, settle };
      this.#byNonce.set(nonce, answer);
      if (!this.#byCard.has(cardId)) this.#byCard.set(cardId, []);
      this.#byCard.get(cardId).push(answer);
    }
    return this.#byNonce.get(nonce);
  }

  #move(answer, state, reason) {
    Object.assign(answer, { state, reason });
    if (state === "delivered") this.#awaited.add(answer);
    else {
      this.#awaited.delete(answer);
      answer.settle(state === "counted");
    }
    this.#onChange(answer.cardId);
  }

  #delivered(answer) {
    const refusal = this.#verdicts.get(answer.nonce);
    this.#move(answer, refusal === undefined ? "delivered" : refusal === null ? "counted" : "refused", refusal);
    this.#poll();
  }

  // It asks only while an answer awaits its verdict, since all tabs share six connections to a host.
  async #poll() {
    if (this.#polling) return;
    this.#polling = true;
    while (this.#awaited.size) {
      for (const { cursor, nonce, refusal } of await this.#link.verdicts(this.#cursor)) {
        this.#cursor = cursor;
        this.#verdicts.set(nonce, refusal);
        if (this.#byNonce.has(nonce)) this.#delivered(this.#byNonce.get(nonce));
      }
    }
    this.#polling = false;
  }
}
