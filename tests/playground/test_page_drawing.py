"""Every renderer draws, and nothing in a card becomes markup or a request."""

import base64
import re

from agent.rig import app, job
from core import ByHand
from playground.gallery import GALLERY, payload
from playground.stage import blocks, button
from playwright.async_api import expect

import hashee_codec as hc
from hashee_codec.agent import HttpTransport

MARKUP = '<img src=x onerror="alert(1)"><b>bold</b>'
PIXELS = base64.b64decode(GALLERY["outputs"][0]["blocks"][3]["url"].partition(",")[2])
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


async def test_the_notification_follows_an_update(stage):
    card_id, _ = await stage.show(payload("info", body="Starting"))
    await stage.update(card_id, payload("info", body="All **done**"))
    await expect(stage.page.locator(".notification")).to_have_text("All done")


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


async def test_links_are_only_to_the_web_mail_and_phones(stage):
    urls = [
        "javascript:alert(1)",
        "data:text/html,x",
        "/frames",
        "//example.test",
        "HTTPS://example.test/a_(b)",
        "mailto:a@example.test",
        "tel:+15550100",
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
    assert links == [[url, "noopener noreferrer"] for url in ["https://example.test/a_(b)", *urls[-2:]]] * 2


async def test_markdown_and_code(stage):
    plain = "q3_cost_table.csv; 2 * 3 * 4"
    _, card = await stage.show(payload("reply", text=rf"**a *b* c** `*d*` ~~e~~ _f_ \*g\* {plain}"))
    expected = f"<strong>a <em>b</em> c</strong> <code>*d*</code> <s>e</s> <em>f</em> *g* {plain}"
    assert await card.locator(".prose p").inner_html() == expected

    _, card = await stage.show(GALLERY["markdown"][0])
    await expect(card.locator(".prose > ol > li")).to_have_count(2)
    await expect(card.locator("ol ol > li")).to_have_text(["the compiler", "the linker"])
    await expect(card.locator("em > strong")).to_have_text("both")
    await expect(card.get_by_role("link")).to_have_attribute("title", "https://example.test/cc\nIts manual")
    await expect(card.locator("td").last).to_have_css("text-align", "right")
    code = 'def area(r):  # *not* emphasis\n    return 3.14 * r ** 2 if r else "none"\n'
    assert await card.locator("li pre").text_content() == code
    colours = "spans => new Set(spans.map(span => getComputedStyle(span).color)).size"
    assert await card.locator("li pre span").evaluate_all(colours) == 5
    await expect(card.locator("figure .deleted")).to_have_text("-retries = 3")


async def test_text_that_cannot_be_typeset_is_shown_as_it_is(stage):
    await stage.page.route("**/render", lambda route: route.abort())
    text, code = {"tag": "text", "content": "**a**"}, {"tag": "code", "content": "if", "language": "c"}
    _, card = await stage.show(blocks(text, code))
    await expect(card.locator(".prose, pre")).to_have_text(["**a**", "if"])


async def test_a_wide_table_scrolls_and_long_arguments_are_all_in_view(stage):
    _, card = await stage.show(GALLERY["wide_table"][0])
    lines = "cells => cells.map(cell => cell.offsetHeight / parseFloat(getComputedStyle(cell).lineHeight))"
    assert max(await card.locator("td div").evaluate_all(lines)) <= 3

    arguments = {"command": f"echo {'x' * 600}; rm -r data", "paths": list(range(80))}
    _, card = await stage.show(payload("tool_call", arguments=arguments, body=f"```\n{'y' * 600}\n```"))
    fits = "all => all.map(e => e.scrollWidth <= e.clientWidth && e.scrollHeight <= e.clientHeight)"
    assert await card.locator("pre").evaluate_all(fits) == [True, True]


async def test_an_approver_sees_the_characters_that_hide_or_reverse_text(stage):
    arguments = {"file": "a\u202egnp.exe", "note": "ok\U000e0041", "who": "👩\u200d🎨"}
    call = payload("tool_call", tool_name="re\u200bad", arguments=arguments, target="x\u2067y")
    _, card = await stage.show(call)
    shown = await card.locator("pre").text_content()
    assert hc.loads(shown) == arguments
    assert all(part in shown for part in [r"a\u202egnp.exe", r"ok\udb40\udc41", "👩\u200d🎨"])
    await expect(card.locator(".tool")).to_have_text(r"re\u200bad")
    await expect(card.locator("dd")).to_have_text(r"x\u2067y")


async def test_the_largest_tile_fits_its_square(stage):
    _, card = await stage.show(app("2048", board=[131072, 16384, 8192, 512] * 4))
    fits = "all => all.every(e => e.scrollWidth <= e.clientWidth)"
    assert await card.locator(".tiles span").evaluate_all(fits)


async def test_an_image_that_fails_says_so_and_can_be_tried_again(stage):
    await stage.page.route("https://images.test/*", lambda route: route.fulfill(status=404))
    _, card = await stage.show(GALLERY["media"][0])
    await button(card, "Load from images.test").click()
    await expect(card).to_contain_text("A floor planThis image could not be loaded.")
    await stage.page.route("https://images.test/*", lambda route: route.fulfill(body=PIXELS))
    await button(card, "Load from images.test").click()
    await expect(card.locator("img")).to_have_js_property("naturalWidth", 236)

    _, card = await stage.show(blocks({"tag": "image", "url": "data:image/png;base64,AAAA"}))
    await expect(card).to_contain_text("could not be loaded")


async def test_a_transparent_image_has_a_light_ground_in_dark_mode(stage):
    await stage.page.emulate_media(color_scheme="dark")
    _, card = await stage.show(GALLERY["outputs"][0])
    await expect(card.locator("img")).to_have_css("background-image", re.compile(r"rgb\(236, 236, 241\)"))


async def test_2048_takes_the_vendors_names(stage):
    _, card = await stage.show(GALLERY["2048"][0])
    await expect(card.locator(".message")).to_have_text("Game over")
    await button(card, "Play again").click()
    assert await stage.answer() == ("restart", {})


async def test_a_remote_image_loads_only_on_a_click(stage):
    requests = []

    async def serve(route):
        requests.append((route.request.url, route.request.headers.get("referer")))
        await route.fulfill(body=PIXELS, content_type="image/png")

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
        app("guess_number", guesses="many"),
        app("2048", board=[2]),
        app("constructor"),
        app("__proto__"),
    ):
        _, card = await stage.show(artifact)
        assert hc.loads(await card.locator("pre").text_content()) == artifact["payload"]
        assert await card.get_by_role("button").count() == 1
