"""The Agent over real sockets: against the relay, and against servers that misbehave."""

import asyncio
import logging
import os
import traceback

import pytest
from agent.rig import FaultyRelay, app, job, until
from aiohttp import web
from aiohttp.test_utils import TestServer as Server
from yarl import URL

import hashee_codec as hc
from hashee_codec.agent import Agent, HttpTransport, Refused, Unavailable
from hashee_codec.agent._http import _proxy_for

KEY = hc.Key.generate()
NOON = "Wed, 01 Jan 2020 12:00:00 GMT"


def codec(sender_id):
    return hc.Codec(KEY, conversation_id="playground", sender_id=sender_id)


def agent_of(relay, **options):
    given = {"rest_url": relay.rest_url, "websocket_url": relay.websocket_url, "token": relay.token}
    return Agent(codec("agent"), HttpTransport(**given | options), interval=0, close_timeout=60)


def shown(relay):
    """Each state that a reader sees. An Inbox raises at any frame that is doubled or follows a lost one."""
    inbox = hc.Inbox(codec("reader"))
    return [inbox.receive(frame) for frame in relay.frames() if hc.inspect(frame).sender_id == "agent"]


def answer(relay, card, n):
    frame = codec("reader").seal_response(ref_artifact=card, ref_action="press", values={"n": n})
    assert relay._admit(frame.data)["status"] == 200


def serving(method, path, handler):
    application = web.Application()
    application.router.add_route(method, path, handler)
    return Server(application)


async def test_the_websocket_comes_first_then_rest_then_the_websocket_again():
    async with FaultyRelay(rate=None) as relay, agent_of(relay) as agent:
        events = []
        agent.on_event(events.append)
        card = (await agent.send_artifact(app("a", n=0))).artifact_id
        assert relay.posts == 0

        relay.cut(for_good=True)
        answer(relay, card, 1)
        await agent.update_artifact(card, app("a", n=1), final=True)
        await until(lambda: events)
        assert relay.posts == 1

        relay.sockets_allowed = True
        await until(lambda: relay.connections)
        answer(relay, card, 2)
        await until(lambda: len(events) == 2)
        await agent.update_artifact(card, app("a", n=2), final=True)
        assert (relay.posts, shown(relay)) == (1, [app("a", n=n) for n in range(3)])


async def test_rest_alone():
    async with FaultyRelay() as relay, agent_of(relay, websocket_url=None) as agent:
        events = []
        agent.on_event(events.append)
        answer(relay, (await agent.send_artifact(app("a"))).artifact_id, 1)
        assert (await until(lambda: events))[0].values == {"n": 1}


async def test_a_frame_whose_reply_is_lost_is_stored_once():
    async with FaultyRelay() as relay, agent_of(relay) as agent:
        relay.lose_next_reply = True
        await agent.send_artifact(job(0))
        assert (len(relay.replies), shown(relay)) == (2, [job(0)])


async def test_nothing_is_lost_or_doubled_while_the_socket_keeps_failing():
    async with FaultyRelay(rate=None) as relay, agent_of(relay) as agent:
        events = []
        agent.on_event(events.append)
        card = (await agent.send_artifact(app("a", n=0))).artifact_id
        for n in range(1, 41):
            answer(relay, card, n)
            if n % 8 == 0:
                await until(lambda: relay.connections)
                relay.lose_next_reply = True
            await agent.update_artifact(card, app("a", n=n), final=True)
        await until(lambda: len(events) >= 40)
        assert [event.values["n"] for event in events] == list(range(1, 41))
        assert shown(relay) == [app("a", n=n) for n in range(41)]


@pytest.mark.parametrize("options", [{}, {"websocket_url": None}], ids=["websocket", "rest"])
async def test_a_429_is_waited_out(options):
    async with FaultyRelay() as relay, agent_of(relay, **options) as agent:
        relay.busy_for = 0.4
        await asyncio.gather(agent.send_artifact(job(0)), agent.send_artifact(job(1)))
        assert [reply["status"] for reply in relay.replies] == [429, 200, 200]
        assert shown(relay) == [job(0), job(1)]


@pytest.mark.parametrize("kept", [True, False], ids=["same database", "database lost"])
async def test_the_relay_restarts(tmp_path, kept):
    first = await FaultyRelay(tmp_path / "a.db").__aenter__()
    async with agent_of(first) as agent:
        events = []
        agent.on_event(events.append)
        card = (await agent.send_artifact(app("a", n=0))).artifact_id
        await first.__aexit__()
        await agent.update_artifact(card, app("a", n=1))
        database = tmp_path / ("a.db" if kept else "b.db")
        async with FaultyRelay(database, token=first.token, port=first.port) as relay:
            await agent.flush()
            answer(relay, card, 1)
            await until(lambda: events)
            assert shown(relay) == [app("a", n=0)] * kept + [app("a", n=1)]


async def test_a_wrong_token_stops_the_agent_and_is_not_shown(caplog):
    caplog.set_level(logging.DEBUG)
    token = "-".join(["not", "the", "token"])
    async with FaultyRelay() as relay:
        with pytest.raises(Refused) as caught:
            async with agent_of(relay, token=token) as agent:
                await agent.run_forever()
    assert caught.value.code == "wrong_token"
    assert token not in caplog.text + "".join(traceback.format_exception(caught.value))


async def test_a_socket_that_has_gone_silent_is_given_up():
    async def silent(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for _ in socket:
            pass
        return socket

    async with FaultyRelay() as relay, serving("GET", "/", silent) as server:
        url = str(server.make_url("/").with_scheme("ws"))
        async with agent_of(relay, websocket_url=url, timeout=0.3) as agent:
            await agent.send_artifact(job(0))
        assert shown(relay) == [job(0)]


@pytest.mark.parametrize(
    ("response", "kind", "detail"),
    [
        ({"status": 429, "headers": {"Retry-After": "7"}}, Unavailable, 7),
        ({"status": 429, "text": '{"retry_after": 0.25}'}, Unavailable, 0.25),
        ({"status": 429, "text": '{"retry_after": "soon"}'}, Unavailable, None),
        (
            {"status": 503, "headers": {"Date": NOON, "Retry-After": NOON.replace(":00 ", ":42 ")}},
            Unavailable,
            42,
        ),
        ({"status": 503, "headers": {"Retry-After": NOON}}, Unavailable, None),
        ({"status": 503, "headers": {"Retry-After": "9" * 400}}, Unavailable, 3600),
        ({"status": 502, "text": "<h1>Bad gateway</h1>"}, Unavailable, None),
        ({"status": 200, "text": "<h1>Sign in</h1>"}, Refused, "bad_reply"),
        ({"status": 307, "headers": {"Location": "/elsewhere"}}, Refused, "http_307"),
        ({"status": 404}, Refused, "http_404"),
    ],
)
async def test_what_rest_replies_mean(response, kind, detail):
    async def handler(request):
        return web.Response(**response)

    async with serving("POST", "/", handler) as server:
        transport = HttpTransport(rest_url=str(server.make_url("/")), token="t")
        with pytest.raises(kind) as caught:
            await transport.send(b"{}")
        await transport.close()
    assert (caught.value.code if kind is Refused else caught.value.retry_after) == detail


@pytest.mark.parametrize(
    "bad", [{"rest_url": "relay/frames"}, {"websocket_url": "/socket"}, {"token": "t\n"}]
)
def test_bad_arguments_are_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        HttpTransport(**{"rest_url": "https://relay.test/frames", "token": "t"} | bad)


async def test_a_websocket_redirect_is_not_followed():
    visits = []

    async def elsewhere(request):
        visits.append(request)
        return web.Response()

    async def redirect(request):
        raise web.HTTPTemporaryRedirect(other.make_url("/"))

    async with (
        FaultyRelay() as relay,
        serving("GET", "/", elsewhere) as other,
        serving("GET", "/", redirect) as first,
    ):
        async with agent_of(relay, websocket_url=str(first.make_url("/").with_scheme("ws"))) as agent:
            await agent.send_artifact(job(0))
        assert (visits, shown(relay)) == ([], [job(0)])


async def test_a_websocket_reply_without_a_cursor_is_no_delivery():
    async def agreeable(request):
        socket = web.WebSocketResponse()
        await socket.prepare(request)
        async for _ in socket:
            await socket.send_json({"status": 200})
        return socket

    async with FaultyRelay() as relay, serving("GET", "/", agreeable) as server:
        async with agent_of(relay, websocket_url=str(server.make_url("/").with_scheme("ws"))) as agent:
            with pytest.raises(Refused, match="as a relay does"):
                await agent.send_artifact(job(0))


async def test_malformed_entries_are_dropped():
    async def poll(request):
        bad = [{"frame": "a"}, {"cursor": "2", "frame": "b"}, {"cursor": 3}, {"cursor": 4, "frame": 5}, None]
        return web.json_response({"frames": [*bad, {"cursor": 6, "frame": "c"}]})

    async with serving("GET", "/", poll) as server:
        transport, received = HttpTransport(rest_url=str(server.make_url("/")), token="t"), []
        listening = asyncio.create_task(transport.listen(lambda *entry: received.append(entry)))
        await until(lambda: received or listening.done())
        listening.cancel()
        await asyncio.wait([listening])
        await transport.close()
    assert (received, listening.cancelled()) == ([("c", 6)], True)


@pytest.fixture
def environment(monkeypatch):
    for name in [name for name in os.environ if name.lower().endswith("_proxy")]:
        monkeypatch.delenv(name)
    return monkeypatch


async def test_a_proxy_carries_the_frames_and_sees_no_token_of_a_tunnel(environment):
    heads = []

    async def proxy(reader, writer):
        heads.append(await reader.readuntil(b"\r\n\r\n"))
        writer.write(b"HTTP/1.1 502 Bad Gateway\r\nContent-Length: 0\r\n\r\n")
        writer.close()

    async with await asyncio.start_server(proxy, "127.0.0.1") as server:
        for scheme in ["http", "https"]:
            environment.setenv(f"{scheme}_proxy", f"http://127.0.0.1:{server.sockets[0].getsockname()[1]}")
            transport = HttpTransport(rest_url=f"{scheme}://relay.invalid/frames", token="hush")
            with pytest.raises(Unavailable):
                await transport.send(b"{}")
            await transport.close()
    assert heads[0].startswith(b"POST http://relay.invalid/frames ")
    assert heads[1].startswith(b"CONNECT relay.invalid:443 ") and b"hush" not in heads[1]


@pytest.mark.parametrize(
    ("url", "proxy"),
    [
        ("wss://relay.invalid/socket", "http://secure.invalid:1"),
        ("ws://relay.invalid/socket", "http://plain.invalid:1"),
        ("https://relay.inside.invalid/frames", None),
        ("http://127.0.0.1:8000/frames", None),
        ("http://[::1]/frames", None),
        ("ws://localhost/socket", None),
    ],
)
def test_which_proxy_an_address_gets(environment, url, proxy):
    environment.setenv("HTTPS_PROXY", "secure.invalid:1")
    environment.setenv("http_proxy", "http://plain.invalid:1")
    environment.setenv("NO_PROXY", ".inside.invalid")
    assert _proxy_for(URL(url)) == proxy
