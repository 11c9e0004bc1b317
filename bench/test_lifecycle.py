"""Outbox, Inbox and Ledger."""

import itertools
import pickle
import tracemalloc
import uuid
from functools import partial

import cards
import peers
import pytest
from test_other_calls import beside_table, key, sixteen

import hashee_codec as hc

ENDLESS = hc.Limits(max_live=10**9, max_updates=10**9)
endless = hc.Codec(key, conversation_id=peers.CONVERSATION, sender_id=peers.SENDER, limits=ENDLESS)
CARDS = {"one field of 16 blocks": (sixteen, 100), "a status beside a 60 KB table": (beside_table, 2)}


def states(build):
    """Makes batches of cards that each differ from the last, and share no object with it."""
    frozen = itertools.cycle([pickle.dumps(build(progress)) for progress in (1, 2)])
    return lambda count: [pickle.loads(next(frozen)) for _ in range(count)]


@pytest.mark.parametrize("case", CARDS)
def test_update(contest, case):
    build, count = CARDS[case]
    ours, stack = hc.Outbox(endless), peers.StackOutbox(build(0))
    ours.send(build(0), artifact_id="card")
    assert ours.update("card", build(50)) and stack.update("card", build(50))
    contenders = {
        "ours": lambda card: ours.update("card", card),
        "stack": lambda card: stack.update("card", card),
    }
    contest(
        "Outbox.update", case, contenders, fresh={name: states(build) for name in contenders}, count=count
    )


def form(progress):
    return cards.blocks(
        "form",
        cards.status(progress),
        {"tag": "input", "key": "name", "label": "Name", "required": True},
        {"tag": "action", "key": "submit", "label": "Submit"},
    )


def game(score):
    return cards.app("2048", board=[[2, 0, 4, 16] for _ in range(4)], score=score)


class Chat:
    """An Outbox and a reader's Inbox that hold one card, named "card". Each `new_` method makes a batch."""

    def __init__(self, build):
        self.outbox, self.inbox = (
            kind(hc.Codec(key, conversation_id=peers.CONVERSATION, sender_id=sender, limits=ENDLESS))
            for kind, sender in [(hc.Outbox, peers.SENDER), (hc.Inbox, "person")]
        )
        self.inbox.receive(self.outbox.send(build(0), artifact_id="card").data)
        self.build, self.new_states = build, states(build)

    def new_cards(self, count):
        return [self.outbox.send(card).data for card in self.new_states(count)]

    def new_updates(self, count):
        return [self.outbox.update("card", card).data for card in self.new_states(count)]

    def new_ids(self, count):
        frames = [self.outbox.send(card) for card in self.new_states(count)]
        for frame in frames:
            self.inbox.receive(frame.data)
        return [frame.artifact_id for frame in frames]

    def new_answers(self, count):
        return [self.respond(card).data for card in self.new_ids(count)]

    def new_held_states(self, count):
        ids = self.new_ids(count)
        for card in ids:
            self.outbox.stage(card, self.build(3), interval=3600)
        return ids

    def respond(self, card):
        return self.inbox.respond(card, "submit", {"name": "Ada"})


# Each gives the call to time, and what makes its arguments.
CALLS = {
    "Outbox.send": lambda chat: (chat.outbox.send, chat.new_states),
    "Outbox.update, with no peer": lambda chat: (partial(chat.outbox.update, "card"), chat.new_states),
    "Outbox.stage, sent": lambda chat: (partial(chat.outbox.stage, "card", interval=0), chat.new_states),
    "Outbox.stage, held": lambda chat: (partial(chat.outbox.stage, "card", interval=3600), chat.new_states),
    "Outbox.flush": lambda chat: (lambda _: chat.outbox.flush(final=True), chat.new_held_states),
    "Outbox.expire": lambda chat: (chat.outbox.expire, chat.new_ids),
    "Outbox.rollover": lambda chat: (chat.outbox.rollover, chat.new_ids),
    "Outbox.receive of a card's first answer": lambda chat: (chat.outbox.receive, chat.new_answers),
    "Inbox.receive of a card": lambda chat: (chat.inbox.receive, chat.new_cards),
    "Inbox.receive of an update": lambda chat: (chat.inbox.receive, chat.new_updates),
    "Inbox.respond to a new card": lambda chat: (chat.respond, chat.new_ids),
}
SMALL_CARDS = {"a short form": form, "a game's board": game}


@pytest.mark.parametrize("case", SMALL_CARDS)
@pytest.mark.parametrize("call", CALLS)
def test_a_call_on_a_small_card(race, call, case):
    function, fresh = CALLS[call](Chat(SMALL_CARDS[case]))
    race(call, case, "ours", function, fresh=fresh, count=50)


@pytest.mark.parametrize("case", CARDS)
@pytest.mark.parametrize("call", ["Outbox.send", "Inbox.receive of an update"])
def test_a_call_on_a_large_card(race, call, case):
    build, count = CARDS[case]
    function, fresh = CALLS[call](Chat(build))
    name = (call == "Outbox.send" and case.partition(" of ")[2]) or case
    race(call, name, "ours", function, fresh=fresh, count=count)


def filled_ledger(total, each, **options):
    """A Ledger with `each` live cards a conversation, and for each card its sender's Codec and its id."""
    ledger, held = hc.Ledger(**options), []
    for _ in range(total // each):
        sender = hc.Codec(key, conversation_id=str(uuid.uuid4()), sender_id=peers.SENDER)
        for _ in range(each):
            frame = sender.seal_artifact({"subtype": "reply", "payload": {}})
            held.append((sender, frame.artifact_id, frame.data))
    tracemalloc.start()
    for _, _, data in held:
        ledger.admit(hc.inspect(data), sender_id=peers.SENDER)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return ledger, held, size / total


@pytest.mark.parametrize("total", [100, 100_000])
def test_admit(race, total):
    ledger, held, _ = filled_ledger(total, 100, limits=ENDLESS)
    turns = ((held[turn * 7919 % total], turn + 1) for turn in itertools.count())  # all over the table

    def headers(count):
        return [
            hc.inspect(sender.seal_update(ref_artifact=card, revision=revision, updates={}).data)
            for (sender, card, _), revision in itertools.islice(turns, count)
        ]

    def admit(header):
        ledger.admit(header, sender_id=peers.SENDER)

    race("Ledger.admit", f"an update, {total:,} live cards", "ours", admit, fresh=headers, count=200)

    def new_cards(count):
        sender = hc.Codec(key, conversation_id=str(uuid.uuid4()), sender_id=peers.SENDER)
        return [hc.inspect(sender.seal_artifact(game(0)).data) for _ in range(count)]

    race("Ledger.admit", f"a new card, beside {total:,}", "ours", admit, fresh=new_cards, count=100)


@pytest.mark.parametrize("each", [100, 1])
def test_ledger_memory(figure, each):
    figure(
        f"Ledger, 100,000 new cards, {each} a conversation",
        filled_ledger(100_000, each)[2],
        "B a card",
    )
