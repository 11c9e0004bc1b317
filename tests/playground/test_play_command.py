"""`hashee-codec play`, as a process."""

import json
import socket
import subprocess
import sys

import pytest
from playground.stage import EXAMPLES, PLAY, blocks, button, playing
from playwright.async_api import expect


def form(label="Name", **more):
    send = {"tag": "action", "key": "go", "label": "Go"}
    return blocks({"tag": "input", "key": "name", "label": label, **more}, send)


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
async def test_a_card_file_is_redrawn_when_saved(browser, tmp_path):
    path = tmp_path / "card.json"
    path.write_text("{")
    async with playing(path, browser) as (process, page):
        problems = page.locator(".card[data-subtype=error]")
        await expect(problems).to_contain_text("not valid JSON")

        path.write_text(json.dumps(form(), indent=2), encoding="utf-16")
        await page.get_by_label("Name", exact=True).fill("\u202eA")
        await expect(problems).to_have_count(0)

        path.write_text(json.dumps(form(requierd=True)))
        await expect(problems).to_contain_text("/blocks/0/requierd")
        path.unlink()
        await expect(problems).to_contain_text("No such file")

        path.write_text(json.dumps(form("Full name")))
        await expect(page.get_by_role("textbox", name="Full name")).to_have_value("\u202eA")
        for _ in range(2):
            await button(page, "Go").click()
            line = await process.stdout.readline()
            assert line.isascii() and json.loads(line)["values"] == {"name": "\u202eA"}

        path.write_text(json.dumps({"artifact": form(), "title": "Titled", "conversation_id": "real"}))
        await expect(page.locator(".card h2")).to_have_text("Titled")
        await expect(page.get_by_role("textbox")).to_have_value("\u202eA")
    errors = (await process.stderr.read()).decode()
    assert "/blocks/0/requierd" in errors and "Traceback" not in errors


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
async def test_an_agents_file_goes_on_answering_after_main_returns(browser):
    async with playing(EXAMPLES / "agents" / "vote.py", browser) as (_, page):
        await page.get_by_role("radio", name="Rice").check()
        await button(page, "Vote").click()
        await expect(page.locator(".count")).to_have_text(["0", "1", "0"])


@pytest.mark.skipif(sys.platform == "win32", reason="it sends SIGINT")
async def test_the_terminal_has_an_agents_refusals_answers_and_outcome(browser):
    async with playing(EXAMPLES / "agents" / "approval.py", browser) as (process, page):
        await page.get_by_label("Answer as").select_option("person-2")
        await button(page, "Approve").click()
        await expect(page.locator(".note")).to_contain_text("refused: this sender may not answer this card")
        await page.get_by_label("Answer as").select_option("person-1")
        await button(page, "Deny").click()
        await expect(page.locator(".card")).to_contain_text("Denied")
        answer = {"sender_id": "person-1", "revision": 0, "ref_action": "deny", "values": {}}
        assert json.loads(await process.stdout.readline()) == answer
        assert await process.stdout.readline() == b"Denied by person-1\n"
        card = await page.locator(".row").get_attribute("data-id")
    (refusal,) = (await process.stderr.read()).decode().splitlines()[1:]
    assert refusal.startswith('refused "approve" from person-2 on card "Delete two branches?')
    assert refusal.endswith(f"({card}): this sender may not answer this card")


@pytest.mark.parametrize(
    ("source", "words"),
    [
        ("def main(agent): pass", "async def main(agent)"),
        ("async def main(agent:", "SyntaxError"),
        ("import sibling\nasync def main(agent):\n    sibling.absent", 'agent.py", line 3'),
    ],
)
def test_a_broken_agent_is_explained(tmp_path, source, words):
    (tmp_path / "sibling.py").touch()
    (tmp_path / "agent.py").write_text(source)
    result = subprocess.run([*PLAY, tmp_path / "agent.py"], capture_output=True, text=True, timeout=60)
    assert result.returncode == 1 and words in result.stderr


def test_a_port_in_use_is_explained():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = str(taken.getsockname()[1])
        command = [*PLAY, EXAMPLES / "cards" / "vote.json", "--port", port]
        result = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert result.returncode == 1 and port in result.stderr and "Traceback" not in result.stderr
