"""Cards that show how the speed carries over to other input. Never profile them, or tune the code to them."""

import base64
import datetime as dt
import enum
import math
import random
import uuid
from decimal import Decimal
from zoneinfo import ZoneInfo

from cards import app, blocks, send, table

rng = random.Random(20270102)
PEOPLE = ["Ana Souza", "Jörg Müller", "Priya Nair", "Tom O'Neill", "Zoë Martin", "Li Wei", "Sam Okafor"]
SERVICES = ["checkout-api", "auth", "search-indexer", "billing-worker", "edge-proxy", "notifications"]
SENTENCES = [
    "The error rate rose to 4.2% shortly after the 14:05 deploy.",
    "We rolled back, and latency returned to normal within six minutes.",
    'Customers saw "Payment could not be completed" at checkout.',
    "The cause was a missing index on `orders.customer_id` — the query planner fell back to a scan.",
    "No data was lost, and queued jobs were retried in order.",
    "It’s worth adding an alert on pool saturation before the next release.",
    "See [the dashboard](https://grafana.example.com/d/a81/checkout?from=now-6h) for the timeline.",
]
CHINESE = [
    "本季度华东地区的营业收入同比增长12.4%，主要得益于线上渠道的扩张。",
    "受原材料价格上涨影响，毛利率较上季度下降了1.8个百分点。",
    "客户反馈显示，配送时效仍是满意度最低的环节。",
    "建议在下个迭代中优先处理 API 限流和库存同步的问题。",
    "团队已完成“会员体系”的灰度发布，目前覆盖约三成用户。\n\n",
]
JAPANESE = [
    "来週のリリースについて、担当者から進捗の共有がありました。",
    "決済まわりのテストは完了しており、残りは管理画面の修正のみです。",
    "問い合わせ件数は前月比で15%減少しました。\n",
    "次回の定例は木曜日の10時からオンラインで行います。",
]


def prose(sentences, count, between=" "):
    return between.join(rng.choices(sentences, k=count))


def text(content):
    return {"tag": "text", "content": content}


def field(key, label, variant="text", **more):
    return {"tag": "input", "key": key, "label": label, "variant": variant, **more}


def actions(*labels):
    return [{"tag": "action", "key": label.lower(), "label": label} for label in labels]


def payload(subtype, **fields):
    return {"subtype": subtype, "payload": fields}


def hunk(number):
    name = rng.choice(["retries", "timeout", "pageSize", "backoff"])
    return (
        f"@@ -{number * 17},5 +{number * 17},6 @@ export async function load(id: string) {{\n"
        f"   const url = `/api/v2/items/${{id}}`;\n-  const {name} = {rng.randrange(9)};\n"
        f'+  const {name} = config.get("{name}") ?? {rng.randrange(99)};\n'
        '+  if (!/^\\d+$/.test(id)) throw new Error("bad id");\n   return fetch(url);\n'
    )


def log_line(second):
    return (
        f"2026-11-03T09:{second // 60:02}:{second % 60:02}Z\t{rng.choice(['INFO', 'INFO', 'WARN'])}\t"
        f'{rng.choice(SERVICES)}\t"GET /v1/orders/{rng.randrange(10**6)}" 200 {rng.randrange(900)}ms\n'
    )


COMMON = {
    "expense claim": send(
        blocks(
            "form",
            text("Claims over **€500** need a manager’s approval."),
            field("amount", "Amount (€)", "number", required=True, min=0.01, max=5000),
            field("day", "Date of purchase", "date", min="2026-01-01", max="2026-12-31"),
            {
                "tag": "select",
                "key": "kind",
                "label": "Category",
                "value": "travel",
                "options": [
                    {"value": v.lower(), "label": v} for v in ("Travel", "Meals", "Hardware", "Other")
                ],
            },
            field("note", "What was it for?", "textarea", placeholder="Train to Köln, return"),
            {"tag": "checkbox", "key": "receipt", "label": "I have the receipt", "required": True},
            *actions("Submit", "Discard"),
        ),
        "Expense claim",
        "Fill this in by Friday",
    ),
    "deploy approval": send(
        blocks(
            "form",
            text("Deploy `checkout-api` **v2.41.0** to production?"),
            {
                "tag": "code",
                "language": "sh",
                "content": "kubectl -n prod set image deploy/api api=api:2.41.0",
            },
            {"tag": "divider"},
            *actions("Approve", "Deny"),
        )
    ),
    "pipeline": send(
        blocks(
            "status",
            *(
                {"tag": "status", "key": name, "label": name, "state": "running", "progress": n * 100 / 8}
                for n, name in enumerate(SERVICES)
            ),
        ),
        "Release 2026.44",
    ),
    "upload progress": send(
        payload("progress", percent=62.5, status="running", eta_s=41), "Uploading video.mp4"
    ),
    "notice with links": send(
        payload(
            "info",
            body="Your export is ready. It’s kept for 7 days.",
            icon="📦",
            actions=[
                {"label": "Download", "url": "https://example.com/e/91f3"},
                {"label": "Delete", "id": "rm"},
            ],
        )
    ),
    "chess board": send(
        app(
            "chess",
            board=[[rng.choice([None, None, "wP", "bP", "wN", "bQ"]) for _ in range(8)] for _ in range(8)],
            moves=["e4", "c5", "Nf3", "d6", "d4", "cxd4", "Nxd4", "Nf6"],
            clock={"white": 281, "black": 264},
        ),
        "White to move",
    ),
    "open tickets": send(
        table(
            ["key", "summary", "assignee", "points", "blocked"],
            [
                {
                    "key": f"OPS-{4100 + n}",
                    "summary": rng.choice(SENTENCES)[: rng.randrange(25, 60)],
                    "assignee": rng.choice([*PEOPLE, None]),
                    "points": rng.choice([1, 2, 3, 5, 8]),
                    "blocked": rng.random() < 0.2,
                }
                for n in range(25)
            ],
        ),
        "Open tickets",
        "25 in this sprint",
    ),
    "stock list": send(
        table(
            ["SKU", "Product", "Warehouse", "In stock", "Price", "Counted"],
            [
                [
                    f"{rng.getrandbits(28):07X}",
                    f"{rng.choice(['Hex bolt', 'Washer', 'Pipe clamp', 'Anchor'])} M{rng.randrange(3, 24)}",
                    rng.choice(["Leeds", "Lyon", "Gdańsk"]),
                    rng.randrange(12_000),
                    rng.randrange(5, 9000) / 100,
                    f"2026-10-{rng.randrange(1, 32):02}",
                ]
                for _ in range(300)
            ],
        ),
        "Stock count",
    ),
    "incident report": send(
        blocks("result", text("\n\n".join(f"## Part {n}\n{prose(SENTENCES, 9)}" for n in range(1, 9)))),
        "Incident 212",
    ),
    "code review": send(
        blocks(
            "code",
            text("I moved the constants into the config."),
            {"tag": "code", "language": "diff", "content": "".join(map(hunk, range(24)))},
            *actions("Merge", "Close"),
        ),
        "Review: read limits from config",
    ),
    "server log": send(
        blocks("error", {"tag": "code", "content": "".join(map(log_line, range(400)))}), "Health check failed"
    ),
    "screenshot": send(
        blocks(
            "result",
            {
                "tag": "image",
                "url": f"data:image/jpeg;base64,{base64.b64encode(rng.randbytes(14_000)).decode()}",
            },
            text("The login page after the change."),
        )
    ),
}


class Payment(enum.Enum):
    PENDING = "pending"
    SETTLED = "settled"
    REFUNDED = "refunded"


def moment(zone):
    return dt.datetime(2026, 3, 1, tzinfo=zone) + dt.timedelta(seconds=rng.uniform(0, 9e6))


def invoice(_):
    return {
        "id": uuid.UUID(int=rng.getrandbits(128), version=4),
        "customer": rng.choice(PEOPLE),
        "total": Decimal(rng.randrange(100, 500_000)).scaleb(-2),
        "state": rng.choice(list(Payment)),
        "created": moment(dt.UTC),
    }


def pod(number):
    name = rng.choice(SERVICES)
    container = {
        "name": name,
        "image": f"registry.example.com/{name}:2.{rng.randrange(60)}",
        "ports": [{"containerPort": 8080, "protocol": "TCP"}],
        "resources": {"requests": {"memory": "256Mi", "cpu": "250m"}, "limits": {"memory": "1Gi"}},
    }
    conditions = [{"type": kind, "status": True, "reason": None} for kind in ("Ready", "Scheduled")]
    return {
        "metadata": {"name": f"{name}-{number}", "namespace": "prod", "labels": {"tier": "web", "app": name}},
        "spec": {"containers": [container]},
        "status": {
            "phase": "Running",
            "restarts": rng.randrange(3),
            "conditions": conditions[: 1 + number % 2],
        },
    }


def walk(start, step, count):
    return [start := start + rng.gauss(0, step) for _ in range(count)]


DATA = {
    "invoices": send(table(list(invoice(0)), list(map(invoice, range(120)))), "Invoices"),
    "bookings": send(
        table(
            ["guest", "arrives", "night", "rate"],
            [
                (
                    rng.choice(PEOPLE),
                    moment(ZoneInfo("Europe/Lisbon")).replace(microsecond=0),
                    moment(None).date(),
                    Decimal(rng.randrange(6000, 30_000, 50)).scaleb(-2),
                )
                for _ in range(40)
            ],
        ),
        "Arrivals",
    ),
    "GPS track": send(
        app(
            "map",
            route={
                "type": "LineString",
                "coordinates": [
                    [round(x, 6), round(y, 6)]
                    for x, y in zip(walk(-122.41, 1e-4, 900), walk(37.77, 1e-4, 900), strict=True)
                ],
            },
        ),
        "Morning ride",
    ),
    "training metrics": send(
        table(
            ["step", "loss", "accuracy", "rate"],
            [
                [
                    n * 50,
                    2.3 / math.sqrt(n) + rng.random() / 50,
                    rng.randrange(700, 977) / 977,
                    3e-4 * 0.98**n,
                ]
                for n in range(1, 251)
            ],
        ),
        "Run 17",
    ),
    "requests a minute": send(
        app(
            "chart",
            times=[1_793_000_000 + 60 * n for n in range(1440)],
            counts=[int(rng.lognormvariate(6, 1.2)) for _ in range(1440)],
        ),
        "Traffic today",
    ),
    "cluster state": send(
        payload("tool_response", call_id="call_81", result={"items": list(map(pod, range(30)))})
    ),
    "Chinese report": send(
        blocks("result", text(prose(CHINESE, 160, ""))), "第三季度经营分析", "收入增长12.4%"
    ),
    "Japanese minutes": send(blocks("result", text(prose(JAPANESE, 30, "")), *actions("OK"))),
}
