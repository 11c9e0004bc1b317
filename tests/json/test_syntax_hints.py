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
