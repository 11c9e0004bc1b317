import pytest

import hashee_codec as hc


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('{"é": NaN}', "no NaN"),
        ("[Infinity]", "no NaN"),
        ("```json\n{}\n```", "code fence"),
        ("// a card\n{}", "no comments"),
        ('{"a": 1 /* one */}', "no comments"),
        ("{'a': 1}", "double quotes"),
    ],
)
@pytest.mark.parametrize("form", [str, str.encode])
def test_a_common_fault_is_named(text, cause, form):
    with pytest.raises(hc.ValidationError, match=cause):
        hc.loads(form(text))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{“a”: 1}", "curly quote"),
        ('{"é": ‘b’}', "curly quote"),
        ('{"a": "b”,\n "c": 1}', "curly quote"),
        ('{"a”: 1}', "curly quote"),
        ('{"é":\xa01}', r"no-break space \(U\+00A0\)"),
        ('{\n\xa0\xa0"a": 1}', "no-break space"),
        ('{"a": 1}\xa0', "no-break space"),
        ("\xa0{}", "no-break space"),
        ('{"a": 1\u200b}', r"invisible character \(U\+200B\)"),
    ],
)
@pytest.mark.parametrize("form", [str, str.encode])
def test_what_a_word_processor_leaves_is_named(text, cause, form):
    with pytest.raises(hc.ValidationError, match=cause):
        hc.loads(form(text))
