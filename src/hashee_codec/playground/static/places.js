// Gives each card a place on the page. A card that goes on from another takes over that one's place,
// and with it the focus and whatever was typed.

/** How long a card that has rolled over stays in use while the next one is on its way. */
const ROLLOVER_MS = 5000;

// `hashee-codec play FILE` sends each save as a new card, "play:card:7", and its faults as "play:problems:8".
const nameOf = ({ id }) => id.match(/^play:(card|problems):/)?.[1];
// A rollover's expiry does not name the card that goes on, but that has the same options.
const optionsOf = ({ owner, title, summary }) => JSON.stringify([owner, title, summary]);

export class Places {
  #newView;
  #byId = new Map();
  #byName = new Map();
  #rolling = new Map();

  constructor(newView) {
    this.#newView = newView;
  }

  show(card, frame) {
    const place = this.#byId.get(card.id) ?? this.#take(card);
    if (place.id !== card.id) return;
    clearTimeout(place.timer);
    if (card.rolledOver) {
      this.#rolling.set(optionsOf(card), place);
      place.timer = setTimeout(() => place.view.show(card, frame), ROLLOVER_MS);
    } else {
      place.view.show(card, frame);
    }
  }

  viewOf = (id) => this.#byId.get(id)?.view;
  views = () => new Set(Array.from(this.#byId.values(), ({ view }) => view));

  #take(card) {
    const [name, options] = [nameOf(card), optionsOf(card)];
    const place = this.#byName.get(name) ?? this.#rolling.get(options) ?? { view: this.#newView(name) };
    this.#rolling.delete(options);
    if (name) this.#byName.set(name, place);
    this.#byId.set(card.id, Object.assign(place, { id: card.id }));
    return place;
  }
}
