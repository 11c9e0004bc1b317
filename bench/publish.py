"""Rewrites every figure in docs/performance.* and in the README from the last whole `make bench`."""

import json
import re
import sys
import textwrap
from html import escape
from pathlib import Path
from statistics import geometric_mean

from report import GROUPS, every_case, figure_text, in_group, number, ratios

ROOT = Path(__file__).parents[1]
LEFT, UNIT, ROW = 250, 110, 17
TITLES = {"common": "Common cards", "data": "Data cards"}


def duration(seconds):
    return f"{number(seconds * 1e3)} ms" if seconds >= 1e-3 else f"{number(seconds * 1e6)} µs"


def times(ratio):
    return f"{ratio:.2f}" if ratio < 10 else f"{ratio:.0f}"


def send_time(sends, name):
    return duration(next(seconds["ours"] for case, seconds in sends.items() if case.startswith(name)))


def headline(results):
    sends = results["seconds"]["seal_artifact"]
    means = {peer: times(geometric_mean(found.values())) for peer, found in ratios(sends).items()}
    common, data = (ratios(in_group(results, sends, group))["stack"].values() for group in TITLES)
    return textwrap.fill(
        f"Over {len(sends)} cards, a send is **{means['stack']}x** as fast as the fastest stack we could"
        f" assemble (msgspec, orjson, cryptography and pybase64), {means['stdlib']}x the standard library,"
        f" and {means['rfc8785']}x the same with `rfc8785`. Beside that stack, it is"
        f" {times(geometric_mean(common))}x on forms, boards, tables, text and code (lowest"
        f" {times(min(common))}x), and {times(geometric_mean(data))}x on database rows, numbers, nested"
        f" payloads and CJK prose (lowest {times(min(data))}x). Sealing a form takes"
        f" {send_time(sends, 'project form')}, and a 60 KB table {send_time(sends, 'array rows')}.",
        120,
    )


def table_row(name, cases):
    ours = {case: seconds["ours"] for case, seconds in cases.items()}
    peers = [
        f"{peer} {times(geometric_mean(found.values()))}"
        + f" ({times(min(found.values()))})" * (len(found) > 1)
        for peer, found in ratios(cases).items()
    ]
    if len(ours) > 2 and peers:
        taken = f"{duration(min(ours.values()))} to {duration(max(ours.values()))}, in {len(ours)} cases"
    else:
        taken = "; ".join(f"{case}: " * (len(ours) > 1) + duration(seconds) for case, seconds in ours.items())
    return f"| {name} | {taken} | {', '.join(peers)} |"


def table(results):
    rows = ["| what | ours | peer's time over ours: mean (lowest) |", "| --- | --- | --- |"]
    for call, cases in results["seconds"].items():
        rows.append(table_row(call, cases))
        for group in GROUPS if call == "seal_artifact" else ():
            rows.append(table_row(f"{call}, {group} cards", in_group(results, cases, group)))
    figures = {}  # those of one name share a row
    for name, *figure in results["figures"]:
        figures.setdefault(name, []).append(figure)
    for name, found in figures.items():
        ours = "; ".join(figure_text(value, unit) for value, unit, _ in found)
        beside = "; ".join(f"stack: {figure_text(stack, unit)}" for _, unit, stack in found if stack)
        rows.append(f"| {name} | {ours} | {beside} |")
    return "\n".join(rows)


def slower(results):
    """The cases in which the stack, or orjson where it is the peer, is faster by more than the noise."""
    lines = []
    for call, cases in results["seconds"].items():
        found = ratios(cases)
        lost = sorted(
            (r, case) for case, r in found.get("stack", found.get("orjson", {})).items() if r < 0.97
        )
        if lost:
            named = "; ".join(f"{case} ({ratio:.2f})" for ratio, case in lost[:4])
            lines.append(f"- **{call}:** {named}" + f"; and {len(lost) - 4} more" * (len(lost) > 4) + ".")
    return "\n".join(lines)


def chart(results):
    parts, y, widest = [], 30, 2
    for group, title in TITLES.items():
        found = ratios(in_group(results, results["seconds"]["seal_artifact"], group))["stack"]
        widest, y = max(widest, *found.values()), y + ROW + 6
        parts.append(f'<text x="{LEFT - 8}" y="{y - 6}" text-anchor="end" font-weight="bold">{title}</text>')
        for case, ratio in sorted(found.items(), key=lambda item: -item[1]):
            held_out, length = "held out" in results["groups"][case], round(UNIT * ratio)
            colour = "#0f766e" if held_out else "#4f46e5"
            parts += [
                f'<text x="{LEFT - 8}" y="{y + 11}" text-anchor="end">{escape(case)}{" *" * held_out}</text>',
                f'<rect x="{LEFT}" y="{y}" width="{length}" height="13" fill="{colour}"/>',
                f'<text x="{LEFT + length + 5}" y="{y + 11}">{ratio:.2f}</text>',
            ]
            y += ROW
    head = [
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{LEFT + round(UNIT * max(widest, 3)) + 60}"'
        f' height="{y + 26}" font-family="sans-serif" font-size="12" fill="#222">',
        '<rect width="100%" height="100%" fill="#fff"/>',
        '<text x="12" y="20" font-weight="bold">Speed of a send, as a multiple of the stack\'s'
        " (* held out from profiling)</text>",
    ]
    for mark in range(1, int(widest) + 1):
        x = LEFT + UNIT * mark
        head.append(f'<path d="M{x} 44V{y}" stroke="#bbb" stroke-dasharray="3"/>')
        head.append(f'<text x="{x}" y="{y + 16}" text-anchor="middle">{mark}x</text>')
    return "\n".join([*head, *parts, "</svg>\n"])


def fill(path, parts):
    """Replaces what stands between `<!-- bench:NAME -->` and `<!-- /bench -->`."""
    marked = re.compile(r"(<!-- bench:(\w+) -->\n).*?(<!-- /bench -->)", re.DOTALL)
    page = marked.sub(lambda found: f"{found[1]}{parts[found[2]]}\n{found[3]}", path.read_text("utf-8"))
    path.write_text(page, "utf-8")


def main():
    saved = ROOT / "build" / "bench.json"
    if not saved.exists():
        sys.exit("There is no whole run to publish. Run `make bench` first.")
    results = json.loads(saved.read_bytes())
    if not results["pgo"]:
        sys.exit("That run was on a CPython without PGO, which slows the peers. It is not published.")
    if not results["passed"]:
        sys.exit("Part of that run failed. It is not published.")
    parts = {"headline": headline(results), "table": table(results), "slower": slower(results)}
    parts["machine"] = textwrap.fill(f"{results['machine']}.", 120, break_on_hyphens=False)
    for page in (ROOT / "README.md", ROOT / "docs" / "performance.md"):
        fill(page, parts)
    (ROOT / "docs" / "performance.svg").write_text(chart(results), "utf-8")
    (ROOT / "docs" / "performance.txt").write_text("\n".join(every_case(results)) + "\n", "utf-8")


if __name__ == "__main__":
    main()
