"""Random positions of each kind."""

from random import Random
from typing import Any

EDGES = [2**power for power in (7, 8, 16, 31, 32, 53, 60, 61, 62, 62, 63, 63, 64, 128)]


class Positions:
    """Draws values alike enough to share a layout, and now and then one that is not."""

    def __init__(self, random: Random, has_big: bool) -> None:
        self.random = random
        self.low = random.choice([0, 0, 0, 1, -3])
        self.odd_chance = random.choice([0.1, 0.4]) if has_big else random.choice([0, 0, 0.03])
        self.alphabet = random.choice(["ab", "ab", "01", "ab.", "aé€", "ab😀"])
        self.length = random.choice([None, None, None, 2, 3, 4, 9])

    def int(self, count: int = 13) -> int:
        if self.random.random() < self.odd_chance:
            edge = self.random.choice(EDGES) * self.random.choice([1, 1, -1])
            return edge + self.random.randint(-2, 2)
        return self.low + self.random.randrange(count)

    def several(self, kind: str, most: int) -> tuple[Any, ...]:
        return tuple(self.draw(kind) for _ in range(self.random.randint(0, most)))

    def draw(self, kind: str) -> Any:
        length = self.length or self.random.randint(0, 6)
        match kind:
            case "int":
                return self.int()
            case "pair":
                return self.int(), self.int()
            case "tuple":
                return tuple(self.int(6) for _ in range(length))
            case "str":
                return "".join(self.random.choices(self.alphabet, k=length))
            case "frozenset":
                return frozenset(self.int(9) for _ in range(length))
            case "cells":
                return frozenset((self.int(3), self.int(3)) for _ in range(length))
            case "rows":
                return self.several("tuple", 3)
            case "words":
                return self.several("str", 3)
        if self.random.random() < 0.25:
            return self.several("mixed", 2) + (None,) * self.random.randrange(2)
        return self.draw(self.random.choice(["int", "int", "pair", "tuple", "str", "frozenset"]))
