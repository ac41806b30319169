#!/usr/bin/env python3
"""Ask grundy about each game in games/ at huge positions, and compare it with the game's known law.

The laws below are first compared with `--plain` on small positions. grundy never sees them.
"""

import argparse
import json
import random
import subprocess
import sys
import time
from collections import Counter
from collections.abc import Callable
from functools import reduce
from math import isqrt
from operator import xor
from pathlib import Path
from typing import Any, NamedTuple

GAMES = Path(__file__).parent / "games"
Draw = Callable[[random.Random, int], Any]


class Known(NamedTuple):
    # An int is the nimber; a bool says whether the player to move wins.
    law: Callable[[Any], int | bool]
    draw: Draw


def heap(rng: random.Random, top: int) -> int:
    return max(rng.randint(1, top) >> (zeros := rng.randrange(4)) << zeros, 1)


def pair(rng: random.Random, top: int) -> tuple[int, int]:
    return heap(rng, top), heap(rng, top)


def uneven_pair(rng: random.Random, top: int) -> tuple[int, int]:
    return heap(rng, top), rng.randint(1, 9)


def heaps(rng: random.Random, top: int) -> tuple[int, ...]:
    choices = [1, 2, heap(rng, max(top // 6, 2)), heap(rng, max(top // 6, 2))]
    return tuple(rng.choice(choices) for _ in range(rng.randint(3, 4 if top < 100 else 9)))


def smooth(rng: random.Random, top: int) -> int:
    n = 1
    while n * (p := rng.choice([2, 2, 3, 3, 5, 7, 13, 101])) <= top * top and n * p < 1 << 62:
        n *= p
    return n


def exponents(n: int) -> list[int]:
    found = Counter[int]()
    for p in range(2, 102):
        while n % p == 0:
            found[p], n = found[p] + 1, n // p
    return list(found.values())


def queen_gap(k: int) -> int:
    """The smaller heap of the P-position whose heaps differ by 4k: k(sqrt 5 - 1), rounded down."""
    return isqrt(5 * k * k) - k


def near_queen(rng: random.Random, top: int) -> tuple[int, int]:
    k = rng.randint(1, top // 6)
    return queen_gap(k), queen_gap(k) + 4 * k + rng.randrange(2)


def third(n: int) -> int:
    while n % 3 and n > 2:
        n -= n // 3 + 1
    return n // 3


def leading_ones(row: tuple[int, ...]) -> bool:
    ones = next((i for i, h in enumerate(row) if h > 1), None)
    return len(row) % 2 == 1 if ones is None else ones % 2 == 0


DAWSON_PERIOD = "8112031103322445593301130211045374"


def dawson(n: int) -> int:
    start = "0112031103322405223301130211045274011203110332244552"
    return int(start[n] if n < len(start) else DAWSON_PERIOD[n % 34])


KNOWN = {
    "two_five_seven": Known(lambda n: int("0011021322031001122332"[n % 22]), heap),
    "node_kayles_path": Known(dawson, heap),
    "all_but_two": Known(lambda n: n // 4 * 2 + n % 2, heap),
    "powers_of_four": Known(lambda n: int("01012"[n % 5]), heap),
    "at_most_a_third": Known(third, heap),
    "at_least_half": Known(int.bit_length, heap),
    "short_rook": Known(lambda p: p[0] % 4 ^ p[1] % 3, pair),
    "king": Known(lambda p: p[0] % 2 == 1 or p[1] % 2 == 1, pair),
    "wide_queen": Known(
        lambda p: (p[1] - p[0]) % 4 != 0 or p[0] != queen_gap((p[1] - p[0]) // 4), near_queen
    ),
    "divide_by_prime": Known(lambda n: sum(exponents(n)) % 2, smooth),
    "divide_by_prime_power": Known(lambda n: reduce(xor, exponents(n), 0), smooth),
    "bounded_heaps": Known(lambda row: reduce(xor, (h % 4 for h in row)), heaps),
    "greedy_nim": Known(lambda row: row.count(max(row)) % 2 == 1, heaps),
    "one_from_any": Known(lambda row: any(h % 2 for h in row), heaps),
    "first_heap_first": Known(leading_ones, heaps),
    "no_more_than_last": Known(lambda p: p[0] & -p[0] <= p[1], uneven_pair),
    "empty_and_share": Known(lambda p: p[0] % 2 == 0 or p[1] % 2 == 0, pair),
    "ruler": Known(lambda n: n & -n, heap),
    "subtract_a_digit": Known(lambda n: n % 10 != 0, heap),
    "grossman": Known(lambda p: abs(p[0] ** 2 - p[1] ** 2) // (p[0] * p[1]), pair),
}


def answers(command: list[str], name: str, top: int) -> tuple[list[Any], list[dict[str, Any]]]:
    """What the law says of some positions up to `top`, and what the command does."""
    known, rng = KNOWN[name], random.Random(name)
    positions = [known.draw(rng, top) for _ in range(24)]
    wanted = [known.law(position) for position in positions]
    is_outcome = isinstance(wanted[0], bool)
    command = [*command, str(GAMES / f"{name}.py"), "-", "--each", "--json"]
    run = subprocess.run(
        command + ["--outcome"] * is_outcome,
        input="".join(f"{position}\n" for position in positions),
        capture_output=True,
        text=True,
        check=False,
    )
    if run.returncode not in (0, 3):
        sys.exit(f"{name}: {run.stderr}")
    got = [json.loads(line) for line in run.stdout.splitlines()]
    for answer in got:
        wins = {"N": True, "P": False}.get(answer["outcome"])
        answer["value"] = wins if is_outcome else answer["nimber"]
    return wanted, got


def verdict(binary: str, name: str) -> str:
    wanted, got = answers([binary, "solve", "--plain"], name, 40)
    if wanted != [answer["value"] for answer in got]:
        sys.exit(f"{name}: the known law disagrees with the rules")
    wanted, got = answers([binary, "solve", "--unproved"], name, 10**18)
    values = [answer["value"] for answer in got]
    if any(value not in (None, law) for value, law in zip(values, wanted)):
        return "WRONG"
    if len(values) < len(wanted) or None in values:
        return "unsolved"
    statuses = {answer["status"] for answer in got}
    return next(status for status in ("checked", "proved", "computed") if status in statuses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("names", nargs="*", help="default: all")
    args = parser.parse_args()
    tally = Counter[str]()
    for name in args.names or KNOWN:
        began = time.monotonic()
        result = verdict(args.binary, name)
        tally[result] += 1
        print(f"{name:24}{result:10}{time.monotonic() - began:6.1f} s", flush=True)
    print(json.dumps(tally))
    sys.exit(1 if tally["WRONG"] or tally["unsolved"] else 0)


if __name__ == "__main__":
    main()
