import uuid
from datetime import datetime, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import hashee_codec as hc

OFFSETS = st.timedeltas(timedelta(hours=-23), timedelta(hours=23)) | st.integers(-1439, 1439).map(
    lambda minutes: timedelta(minutes=minutes)
)


@settings(max_examples=600)
@given(st.datetimes(timezones=st.none() | OFFSETS.map(timezone) | st.timezones(), allow_imaginary=True))
def test_a_datetime_is_written_as_isoformat_writes_it(moment):
    assert hc.dumps(moment) == f'"{moment.isoformat()}"'.encode()


def test_both_sides_of_a_clock_change():
    twice = [datetime(2026, 10, 25, 2, 30, tzinfo=ZoneInfo("Europe/Paris"), fold=fold) for fold in (0, 1)]
    assert hc.loads(hc.dumps(twice)) == ["2026-10-25T02:30:00+02:00", "2026-10-25T02:30:00+01:00"]


@given(st.uuids() | st.sampled_from([uuid.UUID(int=0), uuid.UUID(int=2**128 - 1)]))
def test_a_uuid_is_written_as_str_writes_it(name):
    assert hc.dumps(name) == f'"{name}"'.encode()


def test_a_uuid_subclass_and_a_uuid_with_no_value():
    class Name(uuid.UUID):
        pass

    assert hc.dumps(Name(int=5)) == hc.dumps(uuid.UUID(int=5))
    with pytest.raises(hc.ValidationError) as caught:
        hc.dumps([uuid.UUID.__new__(uuid.UUID)])
    assert (caught.value.code, caught.value.path) == ("unsupported_type", "/0")
