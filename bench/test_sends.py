"""A whole send of every card, beside its peers."""

import cards
import peers
import pytest
from cases import codec, every_card


def sending(send):
    def send_all(batch):
        for sends in batch:
            for artifact, title, summary in sends:
                send(artifact, title=title, summary=summary)

    return send_all


@every_card
def test_seal_artifact(contest, card):
    stacks = (peers.stack,) if card.is_plain else peers.loose_stacks
    for send in stacks:  # the stack does the whole job: our reader opens its frame to the same card
        theirs, ours = (
            codec.open(data) for data in (send(**card.sends[0]), codec.seal_artifact(**card.sends[0]).data)
        )
        assert theirs.title == ours.title
        assert theirs.artifact == ours.artifact or send is peers.loose_stacks[1]  # msgspec spells UTC as "Z"
    others = {"stdlib": peers.stdlib, "rfc8785": peers.canonical, "floor": peers.floor}
    if not card.is_plain:
        del others["rfc8785"]
    contenders = {"ours": sending(codec.seal_artifact), "stack": tuple(map(sending, stacks))}
    contenders |= {name: sending(send) for name, send in others.items()}
    sends = [tuple(options.values()) for options in card.sends]
    contest("seal_artifact", card.name, contenders, sends, batched=True)


@pytest.mark.parametrize("name", cards.INVALID | cards.OVERSIZE)
def test_refusal(contest, name):
    def refusing(send):
        def refuse(options):
            try:
                send(options["artifact"])
            except ValueError:
                return
            raise AssertionError("the card was sent")

        return refuse

    call = "refusing an invalid card" if name in cards.INVALID else "refusing an oversize card"
    contenders = {"ours": refusing(codec.seal_artifact), "stack": refusing(peers.stack)}
    contest(call, name, contenders, (cards.INVALID | cards.OVERSIZE)[name])
