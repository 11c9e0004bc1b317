"""A card's file, saved again and again while a person fills it in."""

import asyncio
import json

import pytest
from playground.stage import blocks, button
from playwright.async_api import expect

from hashee_codec.cli.play import watch


@pytest.fixture
def save(runner, stage, tmp_path, monkeypatch):
    monkeypatch.setattr(watch, "_POLL_SECONDS", 0.005)
    path = tmp_path / "card.json"

    def save(*fields, **options):
        name, go = (
            {"tag": "input", "key": "name", "label": "Name"},
            {"tag": "action", "key": "go", "label": "Go"},
        )
        (draft := tmp_path / "draft").write_text(
            json.dumps({"artifact": blocks(*fields, name, go), **options})
        )
        draft.replace(path)

    save(title="First")
    watching = runner.get_loop().create_task(watch.show_file(path, stage.agent))
    yield save
    watching.cancel()
    runner.run(asyncio.wait([watching]))


async def test_typing_outlasts_new_titles_and_any_number_of_saves(stage, save):
    page = stage.page
    await page.get_by_label("Name").fill("Ada")
    for number in range(105):
        save(
            {"tag": "text", "content": f"Save {number}."},
            title=f"Title {number // 50}",
            summary=str(number // 40),
        )
        await page.wait_for_function(
            "words => document.body.innerText.includes(words)", arg=f"Save {number}."
        )
    await expect(page.locator(".card h2")).to_have_text(["Title 2"])
    await expect(page.locator(".notification")).to_contain_text("Title 2")
    await expect(page.locator(".row")).to_have_count(1)
    await page.keyboard.type("m\n")
    assert await stage.answer() == ("go", {"name": "Adam"})


async def test_a_problem_is_in_view_while_a_field_has_the_focus_and_then_leaves_no_trace(stage, save):
    page, tall = stage.page, {"tag": "text", "content": "line\n\n" * 80}
    await expect(page.locator("h2")).to_have_text("First")
    for _ in range(2):
        save(tall, title="Tall")
        await expect(page.locator(".card:visible h2")).to_have_text(["Tall"])
        await expect(page.locator(".card:visible")).to_have_count(1)
        await page.get_by_label("Name").fill("Ada")
        await button(page, "Go").scroll_into_view_if_needed()
        save({"tag": "text", "contnet": ""})
        await expect(page.get_by_text("/artifact/blocks/0/contnet")).to_be_in_viewport(ratio=1)
        await expect(page.get_by_label("Name")).to_be_focused()
