// Joins the parts: frames from the relay are opened and drawn, and answers are sealed and sent.

import { Answers } from "./answers.js";
import { Codec, sharedKey } from "./frames.js";
import { Inbox } from "./inbox.js";
import { Link } from "./link.js";
import { Places } from "./places.js";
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
  const open = (frame) => codecs.get(person.value).open(frame);
  const inbox = new Inbox();

  // Sealing and opening are asynchronous, and frames must still go, and be applied, in order.
  let [sending, receiving] = [Promise.resolve(), Promise.resolve()];

  function send(card, refAction, values) {
    const codec = codecs.get(person.value);
    const shown = { ...card, senderId: card.owner };
    const response = { refArtifact: card.id, revision: card.revision, refAction, values, card: shown };
    const sent = sending.then(async () => answers.send(await codec.sealResponse(response)));
    sending = sent.catch(() => {}); // the caller shows the error
    return sent;
  }

  async function receive(frame) {
    const message = await open(frame);
    if (message.header.type === "artifact_response") return answers.receive(frame, message);
    const card = inbox.receive(message);
    if (!card) return;
    notice.textContent = "";
    places.show(card, frame);
  }

  const complain = (error) => (notice.textContent = `A frame was not shown: ${error.message}.`);
  const onFrame = (frame) => (receiving = receiving.then(() => receive(frame)).catch(complain));
  const link = new Link(token, { onFrame, onState: showState });
  const answers = new Answers(link, { run: token, open, onChange: (id) => places.viewOf(id)?.draw() });
  const page = { cards, answers, send, person: () => person.value, render: (job) => link.render(job) };
  const places = new Places((name) => new View(page, name));

  person.value = sessionStorage.getItem("person") ?? person.value;
  person.onchange = () => {
    sessionStorage.setItem("person", person.value);
    for (const view of places.views()) view.changePerson();
  };
  sending = answers.resume().catch(complain);
  await link.listen();
}

// Pasting a new run's address over the old one changes only the fragment, which loads nothing.
addEventListener("hashchange", () => location.reload());

const given = new URLSearchParams(location.hash.slice(1));
const [conversationId, token, key] = ["conversation", "token", "key"].map((name) => given.get(name) ?? "");
if (conversationId && /^[\w-]+$/.test(token) && /^[0-9a-f]{64}$/.test(key)) start(conversationId, token, key);
else showState("refused");
