"""Every renderer draws, and nothing in a card becomes markup or a request."""

import base64

from agent.rig import app, job
from core import ByHand
from playground.gallery import GALLERY, payload
from playground.stage import blocks, button
from playwright.async_api import expect

import hashee_codec as hc
from hashee_codec.agent import HttpTransport

MARKUP = '<img src=x onerror="alert(1)"><b>bold</b>'
NO_OVERFLOW = "document.documentElement.scrollWidth <= document.documentElement.clientWidth"


async def test_every_renderer_draws_and_fits_a_phone(stage):
    await stage.page.set_viewport_size({"width": 320, "height": 640})
    for name, (artifact, words) in GALLERY.items():
        _, card = await stage.show(artifact, title=name)
        assert words in await card.text_content(), name
        assert '"ui"' not in await card.text_content() or name == "fallback"
    long = "w" * 400
    table = {"tag": "table", "key": "t", "columns": [long, "constructor"], "rows": [{long: long}]}
    wide = [table, {"tag": "code", "content": long}, {"tag": "action", "key": "a", "label": long}]
    _, card = await stage.show(blocks(*wide, {"tag": "status", "key": "s", "state": long}), title=long)
    assert await card.locator("td").all_text_contents() == [long, ""]
    assert await stage.page.evaluate(NO_OVERFLOW)


async def test_beside_a_card_stand_its_notification_and_the_relays_view(stage):
    card_id, _ = await stage.show(job(0), title="Backup", summary="Nightly")
    await stage.update(card_id, job(50))
    inspector = stage.page.locator(".inspector")
    await expect(inspector.locator(".notification")).to_have_text(stage.agent.outbox.card(card_id).preview)
    await expect(inspector).to_contain_text("revision 1")
    frame = hc.loads(stage.relay.frames()[-1])
    assert set(await inspector.locator("dt").all_text_contents()) == set(frame)
    await expect(inspector).to_contain_text(frame["encrypted_payload"][:20])


async def test_markup_stays_text(stage):
    m = MARKUP
    cards = [
        blocks(
            {"tag": "input", "key": "a", "label": m, "value": m, "placeholder": m},
            {"tag": "input", "key": m, "label": m, "variant": "textarea", "value": f"</textarea>{m}"},
            {"tag": "select", "key": "b", "label": m, "options": [m]},
            {"tag": "checkbox", "key": "c", "label": m},
            {"tag": "action", "key": "d", "label": m},
            {"tag": "text", "content": f"# {m}\n**{m}** [{m}](https://example.test/)"},
            {"tag": "status", "key": "e", "state": m, "label": m},
            {"tag": "table", "key": "f", "columns": [m], "rows": [[m]]},
            {"tag": "code", "content": m, "language": m},
            {"tag": "image", "attachment_id": m, "alt": m},
        ),
        payload("info", body=m, icon=m, actions=[{"label": m, "id": m}]),
        payload("tool_call", tool_name=m, arguments=m),
        app("vote_card", question=m, options=[m]),
        app("tic_tac_toe", board=[m] * 9, message=m),
        app(m),
    ]
    for artifact in cards:
        _, card = await stage.show(artifact, title=m, summary=m)
        assert m in await card.locator("form").text_content()
    assert await stage.page.locator("img, b").count() == 0


async def test_links_are_http_only(stage):
    urls = [
        "javascript:alert(1)",
        "data:text/html,x",
        "/frames",
        "//example.test",
        "HTTPS://example.test/a_(b)",
    ]
    # A Codec refuses such links, so this frame comes from a sender that checks nothing.
    codec = stage.agent.outbox.codec
    by_hand = ByHand(stage.key, codec.conversation_id)
    header, _ = by_hand.open(codec.seal_artifact(payload("info")).data)
    hostile = payload("info", actions=[{"label": "go", "url": url} for url in urls])
    transport = HttpTransport(rest_url=stage.relay.rest_url, token=stage.relay.token)
    await transport.send(by_hand.seal(header, {"artifact": hostile, "forwardable": False, "preview": ""}))
    await transport.close()
    await stage.show(payload("reply", text=" ".join(f"[go]({url})" for url in urls)))
    links = await stage.page.locator("a").evaluate_all("links => links.map(a => [a.href, a.rel])")
    assert links == [["https://example.test/a_(b)", "noopener noreferrer"]] * 2


async def test_markdown(stage):
    plain = "q3_cost_table.csv; 2 * 3 * 4"
    _, card = await stage.show(payload("reply", text=rf"**a *b* c** `*d*` ~~e~~ _f_ \*g\* {plain}"))
    expected = f"<strong>a <em>b</em> c</strong> <code>*d*</code> <del>e</del> <em>f</em> *g* {plain}"
    assert await card.locator(".prose span").inner_html() == expected
    for run in ("[", "[a](", "**a ", "*a ", " _a", "`", " ", "**a*"):
        _, card = await stage.show(payload("reply", text=f"a {run * (60_000 // len(run))} end"))
        assert "end" in await card.locator(".prose").text_content()


async def test_a_remote_image_loads_only_on_a_click(stage):
    pixels = base64.b64decode(GALLERY["outputs"][0]["blocks"][3]["url"].partition(",")[2])
    requests = []

    async def serve(route):
        requests.append((route.request.url, route.request.headers.get("referer")))
        await route.fulfill(body=pixels, content_type="image/png")

    def picture(name):
        url = f"https://images.test/{name}"
        return blocks({"tag": "image", "key": "i", "url": url}, {"tag": "text", "content": f"![a]({url})"})

    await stage.page.route("https://images.test/*", serve)
    card_id, card = await stage.show(picture("first"))
    await stage.update(card_id, picture("second"))
    await button(card, "Load from images.test").click()
    await expect(card.locator("img")).to_have_js_property("naturalWidth", 236)
    await stage.update(card_id, picture("third"))
    await expect(button(card, "Load from images.test")).to_be_visible()
    assert [(url, referer or None) for url, referer in requests] == [("https://images.test/second", None)]


async def test_an_app_that_does_not_fit_its_renderer_is_shown_as_json(stage):
    for artifact in (
        app("vote_card", options=5),
        app("2048", board=[2]),
        app("constructor"),
        app("__proto__"),
    ):
        _, card = await stage.show(artifact)
        assert hc.loads(await card.locator("pre").text_content()) == artifact["payload"]
        assert await card.get_by_role("button").count() == 1
