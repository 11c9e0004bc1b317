"""Several people decide under ids that are used again, by a sender that is restored from old exports."""

from hypothesis import settings
from hypothesis import strategies as st
from hypothesis.stateful import RuleBasedStateMachine, initialize, invariant, precondition, rule
from lifecycle.scene import Scene, app, approval, pay

import hashee_codec as hc

PICK, AMOUNT, CARD = st.integers(0, 99), st.integers(0, 2), st.sampled_from("ab")
KINDS = {"first": approval, "once": pay, "many": lambda amount: app(amount=amount)}


class Decisions(RuleBasedStateMachine):
    """`self.cards` is what the present Outbox knows. It is saved and put back with each export."""

    @initialize(policy=st.sampled_from(list(KINDS)))
    def start(self, policy):
        self.policy, self.now = policy, 1_800_000_000.0
        self.scene = Scene(lambda: self.now)
        self.outbox, self.cards, self.backups, self.answers = self.scene.outbox, {}, [], []
        self.send("a", 0, None, None)

    @rule(
        card=CARD,
        amount=AMOUNT,
        title=st.sampled_from([None, "T"]),
        who=st.sampled_from([None, ("ada", "agent")]),
    )
    def send(self, card, amount, title, who):
        if card not in self.cards:
            self.outbox.send(KINDS[self.policy](amount), artifact_id=card, title=title, responders=who)
            self.cards[card] = {"states": (self.state(self.outbox, card),), "who": who, "counted": ()}

    @staticmethod
    def state(party, card):
        return party.card(card)._replace(shown=None)

    @rule(card=CARD, amount=AMOUNT)
    def update(self, card, amount):
        if card in self.cards and (frame := self.outbox.update(card, KINDS[self.policy](amount))):
            states = self.cards[card]["states"][: frame.revision]
            self.cards[card] = {**self.cards[card], "states": (*states, self.state(self.outbox, card))}

    @rule(
        card=CARD,
        person=st.sampled_from(["ada", "bo", "agent"]),
        action=st.sampled_from(["yes", "no"]),
        now=st.booleans(),
    )
    def someone_looks_and_answers(self, card, person, action, now):
        if card in self.cards:
            inbox = hc.Inbox(self.scene.codec(person))
            inbox.receive(self.outbox.resend(card).data)
            self.answers.append((person, action, self.state(inbox, card), inbox.respond(card, action).data))
            if now:
                self.any_answer_arrives(0)

    @precondition(lambda self: self.answers)
    @rule(number=PICK)
    def any_answer_arrives(self, number):
        answer = person, _, saw, data = self.answers[-1 - number % len(self.answers)]
        model = self.cards.get(saw.artifact_id, {"states": (), "who": None, "counted": ()})
        allowed = person != "agent" if model["who"] is None else person in model["who"]
        earlier = model["counted"]
        fresh = {
            "first": not earlier,
            "once": all((it[0], it[2].revision) != (person, saw.revision) for it in earlier),
            "many": answer not in earlier,
        }[self.policy]
        counts = allowed and fresh and saw in model["states"][0 if self.policy == "many" else -1 :]
        try:
            self.outbox.receive(data)
        except hc.LifecycleError:
            assert not counts
        else:
            assert counts
            self.cards[saw.artifact_id] = {**model, "counted": (*earlier, answer)}

    @rule()
    def back_up(self):
        self.backups.append((self.outbox.export(), dict(self.cards)))

    @precondition(lambda self: self.backups)
    @rule(number=PICK)
    def restore_any_backup(self, number):
        state, cards = self.backups[number % len(self.backups)]
        self.outbox, self.cards = hc.Outbox.restore(self.scene.agent, state), dict(cards)

    @rule(seconds=st.sampled_from([0, 1]))
    def start_afresh(self, seconds):
        self.outbox, self.cards, self.now = hc.Outbox(self.scene.agent), {}, self.now + seconds

    @invariant()
    def the_answers_that_counted_are_kept(self):
        for card, model in self.cards.items():
            kept = [(answer.sender_id, answer.ref_action) for answer in self.outbox.answers(card)]
            assert kept == [answer[:2] for answer in model["counted"] if self.policy != "many"]


TestDecisions = Decisions.TestCase
TestDecisions.settings = settings(max_examples=120, stateful_step_count=40)
