"""What an Outbox keeps in order to judge the answers to one card, and the answers that it has accepted."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from hashee_codec._artifact.card import Checked
from hashee_codec._errors import JSONSyntaxError, invalid
from hashee_codec._json.reader import parse_text, same
from hashee_codec._json.writer import canonical
from hashee_codec._lifecycle.card import Answer
from hashee_codec._lifecycle.questions import default_policy, question_of
from hashee_codec._lifecycle.replays import Replays
from hashee_codec._limits import Limits
from hashee_codec._sealing.frame import sha256
from hashee_codec._sealing.header import id_argument, is_id
from hashee_codec._sealing.message import Message, action_argument
from hashee_codec._sealing.stored import COUNT, State, damaged, member

_POLICIES = (None, "first", "once", "many")
_DUMPED_AS_THEY_ARE = ("policy", "past", "hashes", "answers", "decided", "deadline", "carried")
_NONE = type(None)
_KEPT_CHARS = 250_000
_ANSWER = dict.fromkeys(["nonce", "sender_id", "artifact_id", "first_id", "ref_action", "values"], str) | {
    "revision": int
}


class Responses:
    def __init__(
        self, policy: str | None, responders: frozenset[str] | None, actions: frozenset[str] | None
    ) -> None:
        self.policy = policy
        """None follows the kind of card, which an update may change."""
        self.responders, self.actions = responders, actions
        self.past: list[State] = []
        """The earlier revisions that can still be answered, as runs that ask the same question."""
        self.hashes: dict[str, str] = {}
        """The hash of what each of those revisions showed."""
        self.senders: dict[str, Replays] = {}
        self.answers: list[State] = []
        self.decided = False
        self.deadline: float | None = None
        self.carried: str | None = None
        """The card that this one took over from, if it began by showing the same."""

    def keep(self, answer: State) -> None:
        """Keeps an accepted answer, and as many of its sender's earlier ones as fit beside it."""
        sender_id = answer["sender_id"]
        if sender_id in self.senders:
            kept, room = [], _KEPT_CHARS - _size(answer)
            for earlier in reversed(self.answers):
                mine = earlier["sender_id"] == sender_id
                if mine:
                    room -= _size(earlier)
                if room >= 0 or not mine:
                    kept.append(earlier)
            self.answers = kept[::-1]
        self.answers.append(answer)

    def keep_answerable(self, revision: int, artifact: dict[str, Any], shown: str) -> None:
        """Notes what `revision` asked, now that a later one follows it."""
        question, decision = question_of(artifact), default_policy(artifact) == "first"
        self.hashes[str(revision)] = shown
        run = self.past[-1] if self.past else None
        if (
            run
            and run["last"] == revision - 1
            and run["decision"] == decision
            and same(run["question"], question)
        ):
            run["last"] = revision
        else:
            self.past.append(
                {"first": revision, "last": revision, "question": question, "decision": decision}
            )

    def start_timer(self, old: dict[str, Any] | None, new: dict[str, Any], now: float) -> None:
        """A timeout runs from the frame that first named it. Other updates do not put it off."""
        timeout = timeout_of(new)
        if timeout is None:
            self.deadline = None
        elif (
            old is None
            or timeout_of(old) != timeout
            or old["payload"].get("call_id") != new["payload"].get("call_id")
        ):
            self.deadline = now + timeout

    def successor(self, carried: str | None, revision: int) -> Responses:
        """For the card that goes on. If it shows what `carried` did at `revision`, those answers stand."""
        responses = Responses(self.policy, self.responders, self.actions)
        responses.decided, responses.deadline, responses.carried = self.decided, self.deadline, carried
        if self.decided:
            responses.answers = self.answers[-1:]
        elif carried:
            last = {"artifact_id": carried, "revision": revision}.items()
            responses.answers = [it for it in self.answers if not revision or last <= it.items()]
        for sender_id, replays in self.senders.items():
            if carried and replays.has_answered(revision):
                responses.senders[sender_id] = Replays()
                responses.senders[sender_id].dropped["0"] = [0, 0]
        return responses

    def dump(self) -> State:
        state = {name: getattr(self, name) for name in _DUMPED_AS_THEY_ARE}
        state["senders"] = {sender_id: replays.dump() for sender_id, replays in self.senders.items()}
        state["responders"] = None if self.responders is None else sorted(self.responders)
        state["actions"] = None if self.actions is None else sorted(self.actions)
        return state

    @staticmethod
    def load(state: State, load_card: Callable[[dict[str, Any]], Checked]) -> Responses:
        policy = member(state, "policy", (str, _NONE))
        responders, actions = (member(state, name, (list, _NONE)) for name in ("responders", "actions"))
        hashes = member(state, "hashes", dict)
        texts = [*(actions or ()), *hashes.values()]
        if policy not in _POLICIES or not all(map(is_id, responders or ())) or set(map(type, texts)) - {str}:
            raise damaged("a card's rule for answers is not valid")
        responses = Responses(
            policy, *(None if it is None else frozenset(it) for it in (responders, actions))
        )
        for run in member(state, "past", list):
            question = member(run, "question", (dict, _NONE))
            loaded = {name: member(run, name, COUNT) for name in ("first", "last")}
            loaded["question"] = None if question is None else question_of(load_card(question).artifact)
            responses.past.append({**loaded, "decision": member(run, "decision", bool)})
        responses.senders = {
            name: Replays.load(each) for name, each in member(state, "senders", dict).items()
        }
        responses.answers = [load_answer(answer) for answer in member(state, "answers", list)]
        responses.hashes, responses.decided = hashes, member(state, "decided", bool)
        responses.deadline = member(state, "deadline", (int, float, _NONE))
        responses.carried = member(state, "carried", (str, _NONE))
        return responses


def responses_argument(policy: Any, responders: Any, actions: Any, limits: Limits) -> Responses:
    if policy is None and responders is None and actions is None:
        return Responses(None, None, None)
    if not isinstance(policy, (str, _NONE)) or policy not in _POLICIES:
        raise invalid("invalid_argument", "", 'responses must be "first", "once" or "many"')
    for name, given in (("responders", responders), ("actions", actions)):
        if given is not None and type(given) not in (list, tuple, set, frozenset):
            raise invalid("invalid_argument", "", f"{name} must be a list or a set of strings")
    if responders is not None:
        responders = frozenset([id_argument("each of responders", name) for name in responders])
    if actions is not None:
        actions = frozenset([action_argument(action, limits) for action in actions])
    return Responses(_POLICIES[_POLICIES.index(policy)], responders, actions)


def timeout_of(artifact: dict[str, Any]) -> float | None:
    """The seconds for which an approval or a tool call can be answered, if it says."""
    payload = artifact.get("payload")
    if type(payload) is not dict or artifact.get("subtype") not in ("approval", "tool_call"):
        return None
    timeout: Any = payload.get("timeout_ms")
    return timeout / 1000 if type(timeout) in (int, float) else None


def answer_state(message: Message, first_id: str) -> State:
    """An accepted answer as it is kept. Its values are text, which is small and which no caller can edit."""
    header = message.header
    return {
        "nonce": header.nonce.hex(),
        "sender_id": header.sender_id,
        "artifact_id": header.artifact_id,
        "first_id": first_id,
        "revision": header.revision,
        "ref_action": message.ref_action,
        "values": canonical(message.values).decode(),
    }


def _size(answer: State) -> int:
    return len(answer["ref_action"]) + len(answer["values"])


def load_answer(state: Any) -> State:
    if type(state) is not dict or len(state) != len(_ANSWER):
        raise damaged("a record of an answer is not valid")
    for name, kind in _ANSWER.items():
        if type(state.get(name)) is not kind:
            raise damaged("a record of an answer is not valid")
    return state


def answer_of(state: State, conversation_id: str, redelivered: bool = False) -> Answer:
    ids = conversation_id, state["sender_id"], state["artifact_id"]
    try:
        values = parse_text(state["values"], "the state")
    except JSONSyntaxError:
        values = None
    if type(values) is not dict:
        raise damaged("an answer's values are not valid")
    answer_id = sha256(canonical([*ids, state["nonce"]]))[:16].hex()
    return Answer(
        answer_id, *ids, state["first_id"], state["revision"], state["ref_action"], values, redelivered
    )
