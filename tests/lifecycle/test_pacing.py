"""Coalescing, the last update and rollover."""

import pytest
from lifecycle.scene import Scene, app, rewrapped, status

import hashee_codec as hc


def test_rapid_states_are_coalesced_and_the_newest_goes_out(scene):
    card = scene.begin(status(0))
    artifact = status(0)
    for step in range(1, 10):
        artifact["blocks"][0]["label"] = str(step)
        assert scene.outbox.stage(card, artifact, interval=1) is None
    artifact["blocks"].clear()
    assert (scene.outbox.flush(), scene.outbox.next_flush()) == (None, 1)
    scene.clock.now += 1
    assert scene.outbox.next_flush() == 0
    assert scene.deliver(scene.outbox.flush()) == status(9)
    assert (scene.outbox.flush(), scene.outbox.next_flush()) == (None, None)
    assert scene.outbox.updates_left(card) == 99


@pytest.mark.parametrize("newer", [status(0), status(2)], ids=["back to the last sent", "another"])
@pytest.mark.parametrize("call", ["update", "stage"])
def test_a_held_state_never_follows_a_newer_one(scene, call, newer):
    card = scene.begin(status(0))
    scene.outbox.stage(card, status(1))
    getattr(scene.outbox, call)(card, newer)
    scene.outbox.flush(final=True)
    assert scene.outbox.card(card).artifact == newer
    assert scene.outbox.next_flush() is None


def test_a_function_edits_a_copy_of_the_newest_state(scene):
    def double(card):
        card["payload"]["n"] *= 2
        return card

    card = scene.begin(app(n=1))
    scene.outbox.stage(card, app(n=3))
    with scene.refused("wrong_type"):
        scene.outbox.update(card, lambda newest: newest.clear())
    assert scene.deliver(scene.outbox.update(card, double)) == app(n=6)


def test_expiry_drops_a_held_state(scene):
    card = scene.begin(status(0))
    scene.outbox.stage(card, status(1))
    scene.outbox.expire(card)
    assert scene.outbox.flush(final=True) is None


@pytest.mark.parametrize("wait", [0, 9], ids=["held", "due"])
def test_a_state_that_could_never_go_is_refused_at_once(scene, wait):
    card = scene.begin(app(n=0))
    scene.outbox.stage(card, app(n=1))
    scene.clock.now += wait
    with scene.refused("id_mismatch"):
        scene.outbox.stage(card, {**app(), "artifact_id": "other"}, interval=5)
    assert scene.deliver(scene.outbox.flush(final=True)) == app(n=1)


def test_a_clock_set_back_does_not_hold_a_state(scene):
    card = scene.begin(status(0))
    scene.outbox.stage(card, status(1))
    scene.clock.now -= 3600
    assert scene.deliver(scene.outbox.flush()) == status(1)


@pytest.mark.parametrize("seconds_a_step", [0, 0.01, 0.25, 10, 600])
@pytest.mark.parametrize("restarts", [False, True])
def test_500_progress_steps_with_a_failed_send_end_on_done(scene, seconds_a_step, restarts):
    card = scene.begin(status("starting"))
    frames = 0
    for step in range(500):
        scene.clock.now += seconds_a_step
        if restarts:
            scene.outbox = hc.Outbox.restore(scene.agent, scene.outbox.export())
        if frame := scene.outbox.stage(card, status(step, progress=step / 5)):
            frames += 1
            (scene.outbox.failed if frames == 3 else scene.deliver)(frame)
    if seconds_a_step <= 10:  # a job of up to 83 minutes is still moving at its end
        assert scene.outbox.updates_left(card) > 1
    scene.outbox.failed(scene.outbox.update(card, status("Done", state="done"), final=True))
    scene.clock.now += 0.25
    assert scene.deliver(scene.outbox.flush()) == status("Done", state="done")


def test_500_unpaced_steps_end_on_done(scene):
    card = scene.begin(status("starting"))
    refused = 0
    for step in range(500):
        try:
            frame = scene.outbox.update(card, status(step))
        except hc.LifecycleError as error:
            assert error.code == "last_update"
            refused += 1
        else:
            (scene.outbox.failed if step == 98 else scene.deliver)(frame)
    assert refused == 401
    assert scene.deliver(scene.outbox.update(card, status("done"), final=True)) == status("done")


def test_the_last_update_is_kept_for_final_even_through_a_failure(clock):
    scene = Scene(clock, max_updates=2)
    card = scene.begin(status(0))
    lost = scene.outbox.update(card, status(1))
    clock.now += 60
    assert scene.outbox.stage(card, status(2)) is None
    scene.outbox = hc.Outbox.restore(scene.agent, scene.outbox.export())
    assert (scene.outbox.flush(), scene.outbox.next_flush()) == (None, None)
    scene.outbox.failed(lost)
    assert scene.deliver(scene.outbox.flush()) == status(1)
    assert scene.outbox.flush() is None
    assert scene.deliver(scene.outbox.flush(final=True)) == status(2)
    assert scene.inbox.card(card).ended


def test_someone_who_answered_is_not_kept_waiting(scene):
    card = scene.begin(app(n=0))
    for step in range(1, 90):
        scene.outbox.update(card, app(n=step))
    scene.outbox.stage(card, app(n=90), interval=1)
    assert scene.outbox.next_flush() > 60
    scene.outbox.receive(scene.answer(card, revision=89).data)
    assert scene.outbox.next_flush() == 1


def test_a_game_of_300_moves_is_played_to_its_end(clock):
    scene = Scene(clock, compact=True, max_live=1)
    moves = []
    card = scene.begin(app(moves=moves), title="Game", responses="once")
    cards = {card}
    for move in range(300):
        response = scene.inbox.respond(card, "move", {"to": move})
        scene.admit(response)
        moves.append(scene.outbox.receive(response.data).values["to"])
        if scene.outbox.updates_left(card) > 1:
            frames = [scene.outbox.update(card, app(moves=moves))]
        else:
            frames = scene.outbox.rollover(card, app(moves=moves))
        for frame in frames:
            scene.deliver(frame)
        [card] = scene.inbox.live_ids()
        cards.add(card)
    assert scene.inbox.card(card).artifact == app(moves=list(range(300)))
    assert (scene.inbox.card(card).title, len(cards)) == ("Game", 4)


def test_rollover_keeps_the_options_and_the_held_state(scene):
    old = scene.begin({**app(n=0), "artifact_id": "mine"}, ttl=100, responses="once", responders=["person"])
    scene.clock.now += 50
    scene.outbox.stage(old, {**app(n=1), "artifact_id": "mine"}, interval=99)
    expiry, new = scene.outbox.rollover(old)
    assert (scene.deliver(expiry), scene.deliver(new)) == (None, app(n=1))
    assert scene.inbox.card(new.artifact_id).expires_at == scene.clock.now + 100
    assert scene.outbox.flush(final=True) is None
    scene.outbox.receive(scene.answer(new.artifact_id).data)
    for code, sender in [("not_a_responder", "other"), ("already_answered", "person")]:
        with scene.refused(code):
            scene.outbox.receive(scene.answer(new.artifact_id, sender=sender).data)


def test_a_spent_card_rolls_over_with_no_expiry(clock):
    scene = Scene(clock, max_updates=1)
    card = scene.begin(status(0))
    scene.deliver(scene.outbox.update(card, status(1), final=True))
    [new] = scene.outbox.rollover(card)
    assert scene.deliver(new) == status(1)


def test_a_refused_rollover_leaves_the_old_card_live(scene):
    card, _ = scene.begin(app()), scene.begin(app(), artifact_id="taken")
    with scene.refused("id_in_use"):
        scene.outbox.rollover(card, {**app(), "artifact_id": "taken"})
    scene.limits = hc.Limits(max_live=1)
    scene.outbox = hc.Outbox.restore(scene.codec("agent"), scene.outbox.export())
    with scene.refused("too_many_live"):
        scene.outbox.rollover(card)


def test_a_held_state_that_the_rules_for_writing_now_refuse_still_goes(scene):
    card = scene.begin(app(n=0))
    assert scene.outbox.stage(card, app(n=1)) is None
    exported = scene.outbox.export()
    state = hc.loads(exported)["state"]
    state["cards"][0]["staged"] = held = app(ui="vote_card")  # it has no options
    outbox = hc.Outbox.restore(scene.agent, rewrapped(exported, state))
    assert scene.deliver(outbox.flush(final=True)) == held
