"""Turns the results of a run into means, and into the plain table of every case."""

from statistics import geometric_mean

GROUPS = ["common", "data", "held out"]


def ratios(cases):
    """For each peer and case, the peer's time over ours: above 1, we are faster."""
    found = {}
    for case, seconds in cases.items():
        for peer in seconds:
            if peer != "ours" and "ours" in seconds:
                found.setdefault(peer, {})[case] = seconds[peer] / seconds["ours"]
    return found


def in_group(results, cases, group):
    return {case: seconds for case, seconds in cases.items() if group in results["groups"].get(case, ())}


def number(value):
    """Three significant digits, and no exponent."""
    return f"{value:,.0f}" if value >= 100 else f"{value:.1f}" if value >= 10 else f"{value:#.3g}"


def figure_text(value, unit):
    return number(value) + ("" if unit.startswith("x ") else " ") + unit


def _call_lines(results, call, cases):
    peers = ratios(cases)
    rows = [[call, "µs", *peers]]
    for case, seconds in cases.items():
        name = case + " *" * ("held out" in results["groups"].get(case, ()))
        cells = (f"{found[case]:.2f}" if case in found else "" for found in peers.values())
        rows.append([f"  {name}", f"{seconds['ours'] * 1e6:.2f}" if "ours" in seconds else "", *cells])
    for group, members in [("all", cases), *((name, in_group(results, cases, name)) for name in GROUPS)]:
        found = ratios(members)
        for label, summary in (
            (("mean", geometric_mean), ("lowest", min)) if len(members) > 2 and found else ()
        ):
            cells = (f"{summary(found[peer].values()):.2f}" if peer in found else "" for peer in peers)
            rows.append([f"  {group.upper()}, {label}", "", *cells])
    return [f"{name:<42}{''.join(f'{cell:>10}' for cell in cells)}".rstrip() for name, *cells in rows]


def every_case(results):
    lines = [
        results["machine"],
        "Our time for one call, then each peer's time over ours: above 1, we are faster.",
        "Means are geometric. A star marks a card that is held out from profiling.",
    ]
    for call, cases in results["seconds"].items():
        lines += ["", *_call_lines(results, call, cases)]
    lines.append("")
    for name, value, unit, stack in results["figures"]:
        lines.append(f"{name}: {figure_text(value, unit)}" + (f"; stack {number(stack)}" if stack else ""))
    return lines


def slower_than(results, before, margin=2e-6):
    lines = ["", f"More than {margin * 1e6:.0f} µs slower than before:"]
    for call, cases in results["seconds"].items():
        for case, seconds in cases.items():
            was = before["seconds"].get(call, {}).get(case, {}).get("ours")
            if was and seconds["ours"] > was + margin:
                lines.append(f"  {call}, {case}: {was * 1e6:.1f} to {seconds['ours'] * 1e6:.1f} µs")
    return lines
