"""`validate`, and on what it passes, `encode`, `decode` and the promises of `preview`."""

import regex

import hashee_codec as hc
from fuzz.cards import CARDS, VOTE
from fuzz.inputs import document, spelled, subclassed
from fuzz.oracles import attempt, canonical, check_preview, refused

_BARE = {"subtype": "media", "payload": {}}
_TITLES = [
    "# A ***b** c* ~~d~~ __e__ q3_cost.csv 2*3 \\* <https://a.b> ![i](u) [a [b]](c(d))",
    "> - `code` ``a`b`` ```x```\n```py\nsecret\n```\n| a |\n--|--\n***\nend",
    "ab👩‍💻cd 🇩🇪🇫🇷🇯🇵 e\u0301\u0301 \u202e字_字_ 각 ক্ষ\u2028\xa0",
]
SEEDS = [
    *(spelled({"artifact": card, "max_bytes": 240}) for card in CARDS),
    *(spelled({"artifact": VOTE, "title": title, "summary": "*s*", "max_bytes": 20}) for title in _TITLES),
    *(spelled({"artifact": _BARE, "title": title, "summary": title, "max_bytes": 240}) for title in _TITLES),
]


def _problems(result):
    return result.error.problems if refused(result) else []


def _check_cut(artifact, words, max_bytes):
    line = attempt(hc.preview, artifact, max_bytes=max_bytes, **words)
    if refused(line):
        return
    check_preview(line, max_bytes)
    whole = hc.preview(artifact, max_bytes=max(max_bytes, 2000), **words)
    if len(whole.encode()) <= max_bytes:
        assert line == whole
    elif line:
        assert line.endswith("…") and whole.startswith(line[:-1])
        # The spaces before the cut are dropped, so the boundary may lie one space further on.
        ends = {0, *(grapheme.end() for grapheme in regex.finditer(r"\X", whole[: len(line) + 2]))}
        assert len(line) - 1 in ends or whole[len(line) - 1] == " "


def run(data):
    given = document(data) or {}
    artifact, words = given.get("artifact"), {name: given.get(name) for name in ("title", "summary")}
    result = attempt(hc.validate, artifact)
    strictly = attempt(hc.validate, artifact, strict=True)
    # A subclass is converted on the way, which must not change the verdict.
    assert _problems(attempt(hc.validate, subclassed(artifact))) == _problems(result)
    _check_cut(artifact, words, given.get("max_bytes"))
    if refused(result):
        assert refused(strictly) and refused(attempt(hc.encode, artifact))
        return False
    expected = canonical(artifact)
    for spare in (0, -1):
        limits = hc.Limits(max_artifact_bytes=len(expected) + spare)
        assert refused(attempt(hc.validate, artifact, limits=limits)) == (spare < 0)
    encoded = attempt(hc.encode, artifact, **words)
    if encoded:
        decoded = hc.decode(encoded)
        assert encoded == canonical(hc.loads(encoded, limits=hc.Limits(max_depth=65)), 65)
        assert canonical(decoded.artifact) == expected
        assert decoded.preview == hc.preview(artifact, **words)
    return bool(encoded)
