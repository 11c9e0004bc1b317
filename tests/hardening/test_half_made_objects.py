"""An object made by `__new__` alone, or initialised again, may raise anything but never crashes."""

from contextlib import suppress
from itertools import product

import pytest
from hardening.calls import KEY, Chat, card, in_child

import hashee_codec as hc

CLASSES = "Codec Decoded Frame FrameKey Group Header Identity Inbox Key Ledger Limits Message Outbox".split()
CLASSES += ["PublicIdentity", "Recipients"]
ME = hc.Identity.generate("agent")


def made(name):
    """A working object of each class that users construct."""
    chat = Chat()
    group = hc.Group(ME, [], admin="agent", conversation_id="c1")
    group.rotate()
    objects = [chat.codec, chat.inbox, chat.outbox, group, hc.Ledger(rate=5), hc.Limits(), hc.Key.generate()]
    objects += [hc.Recipients(ME, []), hc.Identity.generate("a"), hc.Identity.generate("b").public]
    return next((item for item in objects if type(item).__name__ == name), None)


def use(thing):
    """Reads each attribute and calls each method of `thing`, and passes it wherever its class is taken."""
    chat = Chat()
    frame = chat.outbox.resend("card")
    header, answer = hc.inspect(frame.data), chat.inbox.respond("card", "go")
    grant = hc.Group(ME, [], admin="agent", conversation_id="c1").rotate()[0]
    singles = ("card", card(), frame, frame.data, answer.data, grant, header, ME.public, [ME.public], thing)
    arguments = [(), *zip(singles), ("card", card(1)), ("card", "go"), ("c1", "agent")]
    answering = {"ref_artifact": "card", "revision": 1}
    options = [{}, {"sender_id": "agent"}, answering, {**answering, "ref_action": "go"}]
    options.append({**answering, "artifact": card()})
    names = [name for name in dir(thing) if not name.startswith("_")]
    names += ["__repr__", "__hash__", "__eq__", "__len__", "__reduce__"]
    calls = [
        lambda name=name, given=given, named=named: getattr(thing, name)(*given, **named)
        for name, given, named in product(names, arguments, options)
    ]

    class Returning:
        sealing_key = opening_key = staticmethod(lambda *_: thing)

    def round_trip(sealer, **options):
        codec = hc.Codec(sealer, conversation_id="c1", sender_id="agent", **options)
        with suppress(Exception):
            codec.open(frame.data)
        codec.open(hc.Outbox(codec).send(card()).data)

    calls += [
        lambda: round_trip(thing),
        lambda: round_trip(Returning()),
        lambda: round_trip(KEY, limits=thing),
        lambda: round_trip(hc.Recipients(thing, [ME.public])),
        lambda: round_trip(hc.Recipients(ME, [thing])),
        lambda: hc.Group(thing, [ME.public], admin="agent", conversation_id="c1").rotate(),
        lambda: hc.Group(ME, [thing], admin=thing, conversation_id="c1").export(),
        lambda: hc.Recipients(ME, []).only(thing),
        lambda: use(hc.Outbox(thing)) if type(thing) is hc.Codec else None,
        lambda: use(hc.Inbox(thing)) if type(thing) is hc.Codec else None,
        lambda: hc.Ledger().admit(thing, sender_id="agent"),
        lambda: KEY.opening_key(thing),
        lambda: chat.outbox.failed(thing),
        lambda: chat.codec.seal_push(thing, preview="Hi"),
        lambda: hc.loads(hc.dumps([[1]], limits=thing), limits=thing),
        lambda: hc.loads("[[1]]", limits=thing),
        lambda: hc.preview(card(), limits=thing),
        lambda: hc.apply(card(), {}, limits=thing),
    ]
    for call in calls:
        try:
            call()
        except SystemError:  # C code that broke the interpreter's rules
            raise
        except Exception:
            pass


def use_bare_objects():
    for name in CLASSES:
        kind = getattr(hc, name)
        use(kind.__new__(kind))
    return len(CLASSES)


def test_objects_made_by_new_alone():
    assert in_child(use_bare_objects) == len(CLASSES)


def use_objects_initialised_again():
    """Each attempt fails at another point of some `__init__`, or succeeds."""
    attempts = [
        ((KEY,), {"conversation_id": "c2", "limits": 5}),
        ((5,), {"conversation_id": "c2", "sender_id": "agent"}),
        ((KEY,), {"conversation_id": "c2"}),
        ((Chat().reader,), {"compact": 5}),
        ((Chat().reader,), {}),
        ((ME, [5]), {}),
        ((ME, [5]), {"admin": "nobody", "conversation_id": "c1"}),
        ((ME, []), {"admin": "agent"}),
        ((), {"rate": -1}),
        ((), {"max_blocks": 1, "max_depth": 10**9}),
        (("id", bytes(32), bytes(32)), {}),
        (("id", bytes(32), None), {}),
    ]
    used = 0
    for name, (given, named), bare in product(CLASSES, attempts, (False, True)):
        kind = getattr(hc, name)
        thing = kind.__new__(kind) if bare else made(name)
        try:
            kind.__init__(thing, *given, **named)
        except TypeError:  # not this class's arguments
            continue
        except hc.CodecError:
            pass
        use(thing)
        used += 1
    return used


def test_objects_initialised_again_or_half_way():
    assert in_child(use_objects_initialised_again) >= len(CLASSES)


def initialise_during_a_call():
    chat = Chat()

    class Resetting(dict):
        def items(self):
            with suppress(Exception):
                chat.codec.__init__(hc.Key.generate(), conversation_id="c2")
            with suppress(Exception):
                chat.outbox.__init__(Chat().codec)
            return super().items()

    with suppress(hc.CodecError, RuntimeError):
        chat.outbox.update("card", card(Resetting(a=1)))
    return "survived"


def test_objects_initialised_again_during_their_own_call():
    assert in_child(initialise_during_a_call) == "survived"


def change_the_default_limits():
    limits = Chat().codec.limits
    with suppress(TypeError, hc.CodecError):
        limits.__init__(max_depth=1)
    return Chat().codec.limits.max_depth


def test_the_default_limits_cannot_be_changed():
    assert in_child(change_the_default_limits) == 64


def test_a_codec_given_another_sealer_does_not_go_on_with_the_old_key():
    chat = Chat()
    try:
        chat.codec.__init__(hc.Recipients(ME, []), conversation_id="c1")
    except (TypeError, hc.CodecError):
        return
    with pytest.raises(hc.OpenError):
        chat.reader.open(chat.codec.seal_artifact(card()).data)
