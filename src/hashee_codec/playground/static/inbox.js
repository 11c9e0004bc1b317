// A reader's cards, by the revision rules of the Python Inbox: it holds only states that their senders had.

import { changed } from "./changes.js";
import { canonical, CodecError } from "./frames.js";

const MAX_UPDATES = 100;

export const hasEnded = (card) => card.expired || card.updates >= MAX_UPDATES || card.expiresAt * 1000 <= Date.now();

export class Inbox {
  #cards = new Map();
  /** Expiries that overtook their cards, by id and sender, since the owner is not yet known. */
  #earlyEnds = new Set();

  /** Takes an opened card, update or expiry. Returns the card as it now stands, or null if none is held. */
  receive({ header, content }) {
    const { artifact_id: id, sender_id: owner, revision } = header;
    const old = this.#cards.get(id);
    const ending = header.type === "artifact_expire";
    const endedEarly = this.#earlyEnds.has(`${id}\n${owner}`);
    if (!old && ending) {
      this.#earlyEnds.add(`${id}\n${owner}`);
      return null;
    }
    const code = old ? whyNotFollow(old, header, content) : whyNotBegin(header, endedEarly);
    if (code) throw new CodecError(code, REASONS[code]);

    const card = { id, owner, updates: 0, expiresAt: header.expires_at, ...old, revision, isWhole: tellsAll(header) };
    // An expiry with a later time than its card's says that the card goes on in another.
    if (ending) Object.assign(card, { expired: true, artifact: null, rolledOver: header.expires_at > old.expiresAt });
    else card.artifact = header.subtype ? content.artifact : changed(old.artifact, content);
    if (!ending && revision > (old?.revision ?? 0)) {
      // A sender's whole frames tell how many updates went before, seen here or not.
      card.updates = Math.max(card.updates + 1, tellsAll(header) ? revision : 0);
    }
    if (!ending && tellsAll(header)) {
      for (const name of ["title", "summary", "preview", "forwardable"]) card[name] = content[name];
    }
    this.#cards.set(id, card);
    return card;
  }
}

const REASONS = {
  unknown_artifact: "its card is not known here",
  ended: "its card has ended",
  not_owner: "only the card's sender may change it",
  conflict: "a different card is held under its id and revision",
  stale_revision: "the card is past its revision",
  gap: "it is based on a revision that this page has not seen",
};

const sameness = ({ artifact, title, summary, forwardable }) =>
  canonical([artifact, title ?? null, summary ?? null, forwardable ?? false]);
const tellsAll = (header) => "expires_at" in header;

function whyNotBegin(header, endedEarly) {
  if (endedEarly || header.expires_at * 1000 <= Date.now()) return "ended";
  return tellsAll(header) ? null : "unknown_artifact";
}

function whyNotFollow(card, header, content) {
  const [ending, again] = [header.type === "artifact_expire", header.revision === card.revision];
  if (header.sender_id !== card.owner) return "not_owner";
  if (card.expired) return ending && again ? null : "ended";
  if (!ending && tellsAll(header)) {
    if (header.expires_at !== card.expiresAt) return "conflict";
    if (again) return sameness(content) === sameness(card) ? null : "conflict";
  }
  if (hasEnded(card)) return "ended";
  if (header.revision <= card.revision) return "stale_revision";
  return !header.subtype && (header.based_on_revision ?? card.revision) !== card.revision ? "gap" : null;
}
