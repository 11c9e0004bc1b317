"""The side of the Outbox that the Agent drives, in memory and over a store."""

import pytest
from lifecycle.scene import DictStore, Scene, app, approval, is_whole, status

import hashee_codec as hc
from hashee_codec._lifecycle.dispatcher import Dispatcher


class Desk(Scene):
    def __init__(self, clock, store, **limits):
        super().__init__(clock, store=store, **limits)
        self.dispatcher = Dispatcher(self.outbox)

    def restart(self):
        if self.store is None:
            self.outbox = hc.Outbox.restore(self.agent, self.outbox.export())
        else:
            self.outbox = hc.Outbox(self.agent, store=self.store)
        self.dispatcher = Dispatcher(self.outbox)

    def send(self, artifact, **options):
        card = self.dispatcher.send(artifact, **options).artifact_id
        self.relay(card)
        return card

    def change(self, card, artifact, **options):
        self.dispatcher.change(card, {"artifact": artifact}, **options)

    def relay(self, card=None):
        """Delivers one card's frames, and returns what the reader is shown by each."""
        shown = []
        for frame in self.dispatcher.take(card):
            shown.append(self.deliver(frame))
            self.outbox.delivered(frame)
        return shown


@pytest.fixture(params=[lambda: None, DictStore], ids=["memory", "store"])
def desk(request, clock):
    return Desk(clock, request.param(), max_updates=20)


def test_changes_build_on_the_held_state_and_spend_nothing_until_taken(desk):
    card = desk.send(status(0))
    desk.change(card, status(1, state="running"))
    desk.dispatcher.change(card, {"updates": {"job": {"label": "2"}}})
    assert (desk.relay(), desk.dispatcher.next_due()) == ([], pytest.approx(0.2, abs=1e-5))
    desk.clock.now += 0.21
    desk.restart()
    assert desk.dispatcher.pending() == [card]
    assert desk.relay() == [status(2, state="running")]
    assert (desk.outbox.updates_left(card), desk.dispatcher.pending(), desk.dispatcher.next_due()) == (
        19,
        [],
        None,
    )


def test_a_frame_is_given_again_until_it_is_confirmed(desk):
    first = desk.dispatcher.send(status(0))
    assert [frame.data for frame in desk.dispatcher.take()] == [first.data]
    desk.restart()
    assert [frame.data for frame in desk.dispatcher.take()] == [first.data]
    desk.relay()
    desk.change(first.artifact_id, status(1))
    assert [is_whole(frame) for frame in desk.dispatcher.take(first.artifact_id)] == [False]


def test_busy_cards_do_not_starve_another(desk):
    *busy, quiet = [desk.send(status(0)) for _ in range(11)]
    desk.change(quiet, status("done"))
    for turn in range(11):
        for card in busy:
            desk.change(card, status(turn + 1), interval=0)
        desk.clock.now += 0.25
        desk.relay()
    assert desk.inbox.card(quiet).artifact == status("done")


def test_a_card_rolls_over_by_itself_and_keeps_its_first_id(desk):
    desk.send({**app(n=0), "artifact_id": "game"}, ttl=150)
    for step in range(1, 70):
        desk.change("game", {**app(n=step), "artifact_id": "game"})
        assert desk.dispatcher.next_due() <= 5
        desk.clock.now += 5
        if step % 7 == 0:
            desk.restart()
        assert desk.relay()[-1]["payload"]["n"] == step
    [live] = desk.inbox.live_ids()
    assert desk.dispatcher.accept(desk.inbox.respond(live, "go").data).ref_artifact == "game"
    desk.dispatcher.expire("game")
    assert (desk.relay("game"), desk.inbox.live_ids()) == ([None], [])


@pytest.mark.parametrize("updates_before", [0, 19])
@pytest.mark.parametrize("retry", [False, True])
def test_a_refused_final_state_goes_when_it_is_asked_for_again(desk, updates_before, retry):
    card = desk.send(status(0))
    for step in range(updates_before):
        desk.change(card, status(step + 1))
        desk.relay(card)
    desk.change(card, status("done"), final=True)
    [frame] = desk.dispatcher.take()
    assert desk.dispatcher.refused(frame, "banned")
    desk.clock.now += 60
    assert (desk.relay(), desk.dispatcher.next_due(), desk.dispatcher.pending()) == ([], None, [card])
    if retry:
        desk.change(card, status("done"), final=True)
    assert desk.relay(None if retry else card) == [status("done")]
    assert (desk.inbox.card(card).ended, desk.dispatcher.pending()) == (bool(updates_before), [])


def test_a_refused_expiry_can_be_retried_until_it_is_confirmed(desk):
    card = desk.send(status(0))
    desk.dispatcher.expire(card)
    desk.dispatcher.refused(*desk.dispatcher.take(), "banned")
    desk.dispatcher.expire(card)
    assert desk.relay() == [None]
    with desk.refused("ended"):
        desk.dispatcher.expire(card)


def test_what_each_refusal_leaves(desk):
    assert desk.dispatcher.refused(desk.dispatcher.send(status(0), artifact_id="a"), "too_many_live")
    assert (desk.outbox.live_ids(), desk.dispatcher.pending(), desk.dispatcher.was_asked("a")) == (
        [],
        [],
        None,
    )
    desk.send(status(0), artifact_id="a")
    frames = []
    for step in (1, 2):
        desk.change("a", status(step))
        frames += desk.dispatcher.take("a")
    assert [desk.dispatcher.refused(frame, "ended") for frame in frames] == [False, True]
    assert (desk.outbox.live_ids(), desk.dispatcher.pending()) == ([], [])


def test_an_answer_that_was_cut_off_comes_again_with_its_id(desk):
    card = desk.send(approval(10))
    yes = desk.inbox.respond(card, "approve", {"note": "fine"})
    with desk.refused("unknown_artifact"):
        desk.dispatcher.accept(desk.answer("other").data, 6)
    answer = desk.dispatcher.accept(yes.data, 7)
    desk.dispatcher.advance(3)
    desk.dispatcher.expire(card)
    assert (desk.dispatcher.claim(), answer.redelivered) == (None, False)
    desk.restart()
    desk.clock.now += 5
    again = desk.dispatcher.claim()
    assert again.to_dict() == {**answer.to_dict(), "redelivered": True}
    assert (desk.dispatcher.cursor(), desk.dispatcher.claim()) == (7, None)
    desk.dispatcher.finish(answer.id)
    desk.restart()
    desk.clock.now += 5
    assert desk.dispatcher.claim() is None


def test_a_lease_keeps_other_workers_off_an_answer(clock):
    desk = Desk(clock, DictStore())
    answer = desk.dispatcher.accept(desk.inbox.respond(desk.send(app()), "go").data)
    other = Dispatcher(hc.Outbox(desk.agent, store=desk.store))
    for _ in range(3):
        clock.now += 4
        other.release(answer.id)
        assert other.claim() is None
        desk.dispatcher.renew(answer.id)
    desk.dispatcher.release(answer.id)
    assert other.claim().id == answer.id


def test_ask_can_be_run_again(desk):
    asked = desk.dispatcher.ask(app(n=1), artifact_id="q", title="Go?")
    desk.relay()
    answer = desk.dispatcher.accept(desk.inbox.respond("q", "go").data, handle=False)
    desk.change("q", app(n=2))
    desk.dispatcher.expire("q")
    desk.relay()
    desk.clock.now += 60
    desk.restart()
    assert desk.dispatcher.ask(app(n=1), artifact_id="q", title="Go?") == asked
    assert (desk.dispatcher.take(), desk.dispatcher.answers("q"), desk.dispatcher.claim()) == (
        [],
        [answer],
        None,
    )
    assert [desk.dispatcher.was_asked(card) for card in ("q", desk.send(app()))] == [True, False]
    for card, title in [(app(n=2), "Go?"), (app(n=1), "Stop?")]:
        with desk.refused("id_in_use"):
            desk.dispatcher.ask(card, artifact_id="q", title=title)


def test_a_plain_outbox_flushes_what_a_dispatcher_left(clock):
    desk = Desk(clock, None, max_updates=1)
    card = desk.send(status(0))
    desk.change(card, status(1))
    outbox = hc.Outbox.restore(desk.agent, desk.outbox.export())
    assert [desk.deliver(frame) for frame in iter(lambda: outbox.flush(final=True), None)] == [
        None,
        status(1),
    ]


def test_a_held_state_that_can_no_longer_go_does_not_hold_up_the_others(scene):
    stuck, other = scene.begin(app()), scene.begin(app())
    scene.outbox.stage(stuck, app(text="x" * 5000))
    scene.outbox.stage(other, app(n=1))
    state, scene.limits = scene.outbox.export(), hc.Limits(max_frame_bytes=4000)
    scene.outbox = hc.Outbox.restore(scene.codec("agent"), state)
    assert scene.deliver(scene.outbox.flush(final=True)) == app(n=1)
    with scene.refused("too_large"):
        scene.outbox.flush(final=True)
