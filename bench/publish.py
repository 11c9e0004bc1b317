"""Copies the table of the last `make bench` into docs/performance.md, and draws its chart."""

import json
import re
from html import escape
from pathlib import Path

ROOT = Path(__file__).parents[1]
LEFT, UNIT, ROW = 235, 150, 21


def chart(seconds):
    cases = seconds["seal_artifact"] | seconds["seal_artifact, other cards"]
    ratios = sorted(((times["stack"] / times["ours"], case) for case, times in cases.items()), reverse=True)
    width, bottom = LEFT + round(UNIT * ratios[0][0]) + 60, 40 + ROW * len(ratios)
    parts = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{bottom + 26}"'
        ' font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        f'<text x="{LEFT}" y="22" font-weight="bold">seal_artifact, as a multiple of the stack</text>',
    ]
    for mark, name in ((1, "the stack"), (2, "2x")):
        x = LEFT + UNIT * mark
        parts.append(f'<path d="M{x} 34V{bottom}" stroke="#bbb" stroke-dasharray="3"/>')
        parts.append(f'<text x="{x}" y="{bottom + 16}" text-anchor="middle">{name}</text>')
    for row, (ratio, case) in enumerate(ratios):
        y, length = 40 + ROW * row, round(UNIT * ratio)
        colour = "#4f46e5" if ratio >= 1 else "#c2410c"
        parts.append(f'<text x="{LEFT - 8}" y="{y + 12}" text-anchor="end">{escape(case)}</text>')
        parts.append(f'<rect x="{LEFT}" y="{y}" width="{length}" height="15" fill="{colour}"/>')
        parts.append(
            f'<text x="{LEFT + length - 5}" y="{y + 12}" text-anchor="end" fill="#fff">{ratio:.2f}</text>'
        )
    return "\n".join([*parts, "</svg>\n"])


results = json.loads((ROOT / "build" / "bench.json").read_bytes())
(ROOT / "docs" / "performance.svg").write_text(chart(results["seconds"]), encoding="utf-8")
page = ROOT / "docs" / "performance.md"
table = "\n".join(["## Every row\n\n```text", *results["table"], "```\n"])
page.write_text(re.sub(r"## Every row.*", lambda _: table, page.read_text("utf-8"), flags=re.DOTALL), "utf-8")
