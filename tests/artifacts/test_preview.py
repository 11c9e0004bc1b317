"""Which words a preview takes, and what is removed from them."""

import sys
import unicodedata

import pytest
from core import FORM, SECRET, VOTE, card, payload, text
from hypothesis import given, settings
from hypothesis import strategies as st
from strategies import BLOCK_SUBTYPES, PAYLOADS

import hashee_codec as hc
from hashee_codec._artifact.oneline import line_of

OVERRIDES = "\u202a\u202b\u202c\u202d\u202e\u2066\u2067\u2068\u2069"
PIECES = [*"*_`~[]()!<>#|-\\ \n\ra1é字🚀\u0301\x1b\u202e\u2028", "**", "||", "```", "<!--", "-->", "](a://"]


@pytest.mark.parametrize(
    ("artifact", "options", "expected"),
    [
        (text("Body"), {"title": "Title", "summary": "Summary"}, "Title: Summary"),
        (text("Body"), {"title": "Deploy now?", "summary": "3 services"}, "Deploy now? 3 services"),
        (text("Body"), {"title": "Title", "summary": "\n    Indented\n"}, "Title: Indented"),
        (text("Body"), {"title": "Title"}, "Title"),
        (text("Body"), {"title": "\xa0\u200b"}, "Body"),
        (text("Body"), {"summary": "Summary"}, "Summary"),
        (text("Body"), {"title": "Title", "summary": " \n"}, "Title"),
        (text("Body"), {"title": "\x00", "summary": ""}, "Body"),
        (card({"tag": "divider"}, *text("---")["blocks"], *text("Body")["blocks"]), {}, "Body"),
        (card({"tag": "status", "key": "s", "label": "Building"}), {}, "Building"),
        (FORM, {}, "Form"),
        (VOTE, {}, "Lunch?"),
        ({**VOTE, "title": "Vote"}, {}, "Vote"),
        ({**VOTE, "title": "Vote"}, {"summary": "Today"}, "Vote: Today"),
        ({**VOTE, "title": "Vote"}, {"title": "Poll"}, "Poll"),
        (payload("info", body="**Saved**"), {}, "Saved"),
        (payload("reply", title={"a": SECRET}, text="Hello"), {}, "Hello"),
    ],
)
def test_choice_of_words(artifact, options, expected):
    assert hc.preview(artifact, **options) == hc.decode(hc.encode(artifact, **options)).preview == expected


def test_every_subtype_has_a_label_of_its_own():
    artifacts = [card({"tag": "divider"}, subtype=subtype) for subtype in BLOCK_SUBTYPES]
    artifacts += [payload(subtype, ui="x") for subtype in PAYLOADS]
    labels = {artifact["subtype"]: hc.preview(artifact) for artifact in artifacts}
    assert len(set(labels.values()) - {""}) == 15


@pytest.mark.parametrize(
    "artifact",
    [
        card({"tag": "input", "key": "k", "label": "Token", "value": SECRET, "placeholder": SECRET}),
        card({"tag": "select", "key": "k", "options": [SECRET], "value": SECRET}),
        card({"tag": "code", "content": SECRET}),
        card({"tag": "table", "key": "k", "columns": ["a"], "rows": [[SECRET]]}),
        card({"tag": "image", "url": f"https://example.com/{SECRET}"}),
        payload("tool_call", tool_name="sh", arguments={"title": SECRET}, text=SECRET),
        payload("tool_response", body=SECRET, text=SECRET),
        text(f"Run\n```sh\n{SECRET}\n```"),
        text(f"Run\r\n~~~\r\n{SECRET}\r\n~~~"),
        text(f"Run\n```\nnever closed\n\n{SECRET}"),
        text(f"Run\n````\n```\n{SECRET}\n````"),
        text(f"Run\n```md\n```sh\n{SECRET}\n```"),
        text(f"Run ```{SECRET}```"),
        text(f"> - ```\n>   {SECRET}\n>   ```"),
        text(f"1. Run\n   ```\n   {SECRET}\n   ```"),
        text(f"Run\n\n    {SECRET}\n"),
        text(f"Run\n\n\t{SECRET}"),
        text(f"# Run\n    {SECRET}"),
        text(f"---\n\n    {SECRET}"),
        text(f"```\nx\n    ```\n{SECRET}\n```"),
        text(f"A stray ` mark\n```\n{SECRET}\n```\nand ` another"),
        text(f">~~~\n>{SECRET}\n>~~~"),
        text(f"\ufeff~~~\n{SECRET}\n~~~"),
        text(f">| a |\n>|---|\n>| {SECRET} |"),
        text(f"| a | b |\n|---|---|\n| 1 | {SECRET} |"),
        text(f"a | b\n--|--\n1 | {SECRET}"),
        text(f"a | b\n-|-\n1 | 2\n- ```\n  x\n  ```\n\n```\n{SECRET}\n```"),
        text(f"See [log][1]\n\n[1]: https://example.com/?token={SECRET}"),
        text(f"[log](https://example.com/?token={SECRET})"),
    ],
)
def test_values_code_cells_and_arguments_stay_out(artifact):
    assert SECRET not in hc.preview(artifact)


@pytest.mark.parametrize(
    ("markdown", "plain"),
    [
        ("## Done\n**3** files, see [log](https://example.com/l)", "Done 3 files, see log"),
        ("**c** ***e*** `g` ``h`i``", "c e g h`i"),
        ("**Note:** (**a**), **b**. **`c`** **$5**", "Note: (a), b. c $5"),
        ("**bold with *italic* inside**", "bold with *italic* inside"),
        ("**two\nlines**", "two lines"),
        ("**kwargs goes to **this** call", "**kwargs goes to this call"),
        ("# Done\n> quoted\n> > twice", "Done quoted twice"),
        ("Title\n=====\nText\n\n---\nMore", "Title Text More"),
        ("![a chart](c.png) [**b**](https://e.org/a_(b)) [c](mailto:c@e.org)", "a chart b c"),
        ("[x] see [![CI](https://e.org/i)](https://e.org 'title')!", "[x] see CI!"),
        ("[two\nlines](https://e.org)", "two lines"),
        ("`a ** b ** <!-- c --> ||d||`", "a ** b ** <!-- c --> ||d||"),
        ("| a |\n|---|\n| 1 |\n## After", "After"),
        ("这是**重要**的，见[日志](https://e.org)", "这是重要的，见日志"),
        ("Before\n```\ncode\n```\nAfter", "Before After"),
        ("**完成**了", "完成了"),
        ("  a \t\r\n b\u2028c\x85d  ", "a b c d"),
    ],
)
def test_markdown_marks_are_dropped(markdown, plain):
    assert hc.preview(text(markdown)) == hc.preview(FORM, title=markdown) == plain


@pytest.mark.parametrize(
    "line",
    [
        "Saved q3_cost_table.csv; 2 * 3 * 4",
        "2*3*4 and 2**3**4",
        "Edit __init__.py and *.txt",
        "#1 in C#, -5 °C, ~3 s, a < b > c",
        "rows[0] (first), a | b",
        "|x| is 3",
        "C:\\Users\\me",
        "Delete C:\\work\\.git?",
        "Delete C:\\tmp\\*.log and \\\\host\\_old\\(1)",
        "Delete __pycache__?",
        "Drop _id_ and *tmp*",
        "Lint src/**/*.py and lib/**/*.js",
        "Match **/a/** and **.py or docs/**",
        "f(*args, **kwargs) and g(**options)",
        "Card ****1234 of J**n S**th",
        "Do ~~not~~ deploy",
        "DIR=`pwd` and `pwd`/out",
        "Use ``` to open a fence, and <!-- to open a comment",
        "handlers[name](event) and [a-z](.*)",
        "make || true || exit",
        "a||b||c and first||' '||last||' '||title",
        "if (a||b) and (c||d)",
        "- 5 °C",
        "+ added - removed",
        "* * * * * backup",
        "> 5 errors",
        ">= 3.11",
        "# of seats",
        "<b>HTML</b> and <https://e.org>",
        "файл_с_данными",
        "e\u0301 é \ufb01 Ａ",  # no normalisation
        "مرحبا שלום می\u200cخواهم 👩\u200d💻",
    ],
)
def test_plain_text_is_unchanged(line):
    assert hc.preview(FORM, title=line) is line


def test_the_signs_of_a_list_or_a_diff_stay():
    assert hc.preview(FORM, title="Change:\n- admin\n+ guest") == "Change: - admin + guest"


@pytest.mark.parametrize(
    ("coded", "plain"),
    [
        ("\x1b[1;31mFAILED\x1b[0m 3 tests", "FAILED 3 tests"),
        ("\x1b[38:2::255:0:0mred\x1b(B\x1b[m \x1b[?25l\x1b[2K\x1b7done\x1b8", "red done"),
        ("See \x1b]8;;https://e.org/?t=1\x1b\\the log\x1b]8;;\x1b\\ now", "See the log now"),
        ("\x1b]0;títle\x07Ready", "Ready"),
        ("`\x1b[32mok\x1b[0m`", "ok"),
        ("cut \x1b[1;3", "cut"),
        ("cut \x1b]8;;https://e.org\nnext", "cut next"),
    ],
)
def test_terminal_codes_are_dropped(coded, plain):
    assert hc.preview(FORM, title=coded) == plain


@pytest.mark.parametrize(
    ("marked", "shown"),
    [
        ("PIN is ||8810||", "PIN is"),
        ("PIN=||8810||, ||8810|| ||8810|| ||8810|| ok", "PIN=…, … ok"),
        ('"||8810||" and **||8810||**.', '"…" and ….'),
        ("密码是||8810||哦", "密码是…哦"),
        ("||88\n10|| is the PIN", "… is the PIN"),
        (">!8810!< is the PIN", "… is the PIN"),
        ("Do ||not|| deploy", "Do … deploy"),
        ("||8810||", "Form"),
        ("ok <!-- 8810 -->", "ok"),
        ("<!--\n8810\n\n```\n-->\nok<!---->!", "ok!"),
        ("**a <!-- b** 8810 --> c", "a c"),
    ],
)
def test_comments_and_spoilers_are_left_out(marked, shown):
    assert hc.preview(FORM, title=marked) == shown


def test_a_long_text_is_not_copied_to_utf8():
    title = "**字** " * 2000
    size = sys.getsizeof(title)  # counts the UTF-8 that CPython keeps once it is asked for
    assert line_of(title, 8) == "字…"
    assert sys.getsizeof(title) == size


def test_controls_and_bidi_overrides_are_dropped():
    controls = [chr(point) for point in range(0xA0) if unicodedata.category(chr(point)) == "Cc"]
    for char in [*controls, *OVERRIDES]:
        assert hc.preview(FORM, title=f"Report{char}") == "Report"
        assert hc.preview(FORM, title=f"a{char}b") == ("a b" if char in "\t\n\v\f\r\x85" else "ab")


@settings(max_examples=300)
@given(
    st.lists(st.lists(st.sampled_from(PIECES)).map("".join), min_size=2, max_size=2),
    st.integers(0, 40),
)
def test_any_text_gives_one_clean_line_within_the_budget(words, budget):
    whole = hc.preview(FORM, title=words[0], summary=words[1], max_bytes=10_000)
    line = hc.preview(FORM, title=words[0], summary=words[1], max_bytes=budget)
    assert len(line.encode()) <= budget
    assert whole.isprintable() and whole == whole.strip() and "  " not in whole
    assert line == whole if len(whole.encode()) <= budget else whole.startswith(line.removesuffix("…"))
