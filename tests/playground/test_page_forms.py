"""What a person enters: it survives updates, and is sent as an answer that the Outbox accepts."""

from agent.rig import app
from playground.gallery import GALLERY
from playground.stage import blocks, button
from playwright.async_api import expect

SEND = {"tag": "action", "key": "send", "label": "Send", "variant": "primary"}


def box(key, **fields):
    return {"tag": "input", "key": key, "label": key, **fields}


async def test_every_input_by_keyboard_alone(stage):
    _, card = await stage.show(GALLERY["inputs"][0])
    keyboard = stage.page.keyboard
    await card.get_by_label("Topic").focus()
    # The date's picker takes a Tab of its own.
    for typed in ["Plans 😀", "03042027", "", "7", "G", None, "one\ntwo", " "]:
        await (keyboard.press("ArrowDown") if typed is None else keyboard.type(typed))
        await keyboard.press("Tab")
    await keyboard.press("Enter")
    values = {"topic": "Plans 😀", "day": "2027-03-04", "people": 7, "room": "Garden", "minutes": 60}
    assert await stage.answer() == ("book", values | {"notes": "one\ntwo", "screen": True})
    await expect(card).to_contain_text("Answer sent")
    await expect(stage.page.locator(".answer")).to_contain_text('"room":"Garden"')


async def test_what_the_outbox_would_refuse_is_not_sent(stage):
    _, card = await stage.show(GALLERY["inputs"][0])
    for label, wrong, right in [("Topic", " \x85", "A"), ("Day", "12027-01-01", ""), ("People", "13", "")]:
        await card.get_by_label(label).fill(wrong)
        await button(card, "Book").click()
        await expect(card.get_by_label(label)).to_be_focused()
        await card.get_by_label(label).fill(right)
    await button(card, "Book").click()
    await expect(card.get_by_label("Room")).to_be_focused()

    await card.get_by_label("People").fill("99")
    await button(card, "Cancel").click()
    values = {"topic": "A", "day": None, "minutes": 30, "notes": "", "screen": False}
    assert (await stage.answer(), len(stage.relay.frames())) == (("cancel", values), 2)


async def test_enter_presses_the_primary_action_and_no_other(stage):
    wipe = {"tag": "action", "key": "wipe", "label": "Wipe", "variant": "danger"}
    _, card = await stage.show(blocks(box("name"), wipe, SEND))
    await card.get_by_label("name").press("Enter")
    assert await stage.answer() == ("send", {"name": ""})


async def test_options_keep_their_types_and_keys_can_be_anything(stage):
    options = ["", "1", {"value": 1, "label": "one"}, {"value": False, "label": "no"}]
    selects = [{"tag": "select", "key": key, "label": key, "options": options} for key in ("a", "b", "c")]
    odd = ["__proto__", "querySelectorAll", "submit", 'x"]']
    _, card = await stage.show(blocks(*selects, *(box(key, value=key) for key in odd), SEND))
    for control, index in zip(await card.locator("select").all(), (1, 3, 4), strict=True):
        await control.select_option(index=index)
    await button(card, "Send").click()
    assert await stage.answer() == ("send", {"a": "", "b": 1, "c": False} | {key: key for key in odd})


async def test_an_update_keeps_typing_choices_and_focus(stage):
    def form(value, *more):
        choice = {"options": ["x", "y", "z"], "value": value}
        return [
            box("first", value=value),
            box("untouched", value=value),
            box("story", variant="textarea", value=value),
            {"tag": "select", "key": "menu", "label": "menu", **choice},
            {"tag": "select", "key": "radio", "variant": "radio", **choice},
            *more,
        ]

    card_id, card = await stage.show(blocks(*form("x"), SEND))
    await card.get_by_label("menu").select_option(label="y")
    await card.get_by_role("radio", name="y").check()
    await card.get_by_label("story").fill("mine")
    await card.get_by_label("first").fill("hello")
    await stage.page.keyboard.press("ArrowLeft")

    await stage.update(card_id, blocks(*form("z"), SEND))
    await stage.page.keyboard.type("1")
    await stage.update(card_id, blocks(*form("z", {"tag": "text", "content": "New"})[::-1], SEND))
    await stage.page.keyboard.type("2\n")
    values = {"first": "hell12o", "untouched": "z", "story": "mine", "menu": "y", "radio": "y"}
    assert await stage.answer() == ("send", values)


async def test_what_payloads_and_apps_answer(stage):
    _, card = await stage.show(GALLERY["form"][0])
    await card.get_by_label("Name").fill("A")
    await card.get_by_label("Seats").fill("3")
    await button(card, "Submit").click()
    assert await stage.answer() == ("submit", {"name": "A", "pin": "", "seats": 3, "news": False})

    for name, label, action in [
        ("info", "Snooze", "snooze"),
        ("approval", "Approve", "approve"),
        ("tool_call", "Deny", "deny"),
        ("fallback", "Respond", "submit"),
    ]:
        await button((await stage.show(GALLERY[name][0]))[1], label).click()
        assert await stage.answer() == (action, {})

    _, card = await stage.show(app("vote_card", options=["a", "b", "c"], multiple=True))
    for name in "ac":
        await card.get_by_role("checkbox", name=name).check()
    await button(card, "Vote").click()
    assert await stage.answer() == ("vote", {"choices": ["a", "c"]})

    _, card = await stage.show(GALLERY["text_form"][0])
    await card.get_by_role("textbox").fill("Orbit")
    await button(card, "Send").click()
    assert await stage.answer() == ("submit", {"text": "Orbit"})
    await expect(card.get_by_role("textbox")).to_have_value("")


async def test_an_ended_card_takes_no_answer(stage):
    await stage.page.clock.install()
    card_id, card = await stage.show(blocks(SEND), title="Soon over", ttl=3600)
    await stage.page.clock.fast_forward(3602_000)
    await expect(button(card, "Send")).to_be_disabled()

    card_id, card = await stage.show(blocks(SEND), title="Withdrawn")
    await stage.agent.expire_artifact(card_id)
    await expect(card).to_have_text("WithdrawnEnded")
