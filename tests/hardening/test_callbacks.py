"""The caller's own code may edit the value, raise, or call the codec again, in the middle of a call."""

import threading
from datetime import datetime, timedelta, tzinfo
from enum import Enum

import pytest
from hardening.calls import KEY, TAKE_A_VALUE, Chat, card, in_child, nested

import hashee_codec as hc

every_call = pytest.mark.parametrize("call", TAKE_A_VALUE.values(), ids=TAKE_A_VALUE)


def hooked(action):
    """One value for each way in which reading a value runs its owner's code. Each runs `action`."""

    class Members(dict):
        def items(self):
            action()
            return super().items()

    class Items(list):
        def __iter__(self):
            action()
            return super().__iter__()

    class Choice(Enum):
        ONE = 1

        @property
        def value(self):
            action()
            return 1

    class Zone(tzinfo):
        def utcoffset(self, _):
            action()
            return timedelta(0)

    return [Members(a=1), Items([1]), Choice.ONE, datetime(2027, 1, 1, tzinfo=Zone()), {Choice.ONE: 1}]


HOOKS = range(len(hooked(None)))


def around(hook, edit):
    """A list whose middle item, when read, makes `edit` to the list and to both its neighbours."""
    first, last = ["first " * 9], ["last " * 9]
    value = [first, None, last]
    value[1] = hooked(lambda: [edit(part) for part in (first, last, value)])[hook]
    return value


@every_call
def test_emptying_the_value_is_harmless(call):
    for hook in HOOKS:
        value = around(hook, list.clear)
        call(Chat(), value)
        assert value == []


@every_call
def test_what_is_slipped_into_a_part_not_yet_read_is_checked(call):
    for hook in HOOKS:
        with pytest.raises(hc.ValidationError) as caught:
            call(Chat(), around(hook, lambda part: part.append(float("nan"))))
        assert caught.value.code == "not_finite"


@pytest.mark.parametrize("hook", HOOKS)
def test_what_is_slipped_into_a_part_already_read_is_not_written(hook):
    first = [1]
    value = [first, hooked(lambda: first.append(float("nan")))[hook]]
    chat = Chat()
    assert chat.inbox.receive(chat.outbox.update("card", card(value)).data)["payload"]["value"][0] == [1]


@every_call
def test_an_exception_becomes_a_codec_error_that_quotes_nothing(call):
    def fail():
        raise RuntimeError("hunter2")

    for value in hooked(fail):
        with pytest.raises(hc.ValidationError) as caught:
            call(Chat(), value)
        assert "RuntimeError" in str(caught.value) and "hunter2" not in str(caught.value)
        assert caught.value.__context__ is None


@every_call
def test_an_interrupt_passes_through_and_leaves_no_lock_held(call):
    def interrupt():
        raise KeyboardInterrupt

    chat = Chat()
    before = chat.outbox.export(), chat.inbox.export()
    for value in hooked(interrupt):
        with pytest.raises(KeyboardInterrupt):
            call(chat, value)
    after = []
    other = threading.Thread(
        target=lambda: after.extend([chat.outbox.export(), chat.inbox.export()]), daemon=True
    )
    other.start()
    other.join(30)
    assert tuple(after) == before


@every_call
def test_a_callback_may_use_the_same_codec(call):
    chat, inner = Chat(), []
    for value in hooked(lambda: inner.append(chat.codec.seal_artifact(card([5.0, "inner"])))):
        call(chat, value)
        chat.outbox = Chat().outbox  # a rollover ends the card
    assert len(inner) >= len(HOOKS)
    assert all(chat.reader.open(frame.data).artifact == card([5, "inner"]) for frame in inner)


def test_an_outer_frame_is_unharmed_by_those_sealed_inside_it():
    chat = Chat()
    value = ["before", *hooked(lambda: chat.codec.seal_artifact(card("x" * 999), title="inner"))[:3], 5.0]
    message = chat.reader.open(chat.codec.seal_artifact(card(value), title="outer").data)
    assert (message.title, message.artifact) == ("outer", card(["before", {"a": 1}, [1], 1, 5]))


def test_a_callback_cannot_change_the_card_that_is_being_updated():
    chat, codes = Chat(), []

    def expire():
        try:
            chat.outbox.expire("card")
        except hc.LifecycleError as error:
            codes.append(error.code)

    frame = chat.outbox.update("card", card(hooked(expire)[0]))
    assert codes == ["reentrant_call"]
    assert chat.inbox.receive(frame.data) == card({"a": 1})


def test_reading_the_new_card_may_spoil_the_old_one():
    old = card([1])
    with pytest.raises(hc.ValidationError):
        hc.diff(old, card(hooked(lambda: old["payload"].update(value=old))[0]))


def test_default_may_empty_the_container_that_is_being_written():
    value = {"a": [object(), "x" * 100], "b": "y" * 100}
    written = hc.dumps(value, default=lambda _: (value["a"].clear(), value.clear(), 1)[2])
    assert hc.loads(written) == {"a": [1, "x" * 100], "b": "y" * 100}


@pytest.mark.parametrize("default", [lambda value: value, lambda value: [value], lambda value: [value] * 99])
def test_a_default_that_never_ends_is_stopped(default):
    with pytest.raises(hc.ValidationError):
        hc.dumps(object(), default=default)


@every_call
def test_a_subclass_that_never_ends_is_stopped(call):
    class Endless(list):
        def __iter__(self):
            return iter(int, 1)

    with pytest.raises(hc.LimitError):
        call(Chat(hc.Limits(max_json_bytes=100_000)), Endless())


@every_call
@pytest.mark.parametrize("claimed", [str, int, float, dict, list, tuple, bytes, datetime])
def test_an_object_that_lies_about_its_class_is_refused(call, claimed):
    with pytest.raises(hc.ValidationError):
        call(Chat(), type("Liar", (), {"__class__": claimed})())


def test_methods_of_scalar_subclasses_are_never_run():
    names = "__str__ __repr__ __len__ __int__ __index__ __float__ __lt__ __getitem__ encode".split()
    traps = dict.fromkeys(names, lambda *_: pytest.fail("a subclass's method ran"))
    text, whole, real = (type("Trap", (kind,), traps) for kind in (str, int, float))
    chat = Chat()
    frame = chat.outbox.send(
        card({text("k"): [whole(1), real(2.5)]}), title=text("T"), artifact_id=text("id")
    )
    assert chat.inbox.receive(frame.data) == card({"k": [1, 2.5]})


def test_a_clock_may_edit_the_card():
    artifact = card([1])

    def clock():
        artifact["payload"]["value"].append(float("nan"))
        return 1_800_000_000

    with pytest.raises(hc.ValidationError):
        hc.Codec(KEY, conversation_id="c1", sender_id="agent", clock=clock).seal_artifact(artifact)


@pytest.mark.parametrize("converted", [-1.0, float("nan"), 1e300])
def test_a_time_is_checked_as_it_is_used(converted):
    now = type("Seconds", (int,), {"__float__": lambda _: converted})(1_800_000_000)
    codec = hc.Codec(KEY, conversation_id="c1", sender_id="agent", clock=lambda: now)
    try:
        assert hc.inspect(codec.seal_artifact(card(), ttl=5).data).expires_at == 1_800_000_005
    except hc.ValidationError as error:
        assert error.code == "invalid_argument"


def test_a_sealer_that_edits_the_card_changes_nothing_that_is_sent_or_kept():
    artifact = card([1])

    class Meddler:
        opening_key = KEY.opening_key

        def sealing_key(self, conversation_id, sender_id):
            artifact["payload"]["value"].append(float("nan"))
            return KEY.sealing_key(conversation_id, sender_id)

    outbox = hc.Outbox(hc.Codec(Meddler(), conversation_id="c1", sender_id="agent"))
    inbox = Chat().inbox
    assert inbox.receive(outbox.send(artifact, artifact_id="new").data) == card([1])
    artifact["payload"]["value"] = [2]
    assert inbox.receive(outbox.update("new", artifact).data) == outbox.card("new").artifact == card([2])


def recurse_without_end(levels):
    limits = hc.Limits(max_depth=levels + 1)
    value = nested(object(), levels)

    def again(_):
        return hc.dumps(value, default=again, limits=limits)

    try:
        again(None)
    except hc.CodecError:
        return "refused"


@pytest.mark.parametrize("levels", [0, 63, 799])
def test_callbacks_that_recurse_through_deep_values_do_not_overflow_the_stack(levels):
    assert in_child(recurse_without_end, levels) == "refused"
