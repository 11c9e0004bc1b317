"""What a person enters: it survives updates, and is sent as an answer that the Outbox accepts."""

from agent.rig import app, until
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
    await expect(stage.page.locator(".answer")).to_contain_text('"room":"Garden"')


async def test_what_the_outbox_would_refuse_is_marked_and_not_sent(stage):
    _, card = await stage.show(GALLERY["inputs"][0])
    for label, wrong in [("Topic", " \x85"), ("Day", "12027-01-01"), ("People", "13")]:
        await card.get_by_label(label).fill(wrong)
    await button(card, "Book").click()
    faults = ["Fill in this field.", "Enter 9999-12-31 or earlier.", "Enter 12 or less.", "Choose one."]
    await expect(card.locator(".fault")).to_have_text(faults)
    await expect(card.get_by_label("People")).to_have_accessible_description("Enter 12 or less.")
    await expect(card.get_by_label("Topic")).to_be_focused()
    await expect(card.get_by_role("status")).to_contain_text("Not sent")

    await card.get_by_label("Topic").fill("A")
    await expect(card.locator(".fault")).to_have_text(faults[1:])
    await card.get_by_label("Day").fill("")
    await button(card, "Cancel").click()  # it may leave a value out, but may not drop a wrong one
    await expect(card.locator(".fault")).to_have_text(["Enter 12 or less."])

    await card.get_by_label("People").fill("")
    await button(card, "Cancel").click()
    values = {"topic": "A", "day": None, "people": None, "room": None, "minutes": 30}
    assert await stage.answer() == ("cancel", values | {"notes": "", "screen": False})
    assert len(stage.relay.frames()) == 2


async def test_a_number_is_sent_as_typed_or_not_at_all(stage):
    _, card = await stage.show(blocks(box("n", variant="number"), SEND), responses="many")
    field = card.get_by_label("n")
    for typed in ["4111111111111111111", "9007199254740992", "0.12345678901234567890", "1e-400"]:
        await field.fill("1")
        await expect(card.locator(".fault")).to_have_count(0)
        await field.fill(typed)
        await field.press("Enter")
        await expect(card.locator(".fault")).to_contain_text("too many digits")
    for typed, sent in [("9007199254740991", 2**53 - 1), ("-00.10", -0.1), ("1.5e30", 1.5e30), ("0", 0)]:
        await field.fill(typed)
        await field.press("Enter")
        assert await stage.answer() == ("send", {"n": sent})


async def test_typing_outlasts_a_change_of_variant(stage):
    def form(variant, choice):
        menu = {"tag": "select", "key": "menu", "label": "menu", "options": ["x", "y"], "variant": choice}
        return blocks(box("n", variant=variant), menu, SEND)

    card_id, card = await stage.show(form("text", "dropdown"))
    await card.get_by_label("menu").select_option(label="y")
    field = card.get_by_label("n", exact=True)
    await field.fill("12")
    for variant in ("textarea", "date", "number"):
        await stage.update(card_id, form(variant, "radio"))
        await expect(field).to_be_focused()
    await button(card, "Send").click()
    assert await stage.answer() == ("send", {"n": 12, "menu": "y"})


async def test_a_mark_follows_the_card_and_a_field_that_has_gone_is_forgotten(stage):
    card_id, card = await stage.show(blocks(box("age", variant="number", max=5), SEND))
    await card.get_by_label("age").fill("7")
    await button(card, "Send").click()
    await stage.update(card_id, blocks(box("age", variant="number", max=6), SEND))
    await expect(card.locator(".fault")).to_have_text("Enter 6 or less.")
    await stage.update(card_id, blocks(SEND))
    await stage.update(card_id, blocks(box("age", variant="number", value=1), SEND))
    await expect(card.get_by_label("age")).to_have_value("1")
    await expect(card.locator(".fault")).to_have_count(0)


async def test_each_person_has_their_own_entries_and_a_reload_keeps_the_person(stage):
    _, card = await stage.show(GALLERY["vote_card"][0])
    person = stage.page.get_by_label("Answer as")
    await card.get_by_role("radio", name="Rice").check()
    await person.select_option("person-2")
    await expect(card.locator(":checked")).to_have_count(0)
    await button(card, "Vote").click()
    await expect(card.locator(".fault")).to_have_text("Choose an option.")
    await person.select_option("person-1")
    await expect(card.get_by_role("radio", name="Rice")).to_be_checked()
    await expect(card.get_by_role("status")).to_be_empty()

    await person.select_option("person-3")
    await stage.page.reload()
    await card.get_by_role("radio", name="Noodles").check()
    await button(card, "Vote").click()
    assert (await until(lambda: stage.events))[0].sender_id == "person-3"


async def test_a_vote_takes_options_with_ids_and_keeps_the_tick_as_votes_come(stage):
    def vote(rice):
        options = [{"id": "n", "label": "Noodles", "votes": 2}, {"id": "r", "label": "Rice", "votes": rice}]
        return app("vote_card", options=options)

    card_id, card = await stage.show(vote(0))
    await card.get_by_role("radio", name="Rice").check()
    await stage.update(card_id, vote(5))
    await expect(card.locator(".count")).to_have_text(["2", "5"])
    await button(card, "Vote").click()
    assert await stage.answer() == ("vote", {"choices": ["r"]})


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
    for typed, fault in [("0", "Enter 1 or more."), ("1.5", "Enter a whole number.")]:
        await card.get_by_label("Seats").fill(typed)
        await button(card, "Submit").click()
        await expect(card.locator(".fault")).to_have_text(fault)
    await card.get_by_label("Seats").fill("3")
    await card.get_by_label("Plan").select_option(label="Team")
    await button(card, "Submit").click()
    assert await stage.answer() == (
        "submit",
        {"name": "A", "pin": "", "seats": 3, "plan": "Team", "news": False},
    )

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
