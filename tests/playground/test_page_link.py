"""The page when its line to the relay fails."""

from agent.rig import app, job, until
from playground.stage import button
from playwright.async_api import expect

import hashee_codec as hc


def sent_by_page(stage):
    return [frame for frame in stage.relay.frames() if hc.inspect(frame).type == "artifact_response"]


async def test_rest_takes_over_from_a_cut_websocket_and_hands_back(stage):
    card_id, card = await stage.show(app("counter", n=0))
    stage.relay.cut(for_good=True)
    await expect(stage.page.locator("#link")).to_have_text("REST")
    await button(card, "Respond").click()
    assert await stage.answer() == ("submit", {})
    await stage.update(card_id, app("counter", n=1))
    await expect(card).to_contain_text('"n": 1')
    assert stage.relay.posts == 2

    stage.relay.sockets_allowed = True
    await expect(stage.page.locator("#link")).to_have_text("WebSocket")


async def test_an_answer_whose_reply_is_lost_is_stored_once(stage):
    _, card = await stage.show(app("counter"))
    stage.relay.lose_next_reply = True
    await button(card, "Respond").click()
    await expect(card.get_by_role("status")).to_have_text("Your last answer counted.")
    assert (len(stage.relay.replies), len(sent_by_page(stage))) == (3, 1)


async def test_both_sides_catch_up_with_a_restarted_relay(stage):
    job_id, job_card = await stage.show(job(0))
    _, card = await stage.show(app("counter"))

    async def meanwhile():
        await expect(stage.page.locator("#link")).to_have_text("Reconnecting")
        await button(card, "Respond").click()
        await stage.agent.update_artifact(job_id, job(75))

    await stage.restart_relay(meanwhile)
    assert await stage.answer() == ("submit", {})
    await expect(job_card).to_contain_text("75%")
    await stage.page.reload()
    await expect(job_card).to_contain_text("75%")
    assert (await stage.page.locator(".card").count(), len(sent_by_page(stage))) == (2, 1)


async def test_a_stalled_socket_does_not_show_as_connected(stage):
    card_id, card = await stage.show(app("counter", n=0))
    stage.relay.sockets_allowed = False
    for connection in stage.relay.connections:
        connection.pause_reading()
    await expect(stage.page.locator("#link")).to_have_text("REST")
    stage.relay.cut(for_good=True)  # the agent's, which would take longer to notice
    await stage.update(card_id, app("counter", n=1))
    await expect(card).to_contain_text('"n": 1')


async def test_an_answer_that_is_still_sending_outlasts_a_reload(stage):
    _, card = await stage.show(app("counter"))
    stage.relay._admit = lambda frame: stage.relay.replies.append(None) or {"status": 503}
    await button(card, "Respond").click()
    await until(lambda: None in stage.relay.replies)
    await stage.page.reload()
    await expect(card.get_by_role("status")).to_have_text("Sending…")
    del stage.relay._admit
    assert await stage.answer() == ("submit", {})
    await expect(card.get_by_role("status")).to_have_text("Your last answer counted.")
    assert len(sent_by_page(stage)) == 1


async def test_the_page_waits_out_a_429(stage):
    _, card = await stage.show(app("counter"))
    stage.relay.busy_for = 0.4
    await button(card, "Respond").click()
    assert await stage.answer() == ("submit", {})
    assert [reply["status"] for reply in stage.relay.replies] == [200, 429, 200]


async def test_the_key_never_reaches_the_relay_and_a_wrong_address_says_so(stage):
    page, address, seen = stage.page, stage.page.url, []
    page.on("request", lambda request: seen.append(f"{request.url.partition('#')[0]} {request.headers}"))
    await stage.show(job(0))
    await page.reload()
    await page.locator(".card").wait_for()
    assert seen and stage.key.export().hex() not in "".join(seen)

    for wrong, words in [
        (address.replace(stage.relay.token, "other"), "earlier run"),
        (address.replace(stage.key.export().hex(), "0" * 64), "not for this key"),
        (stage.relay.url, "incomplete"),
    ]:
        await page.goto("about:blank")
        await page.goto(wrong)
        await expect(page.get_by_role("alert")).to_contain_text(words)
        assert await page.locator(".card").count() == 0
