"""An answer counts only for what the person saw, and a decision is taken once."""

import json
import pickle

import pytest
from lifecycle.scene import Scene, app, approval, blocks, pay, status

import hashee_codec as hc

KINDS = pytest.mark.parametrize("kind", [approval, pay, lambda amount: app(amount=amount)])
NOTICE = {
    "subtype": "info",
    "payload": {
        "actions": [{"id": "open", "label": "Open"}, {"url": "https://example.com", "label": "Link"}]
    },
}


def call(**payload):
    return {"subtype": "tool_call", "payload": {"tool_name": "pay", **payload}}


def answer_as(scene, person, card, action="yes"):
    inbox = hc.Inbox(scene.codec(person))
    inbox.receive(scene.outbox.resend(card).data)
    return inbox.respond(card, action)


@KINDS
def test_an_answer_does_not_fit_another_card_under_a_reused_id(scene, kind):
    yes = scene.inbox.respond(scene.begin(kind(10), artifact_id="order"), "yes")
    scene.outbox = hc.Outbox(scene.agent)
    scene.outbox.send(kind(10_000), artifact_id="order")
    with scene.refused("stale_response"):
        scene.outbox.receive(yes.data)


@pytest.mark.parametrize("differs", [{"title": "Other"}, {"summary": "Other"}, {"ttl": 99}])
def test_the_title_summary_and_end_are_part_of_what_was_shown(scene, differs):
    yes = scene.inbox.respond(scene.begin(approval(10), artifact_id="order"), "yes")
    scene.outbox = hc.Outbox(scene.agent)
    scene.outbox.send(approval(10), artifact_id="order", **differs)
    with scene.refused("stale_response"):
        scene.outbox.receive(yes.data)


@KINDS
@pytest.mark.parametrize("later_updates", [0, 1])
def test_an_answer_does_not_fit_a_revision_that_is_given_twice(scene, kind, later_updates):
    card = scene.begin(kind(0))
    backup = scene.outbox.export()
    scene.deliver(scene.outbox.update(card, kind(10)))
    yes = scene.inbox.respond(card, "yes", revision=1)
    scene.outbox = hc.Outbox.restore(scene.agent, backup)
    for step in range(1 + later_updates):
        scene.outbox.update(card, kind(10_000 + step))
    with scene.refused("stale_response"):
        scene.outbox.receive(yes.data)


@pytest.mark.parametrize("card", [approval(10), call()])
@pytest.mark.parametrize("responses", [None, "once", "many"])
def test_a_decision_needs_the_hash(scene, card, responses):
    frame = scene.outbox.send(card, responses=responses)
    with scene.refused("missing_shown"):
        scene.outbox.receive(scene.answer(frame.artifact_id).data)
    shown = scene.person.open(frame.data).shown
    assert shown == scene.outbox.card(frame.artifact_id).shown
    assert scene.outbox.receive(scene.answer(frame.artifact_id, shown=shown).data).shown == shown


def test_an_earlier_decision_of_a_many_card_needs_the_hash_too(scene):
    card = scene.begin(approval(10), responses="many")
    scene.outbox.update(card, app())
    with scene.refused("missing_shown"):
        scene.outbox.receive(scene.answer(card).data)


@pytest.mark.parametrize("card", [pay(10), app()])
def test_other_cards_take_an_answer_with_no_hash_unless_it_is_much_older(scene, card):
    old = scene.answer("order")
    scene.clock.now += 2
    slow = scene.answer("order")
    scene.clock.now += 299
    scene.begin(card, artifact_id="order")
    with scene.refused("stale_response"):
        scene.outbox.receive(old.data)
    assert scene.outbox.receive(slow.data).shown is None


@pytest.mark.parametrize("kind", [approval, pay])
def test_respond_needs_the_revision_once_it_has_seen_two_states(scene, kind):
    card = scene.outbox.send(kind(1)).artifact_id
    scene.outbox.update(card, kind(2))
    for _ in range(2):
        scene.read(scene.outbox.resend(card))
        assert scene.inbox.respond(card, "yes").revision == 1
    scene.read(scene.outbox.update(card, kind(10_000)))
    scene.inbox = hc.Inbox.restore(scene.person, scene.inbox.export())
    with scene.refused("revision_required"):
        scene.inbox.respond(card, "yes")
    assert scene.outbox.receive(scene.inbox.respond(card, "yes", revision=2).data).revision == 2


@pytest.mark.parametrize(("card", "responses"), [(approval(10), None), (call(), None), (pay(10), "first")])
def test_first_is_one_decision_in_the_cards_life(scene, card, responses):
    sent = scene.begin(card, responses=responses)
    no, yes = answer_as(scene, "ada", sent, "no"), answer_as(scene, "bo", sent, "yes")
    scene.outbox.receive(no.data)
    with scene.refused("already_answered"):
        scene.outbox.receive(yes.data)
    for state in (status("Denied"), card):
        assert scene.outbox.update(sent, state)
    scene.outbox = hc.Outbox.restore(scene.agent, scene.outbox.export(sent))
    for _ in range(2):
        with scene.refused("already_answered"):
            scene.outbox.receive(answer_as(scene, "bo", sent).data)
        assert [(it.sender_id, it.ref_action) for it in scene.outbox.answers(sent)] == [("ada", "no")]
        sent = scene.outbox.rollover(sent)[-1].artifact_id


@KINDS
def test_the_senders_own_answer_counts_only_if_it_is_a_responder(scene, kind):
    with_default = answer_as(scene, "agent", scene.begin(kind(10)))
    with scene.refused("not_a_responder"):
        scene.outbox.receive(with_default.data)
    named = answer_as(scene, "agent", scene.begin(kind(10), responders=["agent"]))
    assert scene.outbox.receive(named.data).sender_id == "agent"


@pytest.mark.parametrize("card", [call(timeout_ms=30_000), approval(10, timeout_ms=30_000)])
def test_an_answer_after_the_timeout_is_refused(scene, card):
    in_time, late = (scene.inbox.respond(scene.begin(card), "yes") for _ in range(2))
    scene.outbox = hc.Outbox.restore(scene.agent, scene.outbox.export())
    scene.clock.now += 30
    scene.outbox.receive(in_time.data)
    scene.clock.now += 0.01
    with scene.refused("timed_out"):
        scene.outbox.receive(late.data)


@pytest.mark.parametrize(
    ("changes", "counts"),
    [({"note": "waiting"}, False), ({"timeout_ms": 31_000}, True), ({"call_id": "next"}, True)],
)
@pytest.mark.parametrize("by", ["update", "rollover"])
def test_only_a_new_timeout_or_call_starts_the_time_again(scene, changes, counts, by):
    card = scene.begin(call(timeout_ms=30_000))
    scene.clock.now += 20
    getattr(scene.outbox, by)(card, call(**{"timeout_ms": 30_000, **changes}))
    scene.clock.now += 20
    answer = answer_as(scene, "ada", scene.outbox.latest_id(card))
    if counts:
        assert scene.outbox.receive(answer.data).sender_id == "ada"
    else:
        with scene.refused("timed_out"):
            scene.outbox.receive(answer.data)


@pytest.mark.parametrize(
    ("card", "actions", "listed", "other"),
    [
        (NOTICE, None, "open", "approve"),
        (NOTICE, ["dismiss"], "dismiss", "open"),
        (app(), {"left", "right"}, "left", "up"),
        (approval(10), ("approve", "deny"), "deny", "maybe"),
        ({"subtype": "form", "payload": {"fields": []}}, ["save"], "save", "submit"),
        (pay(10), ["yes", "absent"], "yes", "no"),
        (pay(10), ["yes", "absent"], "yes", "absent"),
    ],
)
def test_only_listed_actions_count(scene, card, actions, listed, other):
    sent = scene.begin(card, actions=actions)
    scene.outbox = hc.Outbox.restore(scene.agent, scene.outbox.export())
    shown = scene.inbox.card(sent).shown
    with scene.refused("unknown_action"):
        scene.outbox.receive(scene.answer(sent, other, shown=shown).data)
    assert scene.outbox.receive(scene.answer(sent, listed, shown=shown).data).ref_action == listed


def test_a_notice_with_no_buttons_takes_no_answer(scene):
    card = scene.begin({"subtype": "info", "payload": {"body": "Done"}})
    for attempt in (
        lambda: scene.inbox.respond(card, "approve"),
        lambda: scene.outbox.receive(scene.answer(card).data),
    ):
        with scene.refused("unknown_action"):
            attempt()


def test_accepted_answers_outlast_a_crash_and_the_cards_expiry(scene):
    note = {"tag": "input", "key": "note", "label": "Note"}
    card = scene.begin(blocks(note, *pay(10)["blocks"]))
    yes = scene.inbox.respond(card, "yes", {"note": "hunter2"})
    scene.outbox.receive(yes.data).values.clear()
    scene.outbox.receive(answer_as(scene, "bo", card, "no").data)
    before = scene.outbox.answers(card)
    scene.outbox.answers(card)[0].values.clear()
    scene.outbox.expire(card)
    first, second = hc.Outbox.restore(scene.agent, scene.outbox.export(card)).answers(card)
    assert [first, second] == before and first.id != second.id
    assert (first.sender_id, first.ref_action, first.values) == ("person", "yes", {"note": "hunter2"})
    assert pickle.loads(pickle.dumps(first)) == first and "hunter2" not in repr(first)
    assert json.loads(json.dumps(first.to_dict()))["values"] == first.values


def test_one_persons_kept_answers_are_bounded_and_push_out_no_others(scene):
    card = scene.begin(app(n=0), responses="once")
    scene.outbox.receive(scene.answer(card, sender="ada").data)
    for revision in range(10):
        scene.outbox.receive(scene.answer(card, values={"text": "x" * 100_000}, revision=revision).data)
        scene.outbox.update(card, app(n=revision + 1))
    kept = [(answer.sender_id, answer.revision) for answer in scene.outbox.answers(card)]
    assert kept == [("ada", 0), ("person", 8), ("person", 9)]


def test_votes_on_their_way_at_a_rollover_count_on_the_card_that_goes_on(clock):
    scene = Scene(clock, max_updates=10)
    first = card = scene.begin(app(votes=0))
    votes = [answer_as(scene, f"voter {number}", card) for number in range(150)]
    for count, vote in enumerate(votes, 1):
        scene.admit(vote)
        card = scene.outbox.latest_id(scene.outbox.receive(vote.data).artifact_id)
        left, state = scene.outbox.updates_left(card), app(votes=count)
        for frame in [scene.outbox.update(card, state)] if left > 1 else scene.outbox.rollover(card, state):
            scene.deliver(frame)
        if count % 40 == 0:
            scene.outbox = hc.Outbox.restore(scene.agent, scene.outbox.export())
            scene.ledger = hc.Ledger.restore(scene.ledger.export(), clock=clock, limits=scene.limits)
    card = scene.outbox.latest_id(first)
    assert scene.inbox.card(card).artifact == app(votes=150)
    with scene.refused("duplicate"):
        scene.outbox.receive(votes[0].data)
    scene.outbox.expire(card)
    with scene.refused("ended"):
        scene.outbox.receive(scene.answer(first).data)


@pytest.mark.parametrize("kind", [approval, pay])
def test_a_single_answer_crosses_a_rollover_only_if_the_card_asks_the_same(scene, kind):
    same, changed = scene.begin(kind(10)), scene.begin(kind(10))
    on_its_way, outdated = scene.inbox.respond(same, "yes"), scene.inbox.respond(changed, "yes")
    new = scene.outbox.rollover(same)[-1].artifact_id
    scene.outbox.rollover(changed, kind(10_000))
    with scene.refused("stale_response"):
        scene.outbox.receive(outdated.data)
    scene.outbox.receive(on_its_way.data)
    for code, repeat in [("duplicate", on_its_way), ("already_answered", answer_as(scene, "person", new))]:
        with scene.refused(code):
            scene.outbox.receive(repeat.data)
    assert [(it.artifact_id, it.ref_artifact) for it in scene.outbox.answers(new)] == [(same, same)]


def test_a_first_id_is_known_for_as_long_as_the_card_goes_on(scene):
    scene.begin(app(), artifact_id="game", ttl=100)
    for _ in range(3):
        scene.clock.now += 90
        card = scene.outbox.rollover(scene.outbox.latest_id("game"))[-1].artifact_id
    assert scene.outbox.latest_id("game") == card
    scene.clock.now += 100
    with scene.refused("unknown_artifact"):
        scene.outbox.latest_id("game")


def test_a_spent_decision_goes_on_in_one_card_only(clock):
    scene = Scene(clock, max_updates=1)
    card = scene.begin(approval(10))
    scene.outbox.update(card, approval(11), final=True)
    scene.outbox.rollover(card)
    with scene.refused("ended"):
        scene.outbox.rollover(card)


def test_a_decided_card_stays_decided_when_it_becomes_another_kind(scene):
    card = scene.begin(approval(10))
    scene.outbox.receive(scene.inbox.respond(card, "deny").data)
    scene.deliver(scene.outbox.update(card, pay(10)))
    yes = scene.inbox.respond(card, "yes", revision=1)
    for outbox in (scene.outbox, hc.Outbox.restore(scene.agent, scene.outbox.export())):
        with scene.refused("already_answered"):
            outbox.receive(yes.data)
