"""The page says what became of an answer, and claims nothing that has not happened."""

import asyncio

from agent.rig import app, until
from playground.gallery import GALLERY
from playground.stage import blocks, button
from playwright.async_api import expect

COUNTED = "Your last answer counted."


def states(stage):
    return stage.page.locator(".answer .chip")


async def test_an_answer_is_only_delivered_until_the_agent_has_judged_it(stage):
    _, card = await stage.show(app("counter"))
    busy = asyncio.Event()
    stage.agent.on_event(lambda event: busy.wait())
    await button(card, "Respond").click()
    await expect(card.get_by_role("status")).to_have_text(COUNTED)
    await button(card, "Respond").click()
    await expect(card.get_by_role("status")).to_have_text("Delivered to the relay.")
    await expect(states(stage)).to_have_text(["delivered", "counted"])
    busy.set()
    await expect(states(stage)).to_have_text(["counted", "counted"])


async def test_a_refusal_has_its_reason_and_the_decision_stays_in_the_panel(stage):
    _, card = await stage.show(GALLERY["approval"][0])
    person, note = stage.page.get_by_label("Answer as"), card.get_by_role("status")
    await button(card, "Deny").click()
    await expect(note).to_have_text(COUNTED)
    await person.select_option("person-2")
    await expect(note).to_be_empty()
    for _ in range(3):
        await button(card, "Approve").click()
    await until(lambda: len(stage.refusals) == 3)
    for _ in range(2):
        await expect(note).to_have_text(f"Your last answer was refused: {stage.refusals[-1]}.")
        await expect(states(stage)).to_have_text(["refused", "refused", "counted"])
        await expect(stage.page.locator(".answer[data-state=counted]")).to_contain_text('"deny"')
        await stage.page.reload()
    assert [event.ref_action for event in stage.events] == ["deny"]


async def test_a_blocked_submit_replaces_the_word_on_the_one_before(stage):
    name = {"tag": "input", "key": "name", "label": "Name", "required": True}
    _, card = await stage.show(blocks(name, {"tag": "action", "key": "go", "label": "Go"}), responses="many")
    for typed, words in [("A", COUNTED), ("", "Not sent: a field was missing or wrong."), ("B", COUNTED)]:
        await card.get_by_label("Name").fill(typed)
        await button(card, "Go").click()
        await expect(card.get_by_role("status")).to_have_text(words)


async def test_an_answer_that_the_relay_turns_down_is_not_sent(stage):
    card_id, card = await stage.show(app("counter"))
    stage.relay._admit = lambda frame: {"status": 503}
    await button(card, "Respond").click()
    await expect(card.get_by_role("status")).to_have_text("Sending…")
    stage.relay._admit = lambda frame: {"status": 409, "error": "ended", "message": "it has ended"}
    await expect(card.get_by_role("status")).to_have_text("Not sent: it has ended.")
    del stage.relay._admit
    await stage.agent.expire_artifact(card_id)
    await expect(card).to_contain_text("EndedNot sent: it has ended.")


async def test_a_refused_text_goes_back_into_its_box(stage):
    _, card = await stage.show(GALLERY["text_form"][0], responders=["person-2"])
    await card.get_by_role("textbox").fill("Orbit")
    await button(card, "Send").click()
    await expect(card.get_by_role("status")).to_contain_text("may not answer")
    await expect(card.get_by_role("textbox")).to_have_value("Orbit")
