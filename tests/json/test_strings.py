"""Each of the writer's short cuts for text gives the bytes that `rfc8785` gives."""

import os
from random import Random

import pytest
import rfc8785
from core import problems

import hashee_codec as hc
from hashee_codec._json.writer import vectors

# A str stores each character in 1, 2 or 4 bytes, by its widest one.
FILLERS = {
    "ASCII": "a",
    "Latin-1": "abcdefgé",
    "all Latin-1": "é",
    "ASCII with a wide dash": "abcdefghijklmnopq—",
    "Cyrillic": "жизнь ",
    "CJK": "字",
    "ASCII with an emoji": "abcdefghijklmnopqrs🚀",
    "CJK with an emoji": "字" * 40 + "🚀",
}
# Escapes, each end of each UTF-8 length, and characters whose low byte or sign would mislead a vector.
SPECIAL = '"\\\n\x00\x1f \x7f\x80\xff\u0100\u0122\u015c\u07ff\u0800'
SPECIAL += "\u8041\ud7ff\ue000\uffff\U00010000\U00010041\U0010ffff"
LENGTHS = [*range(1, 20), 31, 32, 33, 47, 48, 63, 64, 65, 79, 96, 97, 130]
every_filler = pytest.mark.parametrize("filler", FILLERS.values(), ids=FILLERS)


def with_char_at_each_offset(filler, length, char):
    text = (filler * length)[-length:]
    return [text[:at] + char + text[at + 1 :] for at in range(length)]


def test_the_build_uses_the_instructions_that_were_asked_for():
    assert vectors in os.environ.get("EXPECTED_VECTORS", "SSE2 NEON portable").split()


@every_filler
def test_a_special_character_at_every_offset(filler):
    for char in SPECIAL:
        texts = [text for length in LENGTHS for text in with_char_at_each_offset(filler, length, char)]
        assert hc.dumps(texts) == rfc8785.dumps(texts), ascii(char)


@every_filler
def test_a_special_character_at_every_offset_of_a_long_text_and_of_a_key(filler):
    for char in '"\x01é🚀':
        texts = with_char_at_each_offset(filler, 330, char)
        keys = dict.fromkeys(with_char_at_each_offset(filler, 20, char), 0)
        assert hc.dumps([texts, keys]) == rfc8785.dumps([texts, keys])


@every_filler
@pytest.mark.parametrize("half", ["\ud800", "\udfff"], ids=ascii)
def test_a_surrogate_is_found_at_every_offset(filler, half):
    for length in (1, 7, 8, 15, 16, 17, 40, 70, 130):
        for text in with_char_at_each_offset(filler, length, half):
            assert problems(hc.dumps, [0, text]) == [("lone_surrogate", "/1")]


def test_every_character():
    text = "".join(map(chr, [*range(0xD800), *range(0xE000, 0x10000)]))
    for whole in (text[:128], text[:256], text, text + "".join(map(chr, range(0x10000, 0x110000, 7)))):
        assert hc.dumps(whole) == rfc8785.dumps(whole)


@pytest.mark.parametrize("last", ["", "—", "🚀"], ids=ascii)
def test_every_pattern_of_escapes_in_eight_characters(last):
    patterns = [f"{bits:08b}".replace("0", "a") for bits in range(256)]
    for escaped in '"\\\b\t\n\f\r':
        texts = ["x" * shift + "".join(patterns).replace("1", escaped) + last for shift in range(0, 32, 8)]
        assert hc.dumps(texts) == rfc8785.dumps(texts), ascii(escaped)


@pytest.mark.parametrize("last", ["", "—", "🚀"], ids=ascii)
def test_every_one_byte_character_among_escapes(last):
    lines = "a line\n" * 30
    texts = [lines[: 100 + code % 32] + chr(code) + lines + last for code in range(256)]
    assert hc.dumps(texts) == rfc8785.dumps(texts)


def test_long_texts_that_change_between_clean_escaped_and_wide_stretches():
    random = Random(8785)
    for _ in range(150):
        stretches = ["a", "a line\n", '"', "\x1b[0m", random.choice("aé—🚀")]
        text = "".join(random.choice(stretches) * random.choice([1, 3, 40, 700]) for _ in range(12))
        assert hc.dumps(text) == rfc8785.dumps(text)


def test_random_mixtures():
    random = Random(8785)
    for _ in range(3000):
        letters = random.sample([*SPECIAL, *"aaaaéж字"], random.randint(1, 4))
        weights = [random.random() ** 4 for _ in letters]
        text = "".join(random.choices(letters, weights, k=random.randrange(200)))
        assert hc.dumps(text) == rfc8785.dumps(text)


WORST = {
    "six bytes a character": "\x01" * 300,
    "a short text of those": "\x01" * 15,
    "wide, and six bytes a character": "\x01" * 299 + "🚀",
    "the longest brief text": "x" * 64,
    "a key of those": {"x" * 64: "y" * 64, "\x01" * 15: "\x01" * 15},
    "the longest floats": [-1.2345678901234567e-6, -1.2345678901234567e-308, -9.876543210987654e20] * 90,
    "closing brackets": [[[[{"": [[[[[[[[[[[[[[[[[[[[[]]]]]]]]]]]]]]]]]]]]]}]]]],
}


@pytest.mark.parametrize("value", WORST.values(), ids=WORST)
def test_the_worst_growth_at_each_distance_from_the_buffers_end(value):
    """The first buffer holds 4,096 bytes, and the second about three times that."""
    written = rfc8785.dumps(value)
    for before in [*range(2000, 4200), *range(11_300, 12_500)]:
        assert hc.dumps(["x" * before, value]) == b'["%s",%s]' % (b"x" * before, written)
