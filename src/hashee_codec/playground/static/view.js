// One place on the page: its card, the note on the person's last answer, and the inspector.

import { drawBlocks } from "./blocks.js";
import { h, morph, text } from "./dom.js";
import { Draft } from "./draft.js";
import { hasEnded } from "./inbox.js";
import { inspector, toneOfAnswer } from "./inspector.js";
import { Passages } from "./passages.js";
import { drawPayload } from "./payloads.js";
import { json } from "./widgets.js";

const LONGEST_TIMER_MS = 2 ** 31 - 1;
const AFTER_DRAWING_MS = 30;
const NOTES = {
  sending: () => "Sending…",
  delivered: () => "Delivered to the relay.",
  counted: () => "Your last answer counted.",
  refused: (reason) => `Your last answer was refused: ${reason}.`,
  unsent: (reason) => `Not sent: ${reason}.`,
};
const BLOCKED = { state: "unsent", reason: "a field was missing or wrong" };

export class View {
  #row = h("div.row");
  #name;
  #page;
  #card;
  #frame;
  #passages;
  #preview = "";
  /** The ids of this card and of the one that it took over from, to which answers may be on their way. */
  #ids = [];
  #coming = null;
  #drafts = new Map();
  /** The latest press, for as long as it has made no frame. */
  #press = null;
  #timer;
  /** By address: "wanted" for the remote images that the person has asked for, and "failed". */
  #images = new Map();

  /** `page` has `cards` (the parent), `person()`, `answers`, `send(card, action, values)` and `render(job)`. */
  constructor(page, name) {
    [this.#page, this.#name, this.#passages] = [page, name, new Passages(page.render)];
    page.cards.append(this.#row);
  }

  /** Draws a card once its text is typeset. Of the states that arrive meanwhile, only the newest is drawn. */
  async show(card, frame) {
    const busy = this.#coming;
    this.#coming = { card, frame };
    if (busy) return;
    for (let next; next !== this.#coming; ) {
      const [isNew, { card, frame }] = [!this.#card, (next = this.#coming)];
      if (!card.expired) this.#passages = await this.#passages.load((wants) => this.#body(card, wants));
      [this.#card, this.#frame, this.#ids] = [card, frame, [...new Set([card.id, ...this.#ids])].slice(0, 2)];
      this.#notify(card);
      this.draw();
      if (isNew && !document.activeElement.matches("input, textarea")) {
        this.#row.firstChild.scrollIntoView({ block: "nearest" });
      }
    }
    this.#coming = null;
  }

  changePerson() {
    this.#press = null;
    this.#row.querySelector("form")?.reset(); // a half-typed date is in no draft
    this.draw();
  }

  draw() {
    const card = this.#card;
    if (!card) return;
    const focused = this.#row.contains(document.activeElement) && document.activeElement;
    const answers = this.#page.answers.to(this.#ids);
    const note = this.#note(card, answers);
    const parts = card.expired
      ? expired(card, note)
      : [this.#article(card, note), inspector(card, this.#frame, this.#preview, answers)];
    const attributes = { "data-id": card.id, "data-revision": card.revision, "data-place": this.#name };
    morph(this.#row, h("div.row", attributes, parts));
    for (const draft of this.#drafts.values()) draft.trim(this.#row);
    this.#draft().restore(this.#row);
    if (focused && !this.#row.contains(document.activeElement)) {
      const sameField = focused.name && this.#row.querySelector(`[name="${CSS.escape(focused.name)}"]:enabled`);
      (sameField || this.#row.firstChild).focus({ preventScroll: true });
    }
    clearTimeout(this.#timer);
    const left = Math.min(card.expiresAt * 1000 - Date.now() + 1, LONGEST_TIMER_MS);
    if (!hasEnded(card)) this.#timer = setTimeout(() => this.draw(), left);
  }

  /** A frame with only a change has no notification text, so that is worked out, once the card is drawn. */
  async #notify(card) {
    if (card.isWhole || card.expired) return void (this.#preview = text(card.preview));
    await new Promise((resolve) => setTimeout(resolve, AFTER_DRAWING_MS));
    if (this.#card !== card) return;
    const nodes = await this.#page.render(JSON.stringify(["preview", card.artifact, card.title, card.summary]));
    if (this.#card !== card || nodes?.[0] === this.#preview) return;
    this.#preview = text(nodes?.[0]);
    this.draw();
  }

  #draft() {
    const person = this.#page.person();
    if (!this.#drafts.has(person)) this.#drafts.set(person, new Draft());
    return this.#drafts.get(person);
  }

  #note(card, answers) {
    const last = this.#press ?? answers.find(({ sender }) => sender === this.#page.person());
    const words = [hasEnded(card) && !card.expired && "This card has ended.", last && NOTES[last.state](last.reason)];
    return h("p.note", { role: "status", "data-tone": toneOfAnswer(last) }, words.filter(Boolean).join(" "));
  }

  #article(card, note) {
    const { artifact, summary } = card;
    const title = text(card.title ?? artifact.title);
    const oninput = ({ target }) => {
      this.#draft().record(target);
      if (this.#draft().faults.size) this.draw();
    };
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
        { novalidate: true, autocomplete: "off", oninput, onsubmit: (event) => event.preventDefault() },
        h("fieldset.stack", { disabled: hasEnded(card) }, this.#body(card, this.#passages)),
      ),
      note,
    );
  }

  #body(card, passages) {
    const context = {
      // The answer is for the revision drawn here, whatever has arrived by the time it is sealed.
      answer: (action, values = {}) => this.#respond(card, action, values),
      draft: this.#draft(),
      passages,
      images: this.#images,
      redraw: () => this.draw(),
    };
    try {
      return "blocks" in card.artifact
        ? drawBlocks(card.artifact.blocks, context)
        : drawPayload(card.artifact, context);
    } catch {
      return [h("p.muted", {}, "This card does not have the fields that its renderer needs."), json(card.artifact)];
    }
  }

  /** `values` is null if the draft has faults. Resolves to whether the answer counted, once that is known. */
  async #respond(card, action, values) {
    if (hasEnded(card)) return false;
    const press = (this.#press = values ? { state: "sending" } : BLOCKED);
    this.draw();
    if (!values) {
      this.#row.querySelector("[aria-invalid]")?.focus();
      return false;
    }
    try {
      const answer = await this.#page.send(card, action, values);
      if (this.#press === press) this.#press = null;
      return answer.counted;
    } catch (error) {
      Object.assign(press, { state: "unsent", reason: error.message });
      return false;
    } finally {
      this.draw();
    }
  }
}

function expired(card, note) {
  const name = h("bdi", {}, text(card.title ?? card.preview));
  return h("article.card.expired", { tabindex: -1 }, h("div.line", {}, name, h("span.chip", {}, "Ended")), note);
}
