"""A sender, a Ledger and three readers over links that drop, repeat and reorder, with restarts."""

from dataclasses import dataclass, field

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from lifecycle.scene import DictStore, Scene, app, pay

import hashee_codec as hc

MAX_UPDATES, MAX_LIVE = 5, 3
PICK = st.integers(0, 99)
READER = st.integers(0, 2)
FATE = st.sampled_from(["arrives", "arrives", "arrives", "in flight", "unknown", "lost"])
EDIT = st.sampled_from(["row", "row", "cell", "field", "unset", "reverse", "none"])
OUT_OF_STEP = {"duplicate", "stale_revision", "gap", "unknown_artifact", "ended", "too_many_live"}


@dataclass
class Model:
    """What the author knows of a card."""

    mine: dict
    """The caller's own dict, edited in place."""
    once: bool
    newest: bytes
    """The last state that the Outbox took."""
    expires_at: int
    successor: str | None = None
    """The card that took over while this one was live."""
    heir: str | None = None
    """The first card that took over, even after this one's last update."""
    sent: list = field(default_factory=list)
    """The state at each revision; None for the expiry."""


def edit(artifact, how, number):
    holder = (
        artifact["payload"] if "payload" in artifact else next(b for b in artifact["blocks"] if "rows" in b)
    )
    if how == "row":
        holder["rows"].insert(number % 3, [number % 2])
    elif how == "cell":
        holder["rows"][number % 3][0] = [0, False, 1, True, None][number % 5]
    elif how == "field":
        holder.setdefault("note", {})[str(number % 2)] = number
    elif how == "unset":
        holder.pop("note", None)
    elif how == "reverse":
        artifact.get("blocks", holder["rows"]).reverse()


class Link(RuleBasedStateMachine):
    @initialize(compact=st.booleans(), blocks=st.booleans(), stored=st.booleans())
    def start(self, compact, blocks, stored):
        self.now = 1_800_000_000.0
        limits = {"max_updates": MAX_UPDATES, "max_live": MAX_LIVE}
        self.scene = Scene(lambda: self.now, compact=compact, store=DictStore() if stored else None, **limits)
        self.compact, self.outbox = compact, self.scene.outbox
        self.readers = [hc.Inbox(self.scene.codec(f"reader {n}")) for n in range(3)]
        self.cards, self.frames, self.answers = {}, [], []
        self.taken, self.counted, self.reached = set(), set(), {}
        self.send(blocks, 1000, "arrives")

    def pick(self, number):
        """One of the latest cards, since the older ones have mostly ended."""
        card = list(self.cards)[-1 - number % min(len(self.cards), 3)]
        return card, self.cards[card]

    def gone(self, model):
        return model.expires_at <= self.now

    def left(self, model):
        return 0 if self.gone(model) or model.sent[-1] is None else MAX_UPDATES + 1 - len(model.sent)

    def attempt(self, party, call, *codes):
        """The result of `call`, or else its error's code, which is one of `codes`."""
        before = party.export()
        try:
            return call()
        except hc.LifecycleError as error:
            assert error.code in codes
            assert party.export() == before
            return error.code

    def emit(self, frame, fate):
        if not isinstance(frame, hc.Frame):
            return
        model = self.cards[frame.artifact_id]
        if frame.revision == len(model.sent):
            model.sent.append(None if frame.type == "artifact_expire" else model.newest)
        assert frame.revision == len(model.sent) - 1
        self.frames.append(frame)
        if fate in ("arrives", "unknown"):
            self.admit(frame)
            for reader in range(3 if fate == "arrives" else 1):
                self.read(reader, frame)
        if fate == "arrives":
            self.outbox.delivered(frame)
        if fate in ("unknown", "lost"):
            self.outbox.failed(frame)

    def admit(self, frame):
        if self.attempt(self.scene.ledger, lambda: self.scene.admit(frame), *OUT_OF_STEP) is None:
            self.took("ledger", frame)
            return True

    def read(self, reader, frame):
        inbox = self.readers[reader]
        shown = self.attempt(inbox, lambda: inbox.receive(frame.data), *OUT_OF_STEP)
        if not isinstance(shown, str):
            assert (shown and hc.dumps(shown)) == self.cards[frame.artifact_id].sent[frame.revision]
            self.took(reader, frame)
            if shown:
                edit(shown, "row", 0)
            return True

    def took(self, party, frame):
        assert (party, frame.data) not in self.taken
        assert frame.revision >= self.reached.get((party, frame.artifact_id), 0)
        self.taken.add((party, frame.data))
        self.reached[party, frame.artifact_id] = frame.revision

    def began(self, frame, mine, once, newest):
        self.cards[frame.artifact_id] = Model(mine, once, newest, hc.inspect(frame.data).expires_at)

    @rule(blocks=st.booleans(), ttl=st.sampled_from([20, 1000]), fate=FATE)
    def send(self, blocks, ttl, fate):
        rows = [[n] for n in range(40)]
        mine = pay(1) if blocks else app(rows=rows)
        mine.get("blocks", []).append({"tag": "table", "key": "t", "columns": ["n"], "rows": rows})
        full = sum(self.left(model) > 0 for model in self.cards.values()) == MAX_LIVE
        frame = self.attempt(self.outbox, lambda: self.outbox.send(mine, title="T", ttl=ttl), "too_many_live")
        assert (frame == "too_many_live") == full
        if not full:
            self.began(frame, mine, blocks, hc.dumps(mine))
            self.emit(frame, fate)

    @rule(number=PICK, how=EDIT, call=st.sampled_from(["update", "update", "final", "stage"]), fate=FATE)
    def change(self, number, how, call, fate):
        card, model = self.pick(number)
        edit(model.mine, how, number)
        left, wanted = self.left(model), hc.dumps(model.mine)
        method = self.outbox.stage if call == "stage" else self.outbox.update
        options = {"final": True} if call == "final" else {}
        codes = (
            ["ended", "unknown_artifact"] if not left else ["last_update"] * (left == 1 and call == "update")
        )
        frame = self.attempt(self.outbox, lambda: method(card, model.mine, **options), *codes)
        if not isinstance(frame, str):
            model.newest = wanted
            self.emit(frame, fate)
            assert call == "stage" or model.sent[-1] == wanted

    @rule(number=PICK, how=EDIT)
    def edit_without_sending(self, number, how):
        edit(self.pick(number)[1].mine, how, number)

    @rule(final=st.booleans(), fate=FATE)
    def flush(self, final, fate):
        due = self.outbox.next_flush() == 0
        frame = self.outbox.flush(final=final)
        assert frame is None or due or final
        self.emit(frame, fate)

    @rule(number=PICK, call=st.sampled_from(["resend", "resend", "expire"]), fate=FATE)
    def resend_or_expire(self, number, call, fate):
        card, model = self.pick(number)
        codes = [] if self.left(model) else ["ended", "unknown_artifact"]
        self.emit(self.attempt(self.outbox, lambda: getattr(self.outbox, call)(card), *codes), fate)

    @rule(number=PICK, fate=FATE)
    def roll_over(self, number, fate):
        card, model = self.pick(number)
        codes = [] if self.left(model) else ["ended", "unknown_artifact", "too_many_live"]
        frames = self.attempt(self.outbox, lambda: self.outbox.rollover(card), *codes)
        if not isinstance(frames, str):
            self.began(frames[-1], model.mine, model.once, model.newest)
            if len(frames) == 2:
                model.successor = frames[-1].artifact_id
                if model.newest == model.sent[-1]:
                    last = (card, len(model.sent) - 1)
                    answered = [mark[0] for mark in self.counted if type(mark) is tuple and mark[1:] == last]
                    self.counted.update((reader, model.successor, 0) for reader in answered)
            model.heir = model.heir or frames[-1].artifact_id
            for frame in frames:
                self.emit(frame, fate)

    @rule(number=PICK, reader=READER)
    def any_frame_arrives(self, number, reader):
        frame = self.frames[-1 - number % len(self.frames)]
        self.admit(frame)
        self.read(reader, frame)

    @rule(reader=READER, number=PICK, now=st.booleans())
    def answer(self, reader, number, now):
        if live := self.readers[reader].live_ids():
            card = self.readers[reader].card(live[number % len(live)])
            frame = self.readers[reader].respond(card.artifact_id, "yes", revision=card.revision)
            self.answers.append((reader, frame))
            if now:
                self.any_answer_arrives(0)

    @precondition(lambda self: self.answers)
    @rule(number=PICK)
    def any_answer_arrives(self, number):
        reader, frame = self.answers[-1 - number % len(self.answers)]
        card, revision = frame.artifact_id, frame.revision
        model = goes_on = answered = self.cards[card]
        while answered.successor and goes_on.heir:
            goes_on = self.cards[goes_on.heir]
        if model.once and model.successor and revision == len(model.sent) - 2:
            if self.cards[model.successor].sent[0] == model.sent[revision]:
                card, revision, model = model.successor, 0, self.cards[model.successor]
        mark = (reader, card, revision) if model.once else frame.data
        current = revision == len(model.sent) - 1 and model.newest == model.sent[-1]
        live = self.left(goes_on) > 0 and not self.gone(answered)
        counts = live and mark not in self.counted and (current or not model.once)
        codes = ["duplicate", "already_answered", "stale_response", "ended", "unknown_artifact"]
        result = self.attempt(self.outbox, lambda: self.outbox.receive(frame.data), *codes)
        assert isinstance(result, hc.Message) == counts
        if counts:
            self.counted.add(mark)

    @rule(who=st.sampled_from(["sender", "ledger", 0, 1, 2]))
    def restart(self, who):
        scene = self.scene
        if scene.store is not None and who == "sender":
            self.outbox = hc.Outbox(scene.codec("agent"), compact=self.compact, store=scene.store)
        elif scene.store is not None and who == "ledger":
            scene.ledger = hc.Ledger(clock=scene.clock, limits=scene.limits, store=scene.store)
        elif who == "sender":
            self.outbox = hc.Outbox.restore(scene.codec("agent"), self.outbox.export(), compact=self.compact)
        elif who == "ledger":
            scene.ledger = hc.Ledger.restore(scene.ledger.export(), clock=scene.clock, limits=scene.limits)
        else:
            self.readers[who] = hc.Inbox.restore(scene.codec(f"reader {who}"), self.readers[who].export())

    @rule(seconds=st.sampled_from([0.1, 1, 15]))
    def time_passes(self, seconds):
        self.now += seconds

    @invariant()
    def everyone_holds_a_state_that_was_sent(self):
        assert set(self.outbox.live_ids()) == {card for card, model in self.cards.items() if self.left(model)}
        for party in [self.outbox, *self.readers]:
            for card in party.live_ids():
                shown = party.card(card)
                assert (hc.dumps(shown.artifact), shown.title) == (self.cards[card].sent[shown.revision], "T")

    def teardown(self):
        """Once the links work, one resend of each card brings everyone to its newest state."""
        if not hasattr(self, "cards"):
            return
        while frame := self.outbox.flush(final=True):
            self.emit(frame, "in flight")
        for card, model in sorted(self.cards.items(), key=lambda item: self.left(item[1])):
            if not self.gone(model):
                assert model.sent[-1] in (None, model.newest)
                assert self.outbox.updates_left(card) == self.left(model)
                frame = self.outbox.resend(card)
                assert self.admit(frame)
                assert all(self.read(reader, frame) for reader in range(3))
        for inbox in self.readers:
            assert set(inbox.live_ids()) == set(self.outbox.live_ids())


TestLink = Link.TestCase
TestLink.settings = settings(max_examples=80, stateful_step_count=50)
