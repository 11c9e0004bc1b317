"""No accepted answer is lost, handled for another question, or handled again once it is finished."""

import pytest
from lifecycle.scene import DictStore, Scene, app, approval, pay

import hashee_codec as hc
from hashee_codec._lifecycle.dispatcher import Dispatcher


@pytest.fixture(params=[lambda: None, DictStore], ids=["memory", "store"])
def scene(request, clock):
    return Scene(clock, store=request.param())


def test_an_answer_that_is_set_aside_waits_for_the_first_claim(scene):
    card = scene.begin(approval(10))
    dispatcher = Dispatcher(scene.outbox)
    answer = dispatcher.set_aside(scene.inbox.respond(card, "approve").data)
    assert scene.outbox.answers(card) == [answer]
    assert (dispatcher.claim(), dispatcher.claim()) == (answer, None)
    dispatcher.release(answer.id)
    assert dispatcher.claim().redelivered


def test_an_answer_to_a_card_that_takes_many_is_not_set_aside(scene):
    move = scene.inbox.respond(scene.begin(app()), "left")
    dispatcher = Dispatcher(scene.outbox)
    assert (dispatcher.set_aside(move.data), dispatcher.claim()) == (None, None)
    assert dispatcher.accept(move.data).ref_action == "left"


@pytest.mark.parametrize("kind", [approval, pay])
@pytest.mark.parametrize("overtaken", [False, True])
def test_an_answer_around_a_rollover_is_listed_once_for_the_card_that_it_names(scene, kind, overtaken):
    card = scene.begin(kind(10))
    yes = scene.inbox.respond(card, "yes")
    steps = [lambda: scene.outbox.receive(yes.data), lambda: scene.outbox.rollover(card)]
    for step in reversed(steps) if overtaken else steps:
        step()
    assert [(answer.artifact_id, answer.ref_action) for answer in scene.outbox.answers(card)] == [
        (card, "yes")
    ]


@pytest.mark.parametrize("other", [{"responders": ["boss"]}, {"actions": ["deny"]}, {"responses": "once"}])
def test_a_card_asked_again_on_other_terms_is_no_rerun(scene, other):
    dispatcher, terms = Dispatcher(scene.outbox), {"artifact_id": "x", "responders": ["a", "b"]}
    first = dispatcher.ask(approval(10), **terms)
    assert dispatcher.ask(approval(10), artifact_id="x", responders={"b", "a"}) == first
    with scene.refused("id_in_use"):
        dispatcher.ask(approval(10), **terms | other)


def test_restoring_into_a_store_again_brings_back_no_finished_answer(clock):
    scene, store = Scene(clock), DictStore()
    card = scene.begin(approval(10))
    answer = Dispatcher(scene.outbox).accept(scene.inbox.respond(card, "approve").data)
    state = scene.outbox.export()
    dispatcher = Dispatcher(hc.Outbox.restore(scene.agent, state, store=store))
    assert dispatcher.claim().id == answer.id
    dispatcher.finish(answer.id)
    assert Dispatcher(hc.Outbox.restore(scene.agent, state, store=store)).claim() is None


@pytest.mark.parametrize(("code", "kept"), [("unauthorized", True), ("too_many_live", False)])
def test_a_refusal_forgets_an_inherited_card_only_if_the_relay_lacks_it(scene, code, kept):
    first = Dispatcher(scene.outbox).send(approval(10), artifact_id="x")
    scene.read(first)
    scene.outbox = hc.Outbox.restore(scene.agent, scene.outbox.export(), store=scene.store)
    dispatcher = Dispatcher(scene.outbox)
    for _ in range(1 + kept):
        (frame,) = dispatcher.take("x")
        assert dispatcher.refused(frame, code)
    assert scene.outbox.live_ids() == ["x"] * kept
    if kept:
        assert dispatcher.accept(scene.inbox.respond("x", "approve").data).ref_action == "approve"
