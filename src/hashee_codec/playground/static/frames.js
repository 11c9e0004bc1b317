// The hashee-codec/1 format on WebCrypto, as docs/format.md gives it: opens frames and seals responses.
// It checks a frame against its header, but not a card against the rules for artifacts.
// The signed sealers take `suite`, a CipherSuite of @hpke/core: X25519, HKDF-SHA256 and AES-256-GCM.

const FORMAT = "hashee-codec/1";
const [MAX_FRAME_BYTES, MAX_PUSH_BYTES, CLOCK_TOLERANCE_MS] = [204800, 3000, 300000];
// Absent on a page that is neither HTTPS nor localhost.
const subtle = globalThis.crypto.subtle;

/** `code` is the one that the Python package gives. No message holds a key or a user's value. */
export class CodecError extends Error {
  constructor(code, message) {
    super(message);
    Object.assign(this, { name: "CodecError", code });
  }
}

function need(condition, code, message) {
  if (!condition) throw new CodecError(code, message);
}

const prove = (condition) => need(condition, "cannot_open", "this frame cannot be opened: it is damaged or forged");
const mine = (condition) => need(condition, "wrong_key", "this frame is not for this key or epoch");
const wellFormed = (condition, reason) => need(condition, "malformed_frame", `this is not a well-formed frame: ${reason}`);
const orNull = (promise) => promise.catch(() => null);

// Bytes and JSON.

const utf8 = (text) => new TextEncoder().encode(text);
const join = async (...parts) => new Uint8Array(await new Blob(parts).arrayBuffer());
const random = (size) => crypto.getRandomValues(new Uint8Array(size));
const sha256 = async (bytes) => new Uint8Array(await subtle.digest("SHA-256", bytes));
const hex = (bytes) => Array.from(bytes, (byte) => byte.toString(16).padStart(2, "0")).join("");
const fromHex = (text) => Uint8Array.from(text.match(/../g), (pair) => parseInt(pair, 16));
const base64 = (bytes) => btoa(Array.from(bytes, (byte) => String.fromCharCode(byte)).join(""));

function attempt(read) {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const parse = (data) => attempt(() => JSON.parse(new TextDecoder("utf-8", { fatal: true, ignoreBOM: true }).decode(data)));
const fromBase64 = (text) => attempt(() => (btoa(atob(text)) === text ? Uint8Array.from(atob(text), (c) => c.charCodeAt(0)) : undefined));
const bytesOf = (data) => (typeof data === "string" ? utf8(data) : data);
const isObject = (value) => Object.prototype.toString.call(value) === "[object Object]";
const isCount = (value) => Number.isSafeInteger(value) && value >= 0;
const isText = (value) => typeof value === "string" && !/\p{Surrogate}/u.test(value);
const isId = (value) => isText(value) && /^[^\0-\x1f]+$/.test(value) && utf8(value).length <= 255;

/** RFC 8785 JSON, as a string. What has no JSON form is refused, where JSON.stringify would drop it. */
export function canonical(value) {
  if (Array.isArray(value)) return `[${Array.from(value, (item) => canonical(item)).join(",")}]`;
  if (isObject(value)) {
    const names = Object.keys(value).sort();
    return `{${names.map((name) => `${canonical(name)}:${canonical(value[name])}`).join(",")}}`;
  }
  const type = typeof value;
  need(value === null || ["string", "number", "boolean"].includes(type), "unsupported_type", "this value has no JSON form");
  need(type !== "number" || Number.isFinite(value), "not_finite", "JSON has no NaN or infinity");
  need(type !== "string" || isText(value), "lone_surrogate", "a string holds a lone surrogate");
  return JSON.stringify(value);
}

const C = (value) => utf8(canonical(value));
const hashOf = async (value) => hex(await sha256(C(value)));

// Frames.

const FIELDS = {
  encrypted_payload: (value) => typeof value === "string",
  forwardable: (value) => typeof value === "boolean",
  wraps: (value) => isObject(value) && Object.values(value).every(isId) && Object.keys(value).every(isText),
};
const COUNTS = ["revision", "based_on_revision", "expires_at", "epoch"];
const IDS = ["conversation_id", "sender_id", "artifact_id", "revision"];
// For each type, the fields that it must have and those that it may.
const TYPES = new Map([
  ["artifact", [[...IDS, "subtype", "forwardable", "expires_at"], []]],
  ["artifact_update", [IDS, ["based_on_revision", "subtype", "forwardable", "expires_at"]]],
  ["artifact_response", [IDS, []]],
  ["artifact_expire", [IDS, ["expires_at"]]],
  ["group_grant", [IDS, []]],
  ["push", [[], []]],
]);

/** Steps 1 to 6 of opening. */
function readFrame(data) {
  const bytes = bytesOf(data);
  need(bytes.byteLength <= MAX_FRAME_BYTES, "too_large", `the frame is over ${MAX_FRAME_BYTES} bytes`);
  const fields = parse(bytes);
  wellFormed(isText(fields?.format), 'expected an object with a "format"');
  need(fields.format === FORMAT, "unknown_format", `this module reads only ${FORMAT} frames`);
  wellFormed(TYPES.has(fields.type), 'unknown "type"');
  const [must, may] = TYPES.get(fields.type);
  const required = ["format", "type", "key_id", "encrypted_payload", ...must];
  const allowed = [...required, "epoch", "signer", "signature", "wraps", ...may];
  for (const name of required) wellFormed(name in fields, `"${name}" is missing`);
  for (const [name, value] of Object.entries(fields)) {
    wellFormed(allowed.includes(name), "it has a field that does not belong in its type");
    wellFormed((FIELDS[name] ?? (COUNTS.includes(name) ? isCount : isId))(value), `"${name}" has a value that it cannot have`);
  }
  prove("signer" in fields === "signature" in fields);
  const { signature, ...unsigned } = fields;
  const { encrypted_payload, ...header } = unsigned;
  wellFormed(header.type !== "artifact" || header.revision === 0, "a new card has revision 0");
  if (header.type === "artifact_update" || header.type === "artifact_expire") {
    wellFormed(header.revision > (header.based_on_revision ?? 0), '"revision" must be above 0 and its base');
  }
  if (header.type === "artifact_update" && !header.subtype) {
    wellFormed(!("expires_at" in header || "forwardable" in header), "a partial update has a whole one's fields");
  }
  const payload = fromBase64(encrypted_payload);
  wellFormed(payload?.length >= 12, '"encrypted_payload" is not base64 of a nonce and a ciphertext');
  need(header.type !== "push" || bytes.byteLength <= MAX_PUSH_BYTES, "too_large", `the push is over ${MAX_PUSH_BYTES} bytes`);
  return { header, unsigned, signature, payload };
}

async function derive(secret, conversationId) {
  const info = utf8(`${FORMAT} key ${conversationId}`);
  const input = await subtle.importKey("raw", secret, "HKDF", false, ["deriveBits"]);
  const material = await subtle.deriveBits({ name: "HKDF", hash: "SHA-256", salt: new Uint8Array(), info }, input, 512);
  const aes = await subtle.importKey("raw", material.slice(0, 32), "AES-GCM", false, ["encrypt", "decrypt"]);
  return { aes, id: hex(new Uint8Array(material, 32)) };
}

const gcm = (iv, header) => ({ name: "AES-GCM", iv, additionalData: C(header) });
const toSign = async (unsigned) => join(`${FORMAT} frame `, await sha256(C(unsigned)));

async function decrypt({ header, payload }, key) {
  const plaintext = await orNull(subtle.decrypt(gcm(payload.slice(0, 12), header), key.aes, payload.slice(12)));
  prove(plaintext);
  return new Uint8Array(plaintext);
}

/** Step 13. `senderId` is the signer's owner, where there is one. */
function agrees(header, content, conversationId, senderId) {
  if (!isObject(content)) return false;
  if (header.subtype) {
    const { artifact, forwardable = false } = content;
    const sameId = !artifact?.payload || (artifact.artifact_id ?? header.artifact_id) === header.artifact_id;
    return sameId && artifact?.subtype === header.subtype && forwardable === (header.forwardable ?? false);
  }
  switch (header.type) {
    case "artifact_update":
      if (Object.keys(content).length !== 1) return false;
      if (Array.isArray(content.patch)) return "based_on_revision" in header;
      return isObject(content.updates) || (isObject(content.artifact?.payload) && Object.keys(content.artifact).length === 1);
    case "artifact_response":
      if (content.shown != null && !(typeof content.shown === "string" && /^[0-9a-f]{64}$/.test(content.shown))) return false;
      return typeof content.ref_action === "string" && content.ref_action && isCount(content.sequence) && isObject(content.values);
    case "push": {
      const named = isId(content.sender_id) && isId(content.artifact_id) && isCount(content.revision);
      return named && content.conversation_id === conversationId && content.sender_id === (senderId ?? content.sender_id);
    }
    default:
      return true;
  }
}

/** The hash of what a person saw. `card` is `{ senderId, expiresAt, title, summary, artifact }` at that revision. */
export async function shownHash({ refArtifact, revision = 0, card }) {
  const { senderId, expiresAt, title = null, summary = null, artifact } = card ?? {};
  const whole = isId(senderId) && isCount(expiresAt) && isObject(artifact);
  need(whole, "invalid_argument", "card must hold the senderId, expiresAt and artifact that the person saw");
  return hashOf([FORMAT, "shown", senderId, refArtifact, revision, expiresAt, title, summary, artifact]);
}

/** Opens the frames of one conversation, and seals responses. A signed sealer sets `senderId`. */
export class Codec {
  #sealer;
  #sequence = 0;

  constructor(sealer, { conversationId, senderId = sealer.senderId }) {
    need(isId(conversationId), "invalid_argument", "conversationId must be an id");
    need(senderId === (sealer.senderId ?? senderId), "invalid_argument", "senderId differs from the identity's id");
    this.#sealer = sealer;
    Object.assign(this, { conversationId, senderId });
  }

  /** Takes text or bytes. `content` is the parsed plaintext; `card`, for `sealResponse`, comes with a whole card. */
  async open(text) {
    const frame = readFrame(text);
    const { header } = frame;
    const here = header.type === "push" || header.conversation_id === this.conversationId;
    need(here, "wrong_conversation", "this frame belongs to another conversation");
    need(header.type !== "group_grant", "wrong_type", "this frame is a grant; pass it to the group's accept");
    const { key, senderId } = await this.#sealer.opening(frame, this.conversationId);
    const content = parse(await decrypt(frame, key));
    const valid = agrees(header, content, this.conversationId, senderId);
    need(valid, "invalid_content", "this frame is authentic, but what it holds is not valid");
    if (!header.subtype || !("expires_at" in header)) return { header, content };
    const { title, summary, artifact } = content;
    return { header, content, card: { senderId: header.sender_id, expiresAt: header.expires_at, title, summary, artifact } };
  }

  async sealResponse({ refArtifact, revision = 0, refAction, values = {}, card }) {
    const ids = { conversation_id: this.conversationId, sender_id: this.senderId, artifact_id: refArtifact };
    need(Object.values(ids).every(isId), "invalid_argument", "senderId and refArtifact must be ids");
    need(isCount(revision), "invalid_argument", "revision must be a whole number from 0");
    need(typeof refAction === "string" && refAction, "invalid_argument", "refAction must be a non-empty string");
    need(isObject(values), "wrong_type", "values must be an object");
    const sequence = (this.#sequence = Math.max(Date.now() * 1000, this.#sequence + 1));
    const written = C({ ref_action: refAction, sequence, shown: await shownHash({ refArtifact, revision, card }), values });
    const plaintext = await join(written, " ".repeat(-written.length & 255));

    const { key, fields, sign } = await this.#sealer.sealing(this.conversationId);
    const header = { format: FORMAT, type: "artifact_response", ...ids, revision, key_id: key.id, ...fields };
    const nonce = random(12);
    const ciphertext = await subtle.encrypt(gcm(nonce, header), key.aes, plaintext);
    const frame = { ...header, encrypted_payload: base64(await join(nonce, ciphertext)) };
    if (sign) frame.signature = base64(new Uint8Array(await sign(await toSign(frame))));
    const text = canonical(frame);
    need(utf8(text).length <= MAX_FRAME_BYTES, "too_large", `the frame is over ${MAX_FRAME_BYTES} bytes`);
    return text;
  }
}

/** The sealer for a shared secret of 32 bytes. */
export async function sharedKey(rawBytes) {
  need(rawBytes?.byteLength === 32, "invalid_key", "a key is exactly 32 bytes");
  const secret = await join(rawBytes);
  return {
    sealing: async (conversationId) => ({ key: await derive(secret, conversationId) }),
    async opening({ header }, conversationId) {
      const key = await derive(secret, conversationId);
      mine(key.id === header.key_id);
      prove(!header.signer);
      return { key };
    },
  };
}

// Devices and rosters.

const littleEndian = (bytes) => BigInt(`0x${hex(bytes.slice().reverse())}`);
const ORDER_8 = {
  X25519: ["e0eb7a7c3b41b8ae1656e3faf19fc46ada098deb9c32b1fd866205165f49b800", "5f9c95bca3508c24b1d0b1559c83ef5b04445cc4581c8e86d8224eddd09f1157"],
  Ed25519: ["26e8958fc2b227b045c3f489f2ef98f0d5dfac05d3c63339b13802886d53fc05", "c7176a703d4dd84fba3c0b760d10670f2a2053fa2c39ccc64ec7fd7792ac037a"],
};

async function publicKey(curve, text, uses) {
  const raw = fromBase64(text);
  const number = BigInt.asUintN(curve === "X25519" ? 256 : 255, littleEndian(raw));
  const small = ORDER_8[curve].some((point) => littleEndian(fromHex(point)) === number);
  need(!small && number > 1n && number < 2n ** 255n - 20n, "invalid_key", "this public key is of small order or not canonical");
  return subtle.importKey("raw", raw, curve, true, uses);
}

/** WebCrypto takes a private key only in PKCS #8, and gives its public half only in a JWK. */
async function privateKey(curve, text, uses) {
  const prefix = fromHex(`302e020100300506032b65${curve === "X25519" ? "6e" : "70"}04220420`);
  const key = await subtle.importKey("pkcs8", await join(prefix, fromBase64(text)), curve, true, uses);
  const { x } = await subtle.exportKey("jwk", key);
  return [key, `${x.replaceAll("-", "+").replaceAll("_", "/")}=`];
}

async function deviceOf({ id, x25519, ed25519 }) {
  const fingerprint = await hashOf([FORMAT, "device", id, x25519, ed25519]);
  const [wrapping, verifying] = [await publicKey("X25519", x25519, []), await publicKey("Ed25519", ed25519, ["verify"])];
  return { id, x25519, ed25519, fingerprint, deviceId: fingerprint.slice(0, 32), wrapping, verifying };
}

async function exportedKeys(kind, text) {
  const intact = (condition) => need(condition, "damaged_state", "the exported data is damaged");
  const { format, sha256: checksum, state } = parse(bytesOf(text)) ?? {};
  intact(typeof format === "string");
  need(format.startsWith(`hashee-codec/${kind}/`), "foreign_state", `this is not an exported ${kind}`);
  need(format === `hashee-codec/${kind}/1`, "unknown_format", `this ${kind} was exported by a later version`);
  intact(isId(state?.id) && [state.x25519, state.ed25519].every((key) => fromBase64(key)?.length === 32));
  intact(checksum === (await hashOf(state)));
  return state;
}

/** Takes what Python's `PublicIdentity.export()` gave. */
export const loadPublicIdentity = async (text) => deviceOf(await exportedKeys("public-identity", text));

/** Takes what Python's `Identity.export()` gave. Its `public` goes in a roster. */
export async function loadIdentity(text) {
  const state = await exportedKeys("identity", text);
  const [unwrapping, x25519] = await privateKey("X25519", state.x25519, ["deriveBits"]);
  const [signing, ed25519] = await privateKey("Ed25519", state.ed25519, ["sign"]);
  const sign = (bytes) => subtle.sign("Ed25519", signing, bytes);
  return { public: await deviceOf({ id: state.id, x25519, ed25519 }), unwrapping, sign };
}

async function rosterOf(members, also) {
  const devices = !also || members.some((device) => device.deviceId === also.deviceId) ? members : [...members, also];
  const keys = devices.flatMap((device) => [device.x25519, device.ed25519]);
  need(new Set(keys).size === keys.length, "repeated_key", "a key stands in the roster twice");
  const hash = await hashOf([FORMAT, "roster", devices.map((device) => device.fingerprint).sort()]);
  return { devices: new Map(devices.map((device) => [device.deviceId, device])), hash };
}

/** Step 9. Returns the signer. */
async function verify(roster, { header, unsigned, signature }) {
  const [device, raw] = [roster.devices.get(header.signer), fromBase64(signature)];
  prove(device && raw && (header.type === "push" || header.sender_id === device.id));
  prove(await orNull(subtle.verify("Ed25519", device.verifying, raw, await toSign(unsigned))));
  return device;
}

const wrapInfo = (conversationId, senderId, keyId, epoch, device) =>
  C([FORMAT, epoch === null ? "message" : "grant", conversationId, senderId, keyId, epoch, device.x25519]).buffer;

/** Step 11. */
async function unwrap(suite, me, header, conversationId, senderId) {
  const wrap = fromBase64(header.wraps[me.public.deviceId]);
  prove(wrap?.length === 80);
  const info = wrapInfo(conversationId, senderId, header.key_id, header.epoch ?? null, me.public);
  const recipientKey = { privateKey: me.unwrapping, publicKey: me.public.wrapping };
  const secret = await orNull(suite.open({ recipientKey, enc: wrap.slice(0, 32).buffer, info }, wrap.slice(32).buffer));
  const key = secret && (await derive(secret, conversationId));
  prove(key?.id === header.key_id);
  return key;
}

/** The signed sealer with a fresh key for each frame. `me` counts as one of the `members`. */
export async function recipients(suite, me, members) {
  const roster = await rosterOf(members, me.public);
  return {
    senderId: me.public.id,
    async sealing(conversationId) {
      const secret = random(32);
      const key = await derive(secret, conversationId);
      const wraps = {};
      for (const device of roster.devices.values()) {
        const info = wrapInfo(conversationId, me.public.id, key.id, null, device);
        const { enc, ct } = await suite.seal({ recipientPublicKey: device.wrapping, info }, secret.buffer);
        wraps[device.deviceId] = base64(await join(enc, ct));
      }
      return { key, fields: { signer: me.public.deviceId, wraps }, sign: me.sign };
    },
    async opening(frame, conversationId) {
      const senderId = (await verify(roster, frame)).id;
      mine(!("epoch" in frame.header) && frame.header.wraps?.[me.public.deviceId]);
      return { key: await unwrap(suite, me, frame.header, conversationId, senderId), senderId };
    },
  };
}

/** The Unix milliseconds in a ULID, or 0 for any other id. */
function timeOf(id) {
  if (!/^[0-7][0-9A-HJKMNP-TV-Z]{25}$/.test(id)) return 0;
  return [...id.slice(0, 10)].reduce((time, letter) => 32 * time + "0123456789ABCDEFGHJKMNPQRSTVWXYZ".indexOf(letter), 0);
}

/** Whether a grant that has just arrived is newer than one that is held. */
function supersedes(grant, held, now = Date.now()) {
  if (grant.number >= held.number) return grant.number > held.number || grant.key.id > held.key.id;
  if (held.time && grant.time > held.time) return true;
  return (!held.time || held.time > now + CLOCK_TOLERANCE_MS) && Math.abs(grant.time - now) <= CLOCK_TOLERANCE_MS;
}

/** A group member's sealer; it accepts grants and makes none. `admin` is a public identity or a member's id. */
export async function group(suite, me, members, { admin, conversationId }) {
  let roster = await rosterOf(members, me.public);
  const epochs = []; // the newest last
  const withKey = (id) => epochs.find((epoch) => epoch.key.id === id);
  const isAdmin = (device) => device && (device.id === admin || device.deviceId === admin.deviceId);
  const here = (id) => need(id === conversationId, "wrong_conversation", "this group serves another conversation");
  return {
    senderId: me.public.id,
    setMembers: async (changed) => void (roster = await rosterOf(changed)),
    /** Returns whether the frame gave this device a key that it did not have. */
    async accept(text) {
      const frame = readFrame(text);
      const { header } = frame;
      need(header.type === "group_grant", "wrong_type", "this frame is not a grant");
      wellFormed(header.epoch && header.wraps, 'a grant has "wraps" and an "epoch" above 0');
      here(header.conversation_id);
      need(isAdmin(await verify(roster, frame)), "not_admin", "this grant is not signed by the admin");
      if (!header.wraps[me.public.deviceId]) return false;
      const key = await unwrap(suite, me, header, conversationId, header.sender_id);
      const hash = await decrypt(frame, key);
      prove(hash.length === 32);
      if (withKey(key.id)) return false;
      const epoch = { number: header.epoch, key, hash: hex(hash), grantedBy: header.signer, time: timeOf(header.artifact_id) };
      epochs.splice(epochs.findLastIndex((held) => supersedes(epoch, held)) + 1, 0, epoch);
      return true;
    },
    async sealing(id) {
      here(id);
      need(epochs.length, "no_epoch", "this group has no key yet");
      const newest = epochs.findLast((epoch) => isAdmin(roster.devices.get(epoch.grantedBy)));
      need(newest?.hash === roster.hash, "roster_mismatch", "the newest key was not granted for this roster by its admin");
      return { key: newest.key, fields: { signer: me.public.deviceId, epoch: newest.number }, sign: me.sign };
    },
    async opening(frame, id) {
      here(id);
      const senderId = (await verify(roster, frame)).id;
      const epoch = withKey(frame.header.key_id);
      mine(epoch && epoch.number === frame.header.epoch);
      return { key: epoch.key, senderId };
    },
  };
}
