"""Mutates JSON as a tree, since nearly every change to its bytes would stop at the parser."""

import json
from copy import deepcopy

from fuzz.inputs import spelled

NUMBERS = [
    *(0, 1, 2, 3, -1, 16, 17, 31, 32, 33, 63, 64, 65, 99, 100, 101, 127, 128, 199, 200, 240, 255, 256, 1000),
    *(2**30, 2**31, 2**32, 2**53 - 1, 2**53, 2**53 + 1, 10**16, 2**63, -(2**63) - 1, 2**64, 10**21, 10**400),
    *(1_800_000_000, 1_800_000_001, 1_802_592_000, 0.5, 5.0, -0.0, 1e-7, 1e-6, 4.8e-6, 1e16, 3e20, 1e21),
    *(5e-324, 1.7976931348623157e308, -1e308, float("nan"), float("inf")),
]
PIECES = [
    *'* ** *** _ __ ~~ ~~~ ` `` ``` [ ] ( ) ![ ]( <https:// > | --- # - \\ " / ~0 ~1 .0, .0] a 1 .py'.split(),
    *(" ", "\t", "\n", "\n\n", "\r", "\r\n", "\0", "\x7f", "\x85", "\xa0", "é", "e\u0301", "字", "각", "ক্ষ"),
    *(
        "\u2028",
        "\u202e",
        "\u2066",
        "\u200d",
        "\ufeff",
        "\uff01",
        "\ud83d",
        "👩‍💻",
        "🇩🇪",
        "\U0001f1e9",
        "\u0600",
    ),
]
ODD_VALUES = [
    *(None, True, False, "", [], {}, {"$object": 0}, {"$enum": 0}, {"$enum": 1}, {"$uuid": 7}),
    *({"$date": 739_000}, {"$time": 3661}, {"$datetime": [6e10, 1]}, {"$decimal": "1.50"}),
    {"$mapping": [["b", 1], ["a", {"$enum": 0}]]},
    {"$pairs": [[1, "a"], [None, "b"], [2.5, "c"], [False, "d"]]},
]


def _places(tree):
    """Every (container, key or index) in a tree."""
    places, pending = [], [tree]
    while pending:
        node = pending.pop()
        for token in list(node) if type(node) is dict else range(len(node)):
            places.append((node, token))
            if type(node[token]) in (dict, list):
                pending.append(node[token])
    return places


class Mutator:
    """`mutate_bytes(data)` is the fuzzer's own mutation, which knows what the code has compared."""

    def __init__(self, seeds, mutate_bytes):
        self.mutate_bytes = mutate_bytes
        self.donors = [(token, node[token]) for seed in seeds for node, token in _places([json.loads(seed)])]

    def __call__(self, data, random):
        try:
            root = [json.loads(data.decode())]
            if random.random() < 0.9:
                for _ in range(random.choice((1, 1, 1, 2, 4))):
                    self._edit(_places(root), random)
                return spelled(root[0])
        except (ValueError, RecursionError):
            pass
        return self.mutate_bytes(data)

    def _edit(self, places, random):
        node, token = random.choice(places)
        value = node[token]
        choice = random.randrange(12)
        if choice == 0 and node is not places[0][0]:
            del node[token]
        elif choice == 1 and type(node) is list:
            node.insert(random.randint(0, len(node)), deepcopy(value))
        elif choice == 1:
            node[self._text(token, random)] = node.pop(token)
        elif choice == 2:
            other, at = random.choice(places)
            node[token] = deepcopy(other[at])
        elif choice == 3:
            node[token] = deepcopy(random.choice(ODD_VALUES + NUMBERS))
        elif choice == 4:
            count = random.choice((2, 17, 24, 33, 48, 63, 64, 130, 257, 2000, 4097))
            wrappers = [("$subclass", value), ("$tuple", value), ("$nest", [value, count])]
            node[token] = dict([random.choice([*wrappers, ("$repeat", [value, count])])])
        elif choice < 7:  # what stands under the same name in a seed is likely to be valid here
            alike = [donor for name, donor in self.donors if name == token]
            node[token] = deepcopy(random.choice(alike or ODD_VALUES))
        else:
            node[token] = self._varied(value, random)

    def _varied(self, value, random):
        name, donor = random.choice(self.donors)
        if type(value) is dict:
            return {**value, str(name): deepcopy(donor)}
        if type(value) is list:
            return random.sample(value, len(value)) if random.random() < 0.5 else [*value, deepcopy(donor)]
        if type(value) is str:
            return self._text(value, random)
        if type(value) is int and random.random() < 0.5:
            return value + random.choice((-1, 1))
        return not value if type(value) is bool else random.choice(NUMBERS)

    def _text(self, text, random):
        if random.random() < 0.3:
            return self.mutate_bytes(text.encode(errors="replace")).decode(errors="ignore")
        if random.random() < 0.3:
            text = text[: random.randint(0, len(text))]
        for _ in range(random.randint(1, 6)):
            # A reader that looks too far ahead or behind shows it only at the ends of the text.
            at = random.choice((0, len(text), random.randint(0, len(text))))
            text = text[:at] + random.choice(PIECES) + text[at + random.choice((0, 0, 1, 5)) :]
        return text
