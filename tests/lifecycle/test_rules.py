"""Revisions, ownership and ends, as the Outbox, the Ledger and the Inbox each apply them."""

import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
from lifecycle.scene import Scene, app, blocks, is_whole, status

import hashee_codec as hc


def test_an_update_holds_only_what_changed(scene):
    card = scene.begin(status("a", state="running"), title="Job", summary="Nightly", forwardable=True)
    frame = scene.outbox.update(card, status("b", state="running"))
    message = scene.person.open(frame.data)
    assert (message.revision, message.based_on_revision) == (1, 0)
    assert message.change == {"updates": {"job": {"label": "b"}}}
    assert scene.deliver(frame) == status("b", state="running")
    shown = scene.inbox.card(card)
    assert shown == scene.outbox.card(card)
    assert (shown.title, shown.summary, shown.forwardable, shown.ended) == ("Job", "Nightly", True, False)
    assert "Job" not in repr(shown)


@pytest.mark.parametrize("compact", [False, True])
@pytest.mark.parametrize(
    "states",
    [
        [app(v=[0, 1]), app(v=[False, True])],
        [status("a", note="x"), status("a", note=None)],
        [status("a", note={"old": 1}), status("a"), status("a", note={"new": 2})],
        [blocks(*[{"tag": "text", "key": k, "content": k} for k in order]) for order in ("abc", "cba")],
        [status("a"), app(), status("a")],
    ],
    ids=["booleans", "null", "removed and set again", "reordered", "another shape"],
)
def test_the_reader_gets_each_state_exactly(clock, states, compact):
    scene = Scene(clock, compact=compact)
    card = scene.begin(states[0])
    for state in states[1:]:
        assert hc.dumps(scene.deliver(scene.outbox.update(card, state))) == hc.dumps(state)


def test_no_change_gives_no_frame_and_spends_nothing(scene):
    card = scene.begin(app(n=1))
    assert scene.outbox.update(card, app(n=1.0)) is None
    assert scene.outbox.updates_left(card) == 100


def test_a_field_removed_and_set_again_between_sends_keeps_nothing_old(scene):
    artifact = status("a", note={"old": 1})
    card = scene.begin(artifact)
    del artifact["blocks"][0]["note"]
    artifact["blocks"][0]["note"] = {"new": 2}
    assert scene.deliver(scene.outbox.update(card, artifact)) == status("a", note={"new": 2})


def test_no_state_is_shared_with_the_caller(scene):
    artifact = app(moves=[1])
    card = scene.begin(artifact)
    for move in (2, 3):
        artifact["payload"]["moves"].append(move)
        scene.deliver(scene.outbox.update(card, artifact))["payload"]["moves"].clear()
        scene.outbox.card(card).artifact["payload"]["moves"].clear()
    assert scene.inbox.card(card).artifact == scene.outbox.card(card).artifact == app(moves=[1, 2, 3])


def test_only_the_creator_updates_or_expires(scene):
    card = scene.begin(status("a"))
    other = scene.codec("other")
    scene.both_refuse("not_owner", other.seal_update(ref_artifact=card, revision=1, artifact=status("b")))
    scene.both_refuse("not_owner", other.seal_expiry(ref_artifact=card, revision=1))
    scene.both_refuse("not_owner", other.seal_artifact(status("b"), artifact_id=card))


def test_anothers_early_expiry_does_not_block_a_card(scene):
    frame = scene.outbox.send(status("a"))
    scene.deliver(scene.codec("other").seal_expiry(ref_artifact=frame.artifact_id, revision=1))
    assert scene.deliver(frame) == status("a")


def test_changes_without_a_base_apply_at_any_higher_revision(scene):
    card = scene.begin(status("a"))

    def update(revision, **change):
        return scene.agent.seal_update(ref_artifact=card, revision=revision, **change)

    assert scene.deliver(update(5, updates={"job": {"label": "b"}})) == status("b")
    assert scene.deliver(update(900, based_on_revision=7, artifact=status("c"))) == status("c")
    scene.both_refuse("stale_revision", update(900, artifact=status("d")))
    assert not scene.inbox.card(card).ended


def test_a_change_that_does_not_fit_leaves_the_card(scene):
    card = scene.begin(app())
    for code, change in [
        ("invalid_change", {"updates": {"job": {"label": "b"}}}),
        ("missing_field", {"patch": [{"op": "remove", "path": "/payload/ui"}]}),
        ("id_mismatch", {"patch": [{"op": "add", "path": "/artifact_id", "value": "other"}]}),
    ]:
        with scene.refused(code):
            scene.read(scene.agent.seal_update(ref_artifact=card, based_on_revision=0, **change))


@pytest.mark.parametrize("differs", [{"artifact": status("b")}, {"title": "Other"}, {"ttl": 99}])
def test_another_card_under_the_same_id_and_revision_conflicts(scene, differs):
    card = scene.begin(status("a"))
    with scene.refused("conflict"):
        scene.read(scene.agent.seal_artifact(**{"artifact": status("a"), **differs}, artifact_id=card))


def test_an_expired_card_stays_ended(scene):
    first = scene.outbox.send(status("a"))
    card = first.artifact_id
    scene.deliver(first)
    again, late = scene.outbox.resend(card), scene.outbox.update(card, status("b"))
    assert scene.deliver(scene.outbox.expire(card)) is None
    scene.both_refuse("duplicate", first)
    scene.both_refuse("ended", again)
    scene.both_refuse("ended", late)
    for call in (scene.outbox.update, scene.outbox.stage, scene.outbox.rollover):
        with scene.refused("ended"):
            call(card, status("c"))
    with scene.refused("ended"):
        scene.outbox.expire(card)
    assert (scene.inbox.card(card).ended, scene.inbox.card(card).artifact) == (True, None)
    assert (scene.inbox.live_ids(), scene.outbox.updates_left(card)) == ([], 0)


def test_a_card_ends_when_its_time_passes_even_if_the_clock_goes_back(scene):
    first = scene.outbox.send(status("a"), ttl=60)
    scene.deliver(first)
    scene.clock.now += 59.9
    assert scene.inbox.live_ids() == scene.outbox.live_ids() == [first.artifact_id]
    scene.clock.now += 0.1
    assert scene.inbox.live_ids() == scene.outbox.live_ids() == []
    scene.both_refuse("ended", first)
    with scene.refused("unknown_artifact"):
        scene.outbox.update(first.artifact_id, status("b"))
    scene.clock.now -= 30
    scene.both_refuse("ended", first)


@pytest.mark.parametrize("how", ["argument", "field"])
def test_an_id_is_not_used_twice_so_that_old_approvals_cannot_fit_a_new_card(scene, how):
    def send():
        if how == "argument":
            return scene.outbox.send(app(), artifact_id="order-1", ttl=60)
        return scene.outbox.send({**app(), "artifact_id": "order-1"}, ttl=60)

    send()
    for wait in (0, 61):
        scene.clock.now += wait
        scene.outbox = hc.Outbox.restore(scene.agent, scene.outbox.export())
        with scene.refused("id_in_use"):
            send()


def test_the_record_of_used_ids_is_bounded(scene):
    for number in range(1100):
        scene.outbox.send(app(), artifact_id=str(number), ttl=1)
        scene.clock.now += 1
    state = hc.loads(scene.outbox.export())["state"]
    assert (state["cards"], state["used_ids"]) == ([], [str(number) for number in range(100, 1100)])


def test_a_change_of_shape_is_whole(scene):
    card = scene.begin(status("a"))
    assert is_whole(scene.outbox.update(card, app()))


def test_threads_get_one_revision_each(scene):
    card = scene.begin(status("start"))
    together = threading.Barrier(4)

    def work(name):
        together.wait()
        return [scene.outbox.update(card, status(f"{name} {step}")) for step in range(20)]

    with ThreadPoolExecutor(4) as pool:
        frames = [frame for made in pool.map(work, "abcd") for frame in made]
    for frame in sorted(frames, key=lambda frame: frame.revision):
        scene.deliver(frame)
    assert scene.inbox.card(card) == scene.outbox.card(card)
    assert scene.inbox.card(card).revision == 80
