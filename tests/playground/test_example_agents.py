"""Each example, played in the browser."""

import asyncio
import random
import time

import pytest
from agent.rig import app, until
from playground.stage import button, example_agent
from playwright.async_api import expect

import hashee_codec as hc


async def test_project_form(stage, capsys):
    running = asyncio.create_task(example_agent("project_form")["main"](stage.agent))
    await stage.page.get_by_label("Project name").fill("Atlas")
    await stage.page.get_by_label("Description").fill("*Maps*\nand charts")
    await button(stage.page, "Create Project").click()
    await running
    await expect(stage.page.locator(".card")).to_contain_text("Project created")
    assert await stage.page.locator("td div").all_inner_texts() == ["Atlas", "*Maps*\nand charts"]
    assert capsys.readouterr().out == "Created 'Atlas' for person-1\n"


async def test_approval(stage, capsys):
    example = example_agent("approval")
    running = asyncio.create_task(example["main"](stage.agent))
    await button(stage.page, "Approve").click()
    await expect(stage.page.locator(".card")).to_contain_text("Approved")
    await running

    example["CALL"]["timeout_ms"] = 1
    await example["main"](stage.agent)
    await expect(stage.page.locator(".card").last).to_contain_text("Not answered in time")
    assert capsys.readouterr().out == "Approved by person-1\nNot answered in time\n"


async def test_progress(stage):
    main = example_agent("progress")["main"]
    main.__globals__["FILES"] = 60
    await main(stage.agent)
    await expect(stage.page.locator(".card")).to_contain_text("Indexed 60 files")
    await expect(stage.page.locator("progress")).to_have_attribute("value", "100")


async def test_vote(stage):
    await example_agent("vote")["main"](stage.agent)
    for person, choice in [(1, "Rice"), (2, "Rice"), (3, "Noodles"), (1, "Dumplings")]:
        await stage.page.get_by_label("Answer as").select_option(f"person-{person}")
        await stage.page.get_by_role("radio", name=choice).check()
        await button(stage.page, "Vote").click()
    await expect(stage.page.locator(".count")).to_have_text(["1", "1", "1"])


async def test_tic_tac_toe_with_a_reload_mid_game(stage):
    await example_agent("tic_tac_toe")["main"](stage.agent)
    squares = stage.page.locator(".squares button")
    await squares.nth(0).press("Enter")
    await expect(squares).to_have_text(["X", "", "", "", "O", "", "", "", ""])
    await expect(squares.nth(0)).to_be_focused()

    await stage.page.reload()
    await expect(squares).to_have_text(["X", "", "", "", "O", "", "", "", ""])
    await squares.nth(1).click()
    await expect(squares.nth(2)).to_have_text("O")
    await squares.nth(8).click()
    await expect(stage.page.locator(".message")).to_have_text("I win")
    await button(stage.page, "Play again").click()
    await expect(squares).to_have_text([""] * 9)


async def test_guess_number(stage, monkeypatch):
    monkeypatch.setattr(random, "randint", lambda low, high: 37)
    await example_agent("guess_number")["main"](stage.agent)
    await stage.page.get_by_role("spinbutton").focus()
    again = "You have tried 50 already: it is too high"
    for number, hint in [(50, "50 is too high"), (25, "25 is too low"), (50, again), (37, "37 is right")]:
        await stage.page.keyboard.type(f"{number}\n")
        await expect(stage.page.locator(".message")).to_have_text(hint)
    await expect(button(stage.page, "Play again")).to_be_visible()


@pytest.mark.parametrize(
    ("name", "move"), [("tic_tac_toe", {"cell": 0}), ("guess_number", {"number": 50}), ("game_2048", {})]
)
async def test_a_late_play_again_leaves_a_running_game_alone(stage, monkeypatch, name, move):
    monkeypatch.setattr(random, "randint", lambda low, high: 37)
    await example_agent(name)["main"](stage.agent)
    (card,) = stage.agent.outbox.live_ids()
    person = hc.Codec(stage.key, conversation_id=stage.relay.conversation_id, sender_id="person-1")
    handled = []
    stage.agent.on_event(handled.append)

    async def after(action, values):
        handled.clear()
        stage.relay._admit(person.seal_response(ref_artifact=card, ref_action=action, values=values).data)
        await until(lambda: handled)
        await stage.agent.flush()
        return stage.agent.outbox.card(card).artifact

    running = await after("move", move)
    assert await after("restart", {}) == running


def test_2048_slides_and_merges_each_tile_once():
    slide = example_agent("game_2048")["slide"]
    board = [2, 2, 2, 2, 4, 0, 2, 2, 0, 0, 0, 8, 2, 4, 8, 16]
    assert slide(board, "left") == ([4, 4, 0, 0, 4, 4, 0, 0, 8, 0, 0, 0, 2, 4, 8, 16], 12)
    assert slide(board, "down") == ([0, 0, 0, 0, 2, 0, 0, 4, 4, 2, 4, 8, 2, 4, 8, 16], 8)


async def test_2048_keeps_its_place_and_every_key_press_through_a_rollover(stage):
    main = example_agent("game_2048")["main"]
    # One tile that grows with each move, so that the game cannot end early.
    main.__globals__["add_tile"] = lambda board: [0] * 5 + [max(board) + 2] + [0] * 10
    await main(stage.agent)
    (card,) = stage.agent.outbox.live_ids()
    for spent in range(1, 100):
        await stage.agent.update_artifact(card, app("2048", score=spent), final=True)
    page, tiles = stage.page, stage.page.locator(".tiles")
    await expect(page.locator(".row")).to_have_attribute("data-revision", "99")
    await page.clock.install()
    await page.clock.pause_at(time.time() + 120)  # the wait for the next card must not run out
    await tiles.focus()
    place = await tiles.bounding_box()

    # The new card is held back, so that presses are made between the expiry and its arrival.
    admit = stage.relay._admit
    stage.relay._admit = lambda frame: (
        {"status": 503} if hc.inspect(frame).type == "artifact" else admit(frame)
    )
    await page.keyboard.press("ArrowLeft")
    await until(lambda: hc.inspect(stage.relay.frames()[-1]).type == "artifact_expire")
    for presses in (2, 3):
        await page.keyboard.press("ArrowUp")
        await until(lambda presses=presses: len(stage.events) == presses)
        await expect(page.locator(".answer[data-state=counted]")).to_have_count(2)
    del stage.relay._admit
    for _ in range(20):
        await page.keyboard.press("ArrowLeft")

    await expect(tiles).to_have_text(str(4 + 2 * 23))
    await expect(page.locator(".row")).to_have_attribute("data-id", stage.agent.outbox.latest_id(card))
    await expect(tiles).to_be_focused()
    assert (await tiles.bounding_box(), stage.refusals) == (place, [])
    await page.reload()
    await expect(tiles).to_have_text(str(4 + 2 * 23))
    await expect(page.locator(".card")).to_have_count(1)
