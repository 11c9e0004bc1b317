// Lets the Python tests call frames.js: one JSON request a line in, one JSON answer a line out.
import { webcrypto } from "node:crypto";
import { readFileSync } from "node:fs";
import { createInterface } from "node:readline";

globalThis.crypto ??= webcrypto;
const { Aes256Gcm, CipherSuite, DhkemX25519HkdfSha256, HkdfSha256 } = await import("@hpke/core");
const suite = new CipherSuite({ kem: new DhkemX25519HkdfSha256(), kdf: new HkdfSha256(), aead: new Aes256Gcm() });

// From a data URL, where the module could not import a package or a sibling if it tried.
const frames = await import(`data:text/javascript;base64,${readFileSync(process.argv[2], "base64")}`);

const devices = (exported) => Promise.all(exported.map(frames.loadPublicIdentity));
const parties = [];

async function sealerOf({ key, identity, members, admin, conversation_id: conversationId }) {
  if (key) return frames.sharedKey(Buffer.from(key, "hex"));
  const [me, roster] = [await frames.loadIdentity(identity), await devices(members)];
  if (!admin) return frames.recipients(suite, me, roster);
  admin = admin.id ?? (await frames.loadPublicIdentity(admin));
  return frames.group(suite, me, roster, { admin, conversationId });
}

const calls = {
  async party(reader) {
    const sealer = await sealerOf(reader);
    const codec = new frames.Codec(sealer, { conversationId: reader.conversation_id, senderId: reader.sender_id });
    return parties.push({ sealer, codec }) - 1;
  },
  open: (party, text) => parties[party].codec.open(text),
  sealResponse: (party, response) => parties[party].codec.sealResponse(response),
  accept: (party, text) => parties[party].sealer.accept(text),
  setMembers: async (party, members) => parties[party].sealer.setMembers(await devices(members)),
  shownHash: frames.shownHash,
  canonical: (source) => frames.canonical(new Function(`return ${source}`)()),
};

for await (const line of createInterface({ input: process.stdin })) {
  const [name, ...args] = JSON.parse(line);
  try {
    console.log(JSON.stringify({ result: (await calls[name](...args)) ?? null }));
  } catch (error) {
    console.log(JSON.stringify({ code: error.code ?? null, message: error.stack.slice(0, 200) }));
  }
}
