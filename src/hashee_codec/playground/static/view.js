// One card on the page, and beside it what the notification said and what the relay saw.

import { drawBlocks } from "./blocks.js";
import { h, morph, text } from "./dom.js";
import { hasEnded } from "./inbox.js";
import { drawPayload } from "./payloads.js";
import { json } from "./widgets.js";

const LONGEST_TIMER_MS = 2 ** 31 - 1;

export class View {
  #row = h("div.row");
  #send;
  #card;
  #frame;
  #answer;
  #note = "";
  #timer;
  /** The addresses of the remote images that the person has asked for. */
  #images = new Set();

  constructor(parent, send) {
    this.#send = send;
    parent.append(this.#row);
  }

  show(card, frame) {
    const isNew = !this.#card;
    [this.#card, this.#frame, this.#note] = [card, frame, ""];
    this.#draw();
    if (!isNew) return;
    // After a rollover the keyboard goes on in the new card. Only boards get it: a key press must never
    // land on a button that the person has not seen.
    const followsOn = document.activeElement.matches(".card.expired");
    if (followsOn) (this.#row.querySelector(".tiles") ?? this.#row.firstChild).focus();
    else if (!document.activeElement.matches("input, textarea"))
      this.#row.firstChild.scrollIntoView({ block: "nearest" });
  }

  showAnswer(frame, { header, content }) {
    const { ref_action, values } = content;
    this.#answer = { sender: header.sender_id, bytes: size(frame), content: { ref_action, values } };
    this.#draw();
  }

  #draw() {
    const card = this.#card;
    const hadFocus = this.#row.contains(document.activeElement);
    const attributes = { "data-id": card.id, "data-revision": card.revision };
    const parts = card.expired ? [this.#expired()] : [this.#article(), this.#inspector()];
    morph(this.#row, h("div.row", attributes, parts));
    if (hadFocus && !this.#row.contains(document.activeElement)) this.#row.firstChild.focus({ preventScroll: true });
    clearTimeout(this.#timer);
    const left = Math.min(card.expiresAt * 1000 - Date.now() + 1, LONGEST_TIMER_MS);
    if (!hasEnded(card)) this.#timer = setTimeout(() => this.#draw(), left);
  }

  #expired() {
    const name = text(this.#card.title ?? this.#card.preview);
    return h("article.card.expired", { tabindex: -1 }, h("bdi", {}, name), h("span.chip", {}, "Ended"));
  }

  #article() {
    const card = this.#card;
    const { artifact, summary } = card;
    const title = text(card.title ?? artifact.title);
    const ended = hasEnded(card);
    return h(
      "article.card",
      { tabindex: -1, "aria-label": title || text(card.preview), "data-subtype": artifact.subtype },
      (title || summary) &&
        h(
          "header",
          {},
          title && h("h2", { dir: "auto" }, title),
          summary && h("p.muted", { dir: "auto" }, text(summary)),
        ),
      h(
        "form",
        { novalidate: true, autocomplete: "off", onsubmit: (event) => event.preventDefault() },
        h("fieldset.stack", { disabled: ended }, this.#body(card)),
      ),
      h("p.note", { role: "status" }, ended ? "This card has ended." : this.#note),
    );
  }

  #body(card) {
    const context = {
      id: card.id,
      // The answer is for the revision drawn here, whatever has arrived by the time it is sealed.
      answer: (action, values = {}) => this.#respond(card, action, values),
      images: this.#images,
      redraw: () => this.#draw(),
    };
    try {
      return "blocks" in card.artifact
        ? drawBlocks(card.artifact.blocks, context)
        : drawPayload(card.artifact, context);
    } catch {
      return [h("p.muted", {}, "This card does not have the fields that its renderer needs."), json(card.artifact)];
    }
  }

  /** Resolves to whether the relay took the answer. */
  async #respond(card, action, values) {
    if (hasEnded(card)) return false;
    const note = (words) => {
      this.#note = words;
      this.#draw();
    };
    note("Sending…");
    try {
      await this.#send(card, action, values);
      note(this.#card === card ? "Answer sent." : "");
      return true;
    } catch (error) {
      note(`Not sent: ${error.message}.`);
      return false;
    }
  }

  #inspector() {
    const { preview, revision } = this.#card;
    const { encrypted_payload: payload, ...header } = JSON.parse(this.#frame);
    const fields = [...Object.entries(header), ["encrypted_payload", payload.slice(0, 60)]];
    const answer = this.#answer;
    const section = (title, aside, ...body) => h("section", {}, h("h3", {}, title, h("span", {}, aside)), body);
    return h(
      "aside.inspector",
      { "aria-label": "Behind this card" },
      section("Notification", "", h("p.notification", { dir: "auto" }, text(preview))),
      section(
        "What the relay saw",
        `revision ${revision} · ${size(this.#frame)}`,
        h(
          "dl.wire",
          {},
          fields.map(([name, value]) => [h("dt", {}, name), h("dd", { title: text(value) }, text(value))]),
        ),
      ),
      answer &&
        section(
          "Last answer, decrypted",
          `${answer.sender} · ${answer.bytes}`,
          h("p.answer", {}, JSON.stringify(answer.content)),
        ),
    );
  }
}

const size = (frame) => `${new TextEncoder().encode(frame).length.toLocaleString("en")} bytes`;
