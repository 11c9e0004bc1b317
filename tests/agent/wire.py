"""Transports of the tests' own, as an SDK would supply them."""

import asyncio

import hashee_codec as hc
from hashee_codec.agent import Agent, Refused


class Wire:
    """A server's Ledger and a reader's Inbox, with no network between them and the Agent."""

    def __init__(self, clock=None, store=None):
        key = hc.Key.generate()
        self.codec = hc.Codec(key, conversation_id="c1", sender_id="agent", clock=clock)
        self.reader = hc.Codec(key, conversation_id="c1", sender_id="reader", clock=clock)
        self.ledger, self.inbox = hc.Ledger(clock=clock), hc.Inbox(self.reader)
        self.store = store
        self.attempts, self.headers, self.faults = [], [], []
        self.up = asyncio.Event()
        self.up.set()
        self.shown, self.closed = None, False

    async def send(self, frame):
        self.attempts.append(frame)
        await self.up.wait()
        if self.faults:
            raise self.faults.pop(0)
        try:
            self.ledger.admit(hc.inspect(frame), sender_id="agent")
        except hc.LifecycleError as error:
            raise Refused(error.code, str(error)) from None
        self.headers.append(hc.inspect(frame))
        self.shown = self.inbox.receive(frame)

    async def listen(self, receive):
        self.receive = receive
        await asyncio.Event().wait()

    async def close(self):
        self.closed = True

    def agent(self, **options):
        if self.store:
            options.setdefault("outbox", hc.Outbox(self.codec, store=self.store))
        return Agent(self.codec, self, **options)

    def answer(self, action="press", **values):
        card = self.headers[-1].artifact_id
        data = self.inbox.respond(card, action, values, revision=self.inbox.card(card).revision).data
        self.receive(data)
        return data


class Stream(Wire):
    """A Wire whose server keeps the answers and numbers them, for any number of Agents."""

    def __init__(self, **options):
        super().__init__(**options)
        self.answers, self.resumed = [], []

    def receive(self, data):
        self.answers.append(data)

    def agent(self, outbox=None, **options):
        outbox = hc.Outbox(self.codec, store=self.store) if outbox is None else outbox
        return Agent(self.codec, Connection(self), outbox=outbox, **options)

    def after(self, agent):
        """The Agent that takes over from one that has closed."""
        return self.agent(None if self.store else hc.Outbox.restore(self.codec, agent.outbox.export()))


class Connection:
    def __init__(self, stream):
        self.stream, self.send, self.close, self.cursor = stream, stream.send, stream.close, 0

    def resume(self, cursor):
        self.stream.resumed.append(cursor)
        self.cursor = cursor

    async def listen(self, receive):
        while True:
            for data in self.stream.answers[self.cursor :]:
                self.cursor += 1
                receive(data, self.cursor)
            await asyncio.sleep(0.002)


def pay(amount):
    return {"subtype": "approval", "payload": {"text": f"Pay {amount}"}}
