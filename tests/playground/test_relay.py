import asyncio
import logging
from contextlib import asynccontextmanager

import aiohttp
import pytest
from agent.rig import job

import hashee_codec as hc
from hashee_codec.playground import Relay

KEY = hc.Key.generate()
CODEC = hc.Codec(KEY, conversation_id="playground", sender_id="agent")
ROUTES = [("GET", "frames"), ("POST", "frames"), ("GET", "socket"), ("GET", "verdicts"), ("POST", "render")]


@asynccontextmanager
async def connected(*args, **options):
    async with Relay(*args, **options) as relay:
        async with aiohttp.ClientSession(
            relay.url, headers={"Authorization": f"Bearer {relay.token}"}
        ) as http:
            yield relay, http


async def post(http, data):
    reply = await (await http.post("frames", data=data)).json()
    return reply["status"], reply.get("error")


async def stored(http, after=0):
    return (await (await http.get("frames", params={"after": after})).json())["frames"]


@pytest.mark.parametrize(("method", "path"), ROUTES)
@pytest.mark.parametrize(
    ("headers", "code"),
    [
        ({"Authorization": ""}, "wrong_token"),
        ({"Authorization": "Bearer é"}, "wrong_token"),
        ({"Sec-WebSocket-Protocol": "hashee-codec, bearer.other"}, "wrong_token"),
        ({"Origin": "https://other.test"}, "wrong_origin"),
        ({"Origin": "http://127.0.0.1:1"}, "wrong_origin"),
        ({"Origin": "null"}, "wrong_origin"),
        ({"Host": "other.test", "Origin": "http://other.test"}, "wrong_host"),
    ],
)
async def test_every_route_wants_the_token_and_its_own_origin(method, path, headers, code):
    async with connected() as (_, http):
        response = await http.request(method, path, headers=headers, data=CODEC.seal_artifact(job(0)).data)
        assert (response.status // 100, (await response.json())["error"], await stored(http)) == (4, code, [])


async def test_the_page_needs_no_token_and_holds_none():
    async with Relay() as relay, aiohttp.ClientSession(relay.url) as http:
        page = await http.get("")
        assert page.status == 200 and relay.token not in await page.text()
        assert "default-src 'none'" in page.headers["Content-Security-Policy"]
        assert "unsafe" not in page.headers["Content-Security-Policy"]
        assert (await http.get("main.js")).content_type == "text/javascript"
        assert (await http.get("absent.js")).status == 404
        assert (await http.get("..%2F_relay.py")).status == 401
        assert (await http.get("", headers={"Host": "other.test"})).status == 403


async def test_the_token_stays_out_of_the_logs(caplog):
    caplog.set_level(logging.DEBUG)
    async with connected() as (relay, http):
        async with http.ws_connect("socket", protocols=["hashee-codec", f"bearer.{relay.token}"]) as socket:
            assert socket.protocol == "hashee-codec"
        with pytest.raises(aiohttp.WSServerHandshakeError):
            await http.ws_connect("socket", protocols=[f"bearer.{relay.token}"])
        reader, writer = await asyncio.open_connection("127.0.0.1", relay.port)
        writer.write(f"GET /frames HTTP/1.1\r\nAuthorization: Bearer {relay.token}\0\r\n\r\n".encode())
        assert b" 400 " in await reader.readline()
        writer.close()
    assert relay.token not in caplog.text


async def test_the_ledgers_rules_hold_across_a_restart(tmp_path):
    card = CODEC.seal_artifact(job(0), title="Secret title")
    update = CODEC.seal_update(ref_artifact=card.artifact_id, revision=2, artifact=job(2))
    async with connected(tmp_path / "a.db", rate=None) as (_, http):
        assert [await post(http, frame.data) for frame in (card, update)] == [(200, None)] * 2

    thief = hc.Codec(KEY, conversation_id="playground", sender_id="other")
    stranger = hc.Codec(KEY, conversation_id="other", sender_id="agent")
    async with connected(tmp_path / "a.db", rate=0.01) as (_, http):
        for data, reply in [
            (update.data, (200, None)),
            (CODEC.seal_expiry(ref_artifact=card.artifact_id, revision=1).data, (409, "stale_revision")),
            (thief.seal_expiry(ref_artifact=card.artifact_id, revision=3).data, (409, "not_owner")),
            (stranger.seal_artifact(job(0)).data, (409, "wrong_conversation")),
            (b"\xff{", (400, "malformed_frame")),
            (b" " * 204_801, (413, "too_large")),
            (b" " * 300_000, (413, "too_large")),
        ]:
            assert await post(http, data) == reply
        first, second = await stored(http)
        assert (first["frame"].encode(), second["frame"].encode()) == (card.data, update.data)
        assert await stored(http, first["cursor"]) == [second]
    assert b"Secret" not in b"".join(file.read_bytes() for file in tmp_path.iterdir())


async def test_a_fast_sender_is_told_when_to_return():
    async with connected(rate=0.01) as (_, http):
        await post(http, CODEC.seal_artifact(job(0)).data)
        response = await http.post("frames", data=CODEC.seal_artifact(job(0)).data)
        assert response.status == 429
        assert 0 < (await response.json())["retry_after"] <= int(response.headers["Retry-After"]) <= 100


async def test_a_frame_that_could_not_be_stored_can_be_sent_again():
    async with connected() as (relay, http):
        data = CODEC.seal_artifact(job(0)).data
        database = relay._store._db
        database.execute("PRAGMA query_only = ON")
        assert await post(http, data) == (503, "storage_failed")
        database.execute("PRAGMA query_only = OFF")
        assert (await post(http, data), len(await stored(http))) == ((200, None), 1)


async def test_a_late_reader_gets_a_long_history_and_then_the_news():
    async with connected(rate=None) as (_, http):
        card = CODEC.seal_artifact(job(0))
        answers = [CODEC.seal_response(ref_artifact=card.artifact_id, ref_action="a") for _ in range(150)]
        for frame in [card, *answers[:-1]]:
            await post(http, frame.data)
        async with http.ws_connect("socket") as socket:
            await post(http, answers[-1].data)
            for frame in [card, *answers]:
                assert (await socket.receive_json())["frame"].encode() == frame.data


async def test_an_empty_message_is_answered_and_not_stored():
    async with connected() as (_, http), http.ws_connect("socket") as socket:
        await socket.send_str("")
        assert (await socket.receive_json(), await stored(http)) == ({"status": 204}, [])


async def test_rendering_stores_and_logs_nothing(tmp_path, caplog):
    caplog.set_level(logging.DEBUG)
    async with connected(tmp_path / "a.db") as (_, http):
        response = await http.post("render", json=["markdown", "*Secret*"])
        assert await response.json() == {"nodes": [["p", {}, ["em", {}, "Secret"]]]}
        for wrong in (b"\xffSecret", b'["markdown", 5]', b'["preview", {"Secret": 1}, null, null]', b"[]"):
            assert (await http.post("render", data=wrong)).status == 400
    assert b"Secret" not in caplog.text.encode() + b"".join(file.read_bytes() for file in tmp_path.iterdir())


async def test_the_first_verdict_on_an_answer_stands():
    first, second = (CODEC.seal_response(ref_artifact="a", ref_action="b").data for _ in range(2))
    async with connected() as (relay, http):
        relay.report(first, hc.CodecError("duplicate", "seen before"))
        relay.report(second, hc.CodecError("ended", "too late"))
        relay.report(first, None)
        relay.report(first, hc.CodecError("ended", "too late"))
        verdicts = (await (await http.get("verdicts")).json())["verdicts"]
    assert [verdict["refusal"] for verdict in verdicts] == ["too late", None]


@pytest.mark.parametrize("query", ["after=x", "after=-1", "after=1e30", "wait=nan"])
async def test_a_bad_query_is_named(query):
    async with connected() as (_, http):
        response = await http.get(f"frames?{query}")
        assert response.status == 400 and query.partition("=")[0] in await response.text()
