from decimal import Decimal

from hypothesis import given, settings
from hypothesis import strategies as st

import hashee_codec as hc


@settings(max_examples=1000)
@given(st.integers(-(10**15) + 1, 10**15 - 1), st.integers(-20, 3))
def test_a_decimal_of_up_to_15_digits_is_written_as_its_nearest_float(digits, exponent):
    number = Decimal(digits).scaleb(exponent)
    assert hc.dumps(number) == hc.dumps(float(number))
    assert Decimal(hc.dumps(number).decode()) == number
