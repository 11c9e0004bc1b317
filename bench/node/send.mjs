// A send in Node: `canonicalize` and WebCrypto, with no check of the card and no cleaning of the preview.
// Reads {name: options} on standard input, and prints {name: seconds} for the fastest of 30 rounds.
import { readFileSync } from "node:fs";
import canonicalize from "canonicalize";

const key = await crypto.subtle.generateKey({ name: "AES-GCM", length: 256 }, false, ["encrypt"]);
const keyId = "0".repeat(64);

async function send({ artifact, title, summary }) {
  const plaintext = canonicalize({ artifact, forwardable: false, preview: title, summary, title });
  const iv = crypto.getRandomValues(new Uint8Array(12));
  const header = canonicalize({
    artifact_id: crypto.randomUUID(),
    conversation_id: "conversation-1",
    expires_at: Math.floor(Date.now() / 1000) + 2592000,
    format: "hashee-codec/1",
    forwardable: false,
    key_id: keyId,
    revision: 0,
    sender_id: "agent-1",
    subtype: artifact.subtype,
    type: "artifact",
  });
  const algorithm = { name: "AES-GCM", iv, additionalData: Buffer.from(header) };
  const sealed = await crypto.subtle.encrypt(algorithm, key, Buffer.from(plaintext));
  const payload = Buffer.concat([iv, Buffer.from(sealed)]).toString("base64");
  return `${header.slice(0, -1)},"encrypted_payload":"${payload}"}`;
}

const seconds = {};
for (const [name, options] of Object.entries(JSON.parse(readFileSync(0, "utf8")))) {
  const text = JSON.stringify(options);
  const count = Math.max(2, Math.min(200, Math.floor(150000 / text.length)));
  seconds[name] = Infinity;
  for (let round = 0; round < 30; round++) {
    const batch = Array.from({ length: count }, () => JSON.parse(text));
    const start = performance.now();
    for (const each of batch) await send(each);
    seconds[name] = Math.min(seconds[name], (performance.now() - start) / 1000 / count);
  }
}
console.log(JSON.stringify(seconds));
