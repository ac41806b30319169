#!/usr/bin/env python3
"""Put seeded games whose pattern breaks late to `grundy solve`, and compare with exact methods.

They have sparse P-positions, rare moves or large constants. Each is asked about where its pattern
breaks, and at random. A wrong answer fails the run; wrong conjectures are counted.
"""

import argparse
import json
import random
import subprocess
import sys
import tempfile
from bisect import bisect_left
from collections import Counter
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any, NamedTuple

TOP = 10**18
BRUTE_FORCED = 1500


class Game(NamedTuple):
    rules: str
    is_lost: Callable[[int], bool]
    breaks: list[int]


def run(rules: str) -> dict[str, Any]:
    scope: dict[str, Any] = {}
    exec(rules, scope)
    return scope


def sparse(rng: random.Random) -> Game:
    """The moves are a range whose ends rise slowly, so the P-positions come in a few long runs."""
    c = rng.randint(0, 3)
    low, high = rng.choice(
        [
            (f"len(str(n)) + {c}", "n"),
            (f"n.bit_length() + {c}", "n"),
            (f"isqrt(n) + {c}", "n"),
            (f"isqrt(isqrt(n)) + {c}", "n"),
            (f"isqrt({c + 2} * n)", "n"),
            (f"n // {rng.choice([7, 30, 200, 1000])} + {c}", "n"),
            ("isqrt(isqrt(n))", f"min(n, isqrt(n) + {c + 1})"),
            ("n.bit_length() // 2", f"min(n, isqrt(n) + {c + 1})"),
        ]
    )
    rules = f"from math import isqrt\ndef moves(n):\n    return range({low}, {high})\n"
    moves = run(rules)["moves"]

    def first_from(n: int, test: Callable[[range], bool]) -> int:
        return bisect_left(range(TOP), True, min(n, TOP), key=lambda heap: test(moves(heap)))

    # A run lasts until a move reaches it, and the next starts once all moves stop short of it.
    runs, first = [], 0
    while first < TOP:
        end = first_from(first + 1, lambda options, p=first: options.stop > max(p, options.start))
        runs.append(range(first, end))
        first = first_from(end, lambda options, p=end: options.start >= p)
    ends = [end for stretch in runs for end in (stretch.start, stretch.stop)]
    return Game(rules, lambda n: any(n in stretch for stretch in runs), ends)


def take_away(rules: str, events: list[int], rng: random.Random) -> Game:
    """Between events the P-positions are evenly spaced, so only those near each are worked out."""
    scope = run(rules)

    def is_lost(asked: int) -> bool:
        last = n = 0
        for stop in sorted({*(event for event in events if event < asked), asked}):
            lap = scope["most"](n + 1) + 1
            while n < stop:
                if n == last and stop - n > lap:
                    last = n = n + (stop - n - 1) // lap * lap
                n += 1
                if n - last > scope["most"](n) and not scope["is_special"](n):
                    last = n
                    lap = scope["most"](n + 1) + 1
        return last == asked

    return Game(rules, is_lost, [event for event in events if rng.random() < 0.5 or event > 10**9])


TAKE = """
def moves(n):
    yield from range(max(0, n - most(n)), n)
    if is_special(n):
        yield 0
"""


def rare(rng: random.Random) -> Game:
    """The whole heap may be taken where its size is in a sequence that grows fast."""
    base = rng.randint(2, 12)
    step = rng.choice(
        [
            "a * b, b + 1",
            "a + b, a",
            f"a * {base}, b",
            f"a * {base} + 1, b",
            f"a * {base} + b, b + 1",
        ]
    )
    most = rng.choice([10, 12, 16, 18, 22, 28, 36, 52, 58, 100])
    rules = f"""def most(n):
    return {most}
def is_special(n):
    a = b = 1
    while a < n:
        a, b = {step}
    return a == n
{TAKE}"""
    events, a, b = [], 1, 1
    while a < TOP:
        events.append(a)
        a, b = eval(step, {"a": a, "b": b})
    return take_away(rules, events, rng)


def large(rng: random.Random) -> Game:
    """The rules change at a large number, which they may name or work out."""
    base, power = rng.randint(2, 30), rng.randint(7, 12)
    place = base**power + 3
    spelt = rng.choice([str(place), f"{base} ** {power} + 3", "far()"])
    few, many = rng.sample(range(1, 9), 2)
    changes = rng.random() < 0.5
    rules = f"""def far():
    n = 1
    for _ in range({power}):
        n *= {base}
    return n + 3
def most(n):
    return {f"{few} if n <= {spelt} else {many}" if changes else few}
def is_special(n):
    return {False if changes else f"{spelt} <= n < {spelt} + 9"}
{TAKE}"""
    return take_away(rules, list(range(place, place + 10)), rng)


def draw(seed: int) -> Game:
    """A game, whose exact method has been compared with the definition."""
    game = [sparse, rare, large][seed % 3](random.Random(seed))
    moves, lost = run(game.rules)["moves"], []
    for n in range(BRUTE_FORCED):
        lost.append(not any(lost[option] for option in moves(n)))
        assert n % 7 and n > 200 or game.is_lost(n) == lost[n], (seed, n)
    return game


def verdicts(binary: str, seed: int, seconds: float) -> Counter[str]:
    game, rng = draw(seed), random.Random(seed)
    far = [n for n in game.breaks if 10**9 < n < TOP]
    asked = [n + d for n in rng.sample(far, min(len(far), 2)) for d in (-1, 0, 1)]
    asked += [rng.randrange(10**12, TOP) for _ in range(4)]
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "game.py").write_text(game.rules)
        line = [binary, "solve", "game.py", *map(str, asked), "--each", "--outcome", "--json"]
        line += [f"--time={seconds}", "--memory=1G", "--threads=1"]
        done = subprocess.run(line, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode not in (0, 3):
        sys.exit(f"seed {seed}: {done.stderr}\n{game.rules}")
    tally: Counter[str] = Counter()
    for n, answer in zip(asked, map(json.loads, done.stdout.splitlines()), strict=True):
        kind, given = "answer", answer["outcome"]
        if given is None:
            kind, given = "conjecture", answer.get("conjecture", {}).get("outcome")
        is_right = given == "NP"[game.is_lost(n)]
        if given and not is_right:
            print(f"seed {seed}: a wrong {kind} at {n}\n{game.rules}")
        tally[f"{'right' if is_right else 'WRONG'} {kind}" if given else "nothing"] += 1
    return tally


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--count", type=int, default=150)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--time", type=float, default=3, help="seconds for each game")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    binary, seeds = str(args.binary.absolute()), range(args.first, args.first + args.count)
    with ThreadPoolExecutor(args.jobs) as pool:
        tally = sum(pool.map(lambda seed: verdicts(binary, seed, args.time), seeds), Counter())
    print(json.dumps(tally))
    sys.exit("WRONG answer" in tally)


if __name__ == "__main__":
    main()
