"""Each example, played in the browser."""

import asyncio
import random

from agent.rig import app
from playground.stage import button, example_agent
from playwright.async_api import expect


async def test_project_form(stage):
    await example_agent("project_form")["main"](stage.agent)
    await stage.page.get_by_label("Project name").fill("Atlas")
    await stage.page.get_by_label("Description").fill("Maps")
    await button(stage.page, "Create Project").click()
    await expect(stage.page.locator(".card")).to_contain_text("Created Atlas")
    assert await stage.answer() == ("submit", {"name": "Atlas", "description": "Maps"})


async def test_approval(stage):
    running = asyncio.create_task(example_agent("approval")["main"](stage.agent))
    await stage.page.get_by_label("Answer as").select_option("person-2")
    await button(stage.page, "Approve").click()
    await expect(stage.page.locator(".card")).to_contain_text("Answer sent")
    await stage.page.get_by_label("Answer as").select_option("person-1")
    await button(stage.page, "Deny").click()
    await expect(stage.page.locator(".card")).to_contain_text("Denied")
    await running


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
    for number, hint in [(50, "too high"), (25, "too low"), (37, "right")]:
        await stage.page.keyboard.type(f"{number}\n")
        await expect(stage.page.locator(".message")).to_have_text(f"{number} is {hint}")
    await expect(button(stage.page, "Play again")).to_be_visible()


def test_2048_slides_and_merges_each_tile_once():
    slide = example_agent("game_2048")["slide"]
    board = [2, 2, 2, 2, 4, 0, 2, 2, 0, 0, 0, 8, 2, 4, 8, 16]
    assert slide(board, "left") == ([4, 4, 0, 0, 4, 4, 0, 0, 8, 0, 0, 0, 2, 4, 8, 16], 12)
    assert slide(board, "down") == ([0, 0, 0, 0, 2, 0, 0, 4, 4, 2, 4, 8, 2, 4, 8, 16], 8)


async def test_2048_goes_on_by_keyboard_past_a_rollover(stage):
    main = example_agent("game_2048")["main"]
    # One tile that grows with each move, so that the game cannot end early.
    main.__globals__["add_tile"] = lambda board: [0] * 5 + [max(board) + 2] + [0] * 10
    await main(stage.agent)
    (card,) = stage.agent.outbox.live_ids()
    for spent in range(1, 98):
        await stage.agent.update_artifact(card, app("2048", score=spent), final=True)
    await stage.page.locator(".tiles").focus()
    for move in range(1, 6):
        await stage.page.keyboard.press("ArrowLeft" if move % 2 else "ArrowUp")
        await stage.answer()
        await stage.agent.flush()
        await expect(stage.page.locator(".tiles")).to_have_text(str(4 + 2 * move))
    await expect(stage.page.locator(".card.expired")).to_have_count(1)
    await expect(stage.page.locator(".tiles")).to_be_focused()
