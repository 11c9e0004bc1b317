import io
import struct
import uuid
from datetime import UTC, date, datetime, time, timedelta, timezone
from zoneinfo import ZoneInfo

import pytest
from core import problems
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


@pytest.mark.parametrize(
    "moment", [date(2027, 1, 2), time(3, 4, 5, 6), datetime(2027, 1, 2, 3, 4, 5, 6, UTC)]
)
def test_a_damaged_pickle_is_written_as_isoformat_writes_it(moment):
    kind, (state, *zone) = moment.__reduce__()
    unchecked = set(range(len(state))) - {0 if kind is time else 2}  # unpickling checks one byte
    for at in unchecked:
        damaged = kind(state[:at] + b"\xff" + state[at + 1 :], *zone)
        assert hc.dumps(damaged) == f'"{damaged.isoformat()}"'.encode()


@pytest.mark.parametrize("hours", [24, -24, 500_000])
def test_a_zone_file_with_an_impossible_offset_is_refused(hours):
    data = b"TZif" + bytes(16) + struct.pack(">7l2b", 0, 0, 0, 0, 1, 4, 3600 * hours, 0, 0) + b"ODD\0"
    zones = ZoneInfo("Europe/Paris"), ZoneInfo.from_file(io.BytesIO(data))
    moments = [datetime(2027, 1, 2, tzinfo=zone) for zone in zones]
    assert problems(hc.dumps, moments) == [("unsupported_type", "/1")]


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
