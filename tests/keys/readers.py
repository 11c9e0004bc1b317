"""The package and the JavaScript module behind the same calls, so that one test can cover both."""

import json
from pathlib import Path

import hashee_codec as hc

MODULE = Path(hc.__file__).parent / "playground" / "static" / "frames.js"
SOME_CARD = {"senderId": "alice", "expiresAt": 1, "artifact": {"subtype": "approval", "payload": {}}}


class Python:
    def __init__(self, reader):
        conversation_id = reader["conversation_id"]
        if "key" in reader:
            self.sealer = hc.Key(bytes.fromhex(reader["key"]))
        else:
            me, members = hc.Identity.load(reader["identity"]), map(hc.PublicIdentity.load, reader["members"])
            admin = reader.get("admin")
            if admin is None:
                self.sealer = hc.Recipients(me, members)
            else:
                admin = admin["id"] if isinstance(admin, dict) else hc.PublicIdentity.load(admin)
                self.sealer = hc.Group(me, members, admin=admin)
        self.codec = hc.Codec(self.sealer, conversation_id=conversation_id, sender_id=reader.get("sender_id"))

    def open(self, data):
        """The plaintext, less a response's sequence, which a Message does not show."""
        message = self.codec.open(data)
        if message.type == "push":
            names = ["artifact_id", "conversation_id", "preview", "revision", "sender_id"]
        elif message.artifact is not None:
            names = ["artifact", "forwardable", "preview", "summary", "title"]
        else:
            names = ["ref_action", "shown", "values"]
        found = {name: getattr(message, name) for name in names if getattr(message, name) is not None}
        return found or message.change or {}

    def respond(self, artifact_id="a1", values=None, revision=0):
        return self.codec.seal_response(
            ref_artifact=artifact_id, revision=revision, ref_action="approve", values=values
        ).data

    def shown(self, data):
        return self.codec.open(data).shown

    def accept(self, data):
        return self.sealer.accept(data)

    def set_members(self, members):
        self.sealer.set_members(members)


class Node:
    """A running js/driver.js."""

    def __init__(self, process):
        self.process = process

    def call(self, *request):
        print(json.dumps(request, default=bytes.decode), file=self.process.stdin, flush=True)
        answer = json.loads(self.process.stdout.readline())
        if "result" not in answer:
            raise hc.CodecError(answer["code"], answer["message"])
        return answer["result"]


class JavaScript:
    def __init__(self, node, reader):
        self.node, self.party = node, node.call("party", reader)

    def open(self, data):
        content = self.node.call("open", self.party, data)["content"]
        content.pop("sequence", None)
        return content

    def respond(self, artifact_id="a1", values=None, revision=0, card=None):
        response = {"refArtifact": artifact_id, "revision": revision, "refAction": "approve"}
        response |= {"values": values or {}, "card": card or SOME_CARD}
        return self.node.call("sealResponse", self.party, response).encode()

    def card(self, data):
        return self.node.call("open", self.party, data).get("card")

    def shown(self, data):
        opened = self.node.call("open", self.party, data)
        about = {"refArtifact": opened["header"]["artifact_id"], "revision": opened["header"]["revision"]}
        return opened.get("card") and self.node.call("shownHash", {**about, "card": opened["card"]})

    def accept(self, data):
        return self.node.call("accept", self.party, data)

    def set_members(self, members):
        self.node.call("setMembers", self.party, [device.export() for device in members])
