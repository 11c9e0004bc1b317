// Joins the parts: frames from the relay are opened and drawn, and answers are sealed and sent.

import { Codec, sharedKey } from "./frames.js";
import { Inbox } from "./inbox.js";
import { Link } from "./link.js";
import { View } from "./view.js";

const STATES = { websocket: "WebSocket", rest: "REST", offline: "Reconnecting", refused: "Stopped" };
const [cards, notice, person, status] = ["cards", "notice", "person", "link"].map((id) => document.getElementById(id));

function showState(state) {
  if (status.dataset.state === state) return;
  status.dataset.state = state;
  status.textContent = STATES[state];
  if (state === "refused")
    notice.textContent =
      "This address is incomplete or from an earlier run. Open the one that hashee-codec play printed.";
}

async function start(conversationId, token, key) {
  const sealer = await sharedKey(Uint8Array.from(key.match(/../g), (pair) => parseInt(pair, 16)));
  const codecs = new Map(
    Array.from(person.options, ({ value }) => [value, new Codec(sealer, { conversationId, senderId: value })]),
  );
  const [inbox, views] = [new Inbox(), new Map()];

  async function answer(card, refAction, values) {
    const response = { refArtifact: card.id, revision: card.revision, refAction, values, card: { ...card, senderId: card.owner } };
    const reply = await link.send(await codecs.get(person.value).sealResponse(response));
    if (reply.status !== 200) throw new Error(reply.message);
  }

  async function receive(frame) {
    const message = await codecs.get(person.value).open(frame);
    const { artifact_id: id, type } = message.header;
    if (type === "artifact_response") return views.get(id)?.showAnswer(frame, message);
    const card = inbox.receive(message);
    if (!card) return;
    notice.textContent = "";
    if (!views.has(id)) views.set(id, new View(cards, answer));
    views.get(id).show(card, frame);
  }

  // Opening is asynchronous, and frames must still be applied in order.
  let receiving = Promise.resolve();
  const onFrame = (frame) => {
    receiving = receiving
      .then(() => receive(frame))
      .catch((error) => (notice.textContent = `A frame was not shown: ${error.message}.`));
  };
  const link = new Link(token, { onFrame, onState: showState });
  await link.listen();
}

// Pasting a new run's address over the old one changes only the fragment, which loads nothing.
addEventListener("hashchange", () => location.reload());

const given = new URLSearchParams(location.hash.slice(1));
const [conversationId, token, key] = ["conversation", "token", "key"].map((name) => given.get(name) ?? "");
if (conversationId && /^[\w-]+$/.test(token) && /^[0-9a-f]{64}$/.test(key)) start(conversationId, token, key);
else showState("refused");
