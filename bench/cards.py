"""The cards that the code is profiled on, as the options of a send. They are synthetic and seeded."""

import datetime
import decimal
import enum
import random
import uuid

WORDS = (
    "alpha build cache deploy error filter gateway host index job kernel limit merge node order queue".split()
)
CITIES = ["東京", "北京市", "Москва", "القاهرة", "서울특별시", "Αθήνα", "मुंबई", "ירושלים"]
rng = random.Random(8785)


def words(count):
    return " ".join(rng.choices(WORDS, k=count))


def blocks(subtype, *items):
    return {"a2h": "0.3", "subtype": subtype, "blocks": list(items)}


def table(columns, rows):
    return blocks("table", {"tag": "table", "key": "data", "columns": columns, "rows": rows})


def app(ui, **payload):
    return {"subtype": "app", "payload": {"ui": ui, **payload}}


def send(artifact, title=None, summary=None):
    return {"artifact": artifact, "title": title, "summary": summary}


def status(progress=40):
    return {"tag": "status", "key": "job", "state": "running", "label": "Building", "progress": progress}


def order(number):
    return [100_000 + number, words(2), rng.choice(WORDS), round(rng.uniform(1, 900), 2), number % 3 == 0]


ORDER = ["id", "item", "state", "price", "paid"]
FORM = blocks(
    "form",
    {"tag": "input", "key": "name", "variant": "text", "label": "Project name", "required": True},
    {"tag": "input", "key": "description", "variant": "textarea", "label": "Description"},
    {"tag": "action", "key": "submit", "label": "Create Project", "variant": "primary"},
)
LONG_FORM = blocks(
    "form",
    {"tag": "text", "content": words(20)},
    *(
        {"tag": "input", "key": f"f{n}", "variant": "text", "label": words(2), "required": n < 3}
        for n in range(9)
    ),
    *({"tag": "select", "key": f"s{n}", "label": words(2), "options": WORDS[:6]} for n in range(3)),
    {"tag": "checkbox", "key": "agree", "label": words(5)},
    {"tag": "action", "key": "submit", "label": "Send", "variant": "primary"},
    {"tag": "action", "key": "cancel", "label": "Cancel", "variant": "secondary"},
)
CODE = "".join(f'def {rng.choice(WORDS)}_{n}(x):\n    return call("{words(3)}", x)\n\n' for n in range(1000))

# Forms, boards, tables, text and code.
COMMON = {
    "status": send(blocks("status", status()), "Nightly build"),
    "project form": send(FORM, "New project", "Fill in the details"),
    "16-block form": send(LONG_FORM, "Onboarding", "A few questions"),
    "tic-tac-toe": send(app("tic_tac_toe", board=["X", "O", None] * 3, turn="X"), "Your move"),
    "2048": send(app("2048", board=[[2, 0, 4, 16]] * 4, score=1280), "2048"),
    "a few array rows": send(table(ORDER, [order(n) for n in range(40)]), "Orders"),
    "array rows": send(table(ORDER, [order(n) for n in range(1400)]), "Orders"),
    "object rows": send(
        table(ORDER, [dict(zip(ORDER, order(n), strict=True)) for n in range(760)]), "Orders"
    ),
    "floats such as 5.0": send(
        table(list("abcdefgh"), [[rng.randrange(2000) / 2 for _ in range(8)] for _ in range(1330)]),
        "Readings",
    ),
    "non-Latin rows": send(
        table(
            ["都市", "メモ", "数"],
            [[rng.choice(CITIES), " ".join(rng.sample(CITIES, 3)), n] for n in range(960)],
        ),
        "都市の一覧",
    ),
    "code": send(blocks("code", {"tag": "code", "language": "python", "content": CODE}), "handlers.py"),
    "vote, no title": send(app("vote_card", question="Lunch?", options=["Noodles", "Rice"])),
    "tool call": send(
        {
            "subtype": "tool_call",
            "payload": {
                "call_id": "c1",
                "tool_name": "search",
                "arguments": {"q": words(6)},
                "timeout_ms": 30_000,
            },
        }
    ),
    "long non-Latin title": send(FORM, "四半期の売上報告、" * 40, "Отчёт о продажах за квартал. " * 20),
    "long Markdown title": send(
        FORM, "## **Done**: see [the log](https://example.com/l) and `out.txt`. " * 12
    ),
    "emoji title": send(FORM, "Shipped 👩‍💻🇯🇵 " * 30),
    "Markdown text": send(
        blocks(
            "result",
            {"tag": "text", "content": "".join(f"- **{words(1)}** {words(9)}\n" for _ in range(600))},
        )
    ),
    "5.0 in cells and in text": send(
        table(["note", "size"], [[f"{words(3)} 2.0, beta", float(rng.randrange(999))] for _ in range(1400)]),
        "Builds",
    ),
    "data URL": send(
        blocks("result", {"tag": "image", "url": "data:image/png;base64," + rng.randbytes(30_000).hex()}),
        "Plot",
    ),
}

DAY = datetime.date(2026, 1, 1)
NOON = datetime.datetime(2026, 1, 1, 12, tzinfo=datetime.timezone(datetime.timedelta(hours=2)))
State = enum.StrEnum("State", "queued running done")

# Database rows, coordinates, computed floats, long integer lists, nested payloads and CJK prose.
DATA = {
    "dates and Decimals": send(
        table(
            ["day", "item", "amount"],
            [
                (DAY + datetime.timedelta(n), words(2), decimal.Decimal(rng.randrange(10**6)).scaleb(-2))
                for n in range(1350)
            ],
        ),
        "Ledger",
    ),
    "UUIDs, Enums, zoned times": send(
        table(
            ["id", "state", "at"],
            [
                [
                    uuid.UUID(int=rng.getrandbits(128)),
                    rng.choice(list(State)),
                    NOON + datetime.timedelta(hours=n),
                ]
                for n in range(700)
            ],
        ),
        "Jobs",
    ),
    "tiny floats": send(
        table(["p", "q"], [[rng.random() * 10 ** -rng.randrange(9), rng.random()] for _ in range(1300)]),
        "Fit",
    ),
    "small integers": send(app("map", cells=[[rng.randrange(10) for _ in range(170)] for _ in range(170)])),
    "non-Latin text": send(blocks("result", {"tag": "text", "content": "四半期の売上報告。" * 2200}), "報告"),
    "series of computed floats": send(app("chart", values=[rng.random() for _ in range(2000)]), "Signal"),
    "counts by millisecond": send(
        app("chart", points=[[1_767_225_600_000 + 60_000 * n, rng.randrange(5000)] for n in range(2000)]),
        "Load",
    ),
}

INVALID = {
    "misspelled field": send(blocks("form", {"tag": "input", "key": "a", "lable": "Name"})),
    "unknown tag": send(blocks("form", {"tag": "button", "key": "a", "label": "Go"})),
    "last row of 61 KB short": send(table(ORDER, [*(order(n) for n in range(1400)), [1]])),
}
OVERSIZE = {"1 MB of text": send(blocks("result", {"tag": "text", "content": "x" * 1_000_000}))}
