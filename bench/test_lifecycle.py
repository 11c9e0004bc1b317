"""Outbox, Inbox and Ledger."""

import itertools
import pickle
import tracemalloc
import uuid

import peers
import pytest
from test_other_calls import beside_table, key, sixteen

import hashee_codec as hc

ENDLESS = hc.Limits(max_updates=10**9)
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


@pytest.mark.parametrize("case", CARDS)
@pytest.mark.parametrize("call", ["Outbox.send", "Inbox.receive of an update"])
def test_without_a_peer(race, call, case):
    build, count = CARDS[case]
    outbox = hc.Outbox(
        hc.Codec(key, conversation_id="c", sender_id="a", limits=hc.Limits(max_live=10**9, max_updates=10**9))
    )
    inbox = hc.Inbox(outbox.codec)
    inbox.receive(outbox.send(build(0), artifact_id="card").data)
    fresh = states(build)
    if call == "Outbox.send":
        race(call, case.partition(" of ")[2] or case, "ours", outbox.send, fresh=fresh, count=count)
    else:
        race(
            call,
            case,
            "ours",
            inbox.receive,
            fresh=lambda n: [outbox.update("card", card).data for card in fresh(n)],
            count=count,
        )


def filled_ledger(cards, each, **options):
    """A Ledger with `each` live cards a conversation, and for each card its sender's Codec and its id."""
    ledger, held = hc.Ledger(**options), []
    for _ in range(cards // each):
        sender = hc.Codec(key, conversation_id=str(uuid.uuid4()), sender_id=peers.SENDER)
        for _ in range(each):
            frame = sender.seal_artifact({"subtype": "reply", "payload": {}})
            held.append((sender, frame.artifact_id, frame.data))
    tracemalloc.start()
    for _, _, data in held:
        ledger.admit(hc.inspect(data), sender_id=peers.SENDER)
    size = tracemalloc.get_traced_memory()[0]
    tracemalloc.stop()
    return ledger, held, size / cards


@pytest.mark.parametrize("cards", [100, 100_000])
def test_admit(race, cards):
    ledger, held, _ = filled_ledger(cards, 100, limits=ENDLESS)
    turns = ((held[turn * 7919 % cards], turn + 1) for turn in itertools.count())  # all over the table

    def headers(count):
        return [
            hc.inspect(sender.seal_update(ref_artifact=card, revision=revision, updates={}).data)
            for (sender, card, _), revision in itertools.islice(turns, count)
        ]

    def admit(header):
        ledger.admit(header, sender_id=peers.SENDER)

    race("Ledger.admit", f"an update, {cards:,} live cards", "ours", admit, fresh=headers, count=200)


@pytest.mark.parametrize("each", [100, 1])
def test_ledger_memory(figure, each):
    figure(
        f"Ledger, 100,000 new cards, {each} a conversation",
        filled_ledger(100_000, each)[2],
        "B a card",
    )
