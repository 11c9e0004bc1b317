"""Which responses count."""

import pytest
from lifecycle.scene import app, pay, status

import hashee_codec as hc


def test_an_inbox_builds_the_response_for_the_card_it_shows(scene):
    card = scene.begin(pay(10))
    scene.deliver(scene.outbox.update(card, pay(20)))
    got = scene.outbox.receive(scene.inbox.respond(card, "yes", revision=1).data)
    assert (got.ref_action, got.values, got.sender_id, got.revision) == ("yes", {}, "person", 1)


def test_pay_10_approved_after_the_card_became_pay_10000_is_stale(scene):
    card = scene.begin(pay(10))
    approval = scene.inbox.respond(card, "yes")
    scene.deliver(scene.outbox.update(card, pay(10000)))
    with scene.refused("stale_response"):
        scene.outbox.receive(approval.data)
    with scene.refused("stale_response"):
        scene.inbox.respond(card, "yes", revision=0)
    assert scene.outbox.receive(scene.inbox.respond(card, "no", revision=1).data).ref_action == "no"


def test_an_approval_is_stale_while_another_state_is_held(scene):
    card = scene.begin(pay(10))
    approval = scene.inbox.respond(card, "yes")
    assert scene.outbox.stage(card, pay(10000)) is None
    with scene.refused("stale_response"):
        scene.outbox.receive(approval.data)
    scene.outbox.stage(card, pay(10))
    assert scene.outbox.receive(approval.data).ref_action == "yes"


@pytest.mark.parametrize("policy", ["once", "many"])
def test_an_answer_to_a_revision_not_yet_reached_is_refused(scene, policy):
    early = scene.answer(scene.begin(pay(10), responses=policy), revision=1)
    with scene.refused("stale_response"):
        scene.outbox.receive(early.data)
    with scene.refused("stale_response"):
        scene.admit(early)


def test_once_is_once_for_each_sender_and_revision(scene):
    card = scene.begin(pay(10))
    approval = scene.answer(card)
    scene.outbox.receive(approval.data)
    scene.outbox = hc.Outbox.restore(scene.agent, scene.outbox.export(card))
    with scene.refused("duplicate"):
        scene.outbox.receive(b" " + approval.data)
    with scene.refused("already_answered"):
        scene.outbox.receive(scene.answer(card, "no").data)
    scene.outbox.receive(scene.answer(card, sender="other").data)
    scene.outbox.update(card, pay(20))
    assert scene.outbox.receive(scene.answer(card, revision=1).data).revision == 1


def test_once_holds_when_the_answers_record_has_been_dropped(scene):
    card = scene.begin(pay(0))
    for revision in range(70):
        scene.outbox.receive(scene.answer(card, revision=revision).data)
        scene.outbox.update(card, pay(revision + 1))
    scene.person = hc.Codec(scene.key, conversation_id="c1", sender_id="person", clock=lambda: 5)
    approval = scene.answer(card, revision=70, shown=scene.outbox.card(card).shown)
    scene.outbox.receive(approval.data)
    with scene.refused("already_answered"):
        scene.outbox.receive(approval.data)


@pytest.mark.parametrize(
    ("subtype", "once"),
    [("approval", True), ("form", True), ("tool_call", True), ("app", False), ("info", False)],
)
def test_the_default_follows_the_subtype(scene, subtype, once):
    card = scene.begin(
        {"subtype": subtype, "payload": {"ui": "x", "actions": [{"id": "submit", "label": "Go"}]}}
    )
    scene.outbox.receive(scene.inbox.respond(card, "submit").data)
    second = scene.inbox.respond(card, "submit")
    if once:
        with scene.refused("already_answered"):
            scene.outbox.receive(second.data)
    else:
        assert scene.outbox.receive(second.data).ref_action == "submit"


def test_an_approval_stays_stale_when_the_card_turns_into_another_kind(scene):
    card = scene.begin(pay(10))
    scene.outbox.update(card, app())
    with scene.refused("stale_response"):
        scene.outbox.receive(scene.answer(card).data)


def test_many_checks_each_answer_against_the_revision_it_saw(scene):
    card = scene.begin(pay(1), responses="many")
    for state in (pay(2), status("no buttons"), pay(3)):
        scene.outbox.update(card, state)
    scene.outbox = hc.Outbox.restore(scene.agent, scene.outbox.export())
    for revision in (3, 0, 1, 0):
        assert scene.outbox.receive(scene.answer(card, revision=revision).data).revision == revision
    with scene.refused("unknown_action"):
        scene.outbox.receive(scene.answer(card, revision=2).data)


def test_replay_records_are_bounded_and_let_no_replay_in(scene):
    card = scene.begin(app())
    answers, sizes = [scene.answer(card) for _ in range(600)], []
    for answer in answers:
        scene.outbox.receive(answer.data)
        sizes.append(len(scene.outbox.export()))
    assert sizes[-1] == sizes[100] < 5000
    outbox = hc.Outbox.restore(scene.agent, scene.outbox.export())
    for index, answer in enumerate(answers):
        with pytest.raises(hc.LifecycleError) as caught:
            outbox.receive(answer.data)
        assert caught.value.code == ("duplicate" if index >= 600 - 64 else "stale_response")


def test_many_answers_do_not_shut_out_an_earlier_revision_or_a_slightly_late_one(scene):
    card = scene.begin(app(n=0))
    scene.outbox.update(card, app(n=1))
    answers = [scene.answer(card, revision=1) for _ in range(200)]
    late = answers.pop(150)
    for answer in [*answers, late, scene.answer(card, revision=0)]:
        assert scene.outbox.receive(answer.data).revision == answer.revision


def test_a_refusal_does_not_use_up_the_senders_answer(scene):
    card = scene.begin(pay(10), responders={"person"})
    for code, answer in [
        ("not_a_responder", scene.answer(card, sender="other")),
        ("unknown_action", scene.answer(card, "maybe")),
        ("unknown_key", scene.answer(card, "yes", {"amount": 1})),
        ("unknown_artifact", scene.answer("another")),
        ("wrong_type", scene.outbox.resend(card)),
        (
            "wrong_conversation",
            scene.codec("person", "c2").seal_response(ref_artifact=card, ref_action="yes"),
        ),
    ]:
        with scene.refused(code):
            scene.outbox.receive(answer.data)
    assert scene.outbox.receive(scene.answer(card).data).ref_action == "yes"


def test_an_ended_card_takes_no_answer(scene):
    card = scene.begin(pay(10))
    approval = scene.inbox.respond(card, "yes")
    with scene.refused("wrong_type"):
        scene.read(approval)
    scene.deliver(scene.outbox.expire(card))
    for call in (
        lambda: scene.outbox.receive(approval.data),
        lambda: scene.admit(approval),
        lambda: scene.inbox.respond(card, "yes"),
    ):
        with scene.refused("ended"):
            call()
