#!/usr/bin/env python3
"""Ask grundy for the laws of seeded random games, and compare each with values well past its range.

The law is run as emitted Python. The values come from `grundy table`, which uses no law.
"""

import argparse
import itertools
import json
import random
import subprocess
import sys
import tempfile
from collections import Counter
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

SAMPLES = 4000
# The least and the greatest side of the table of fresh values, by the number of arguments.
SIDES = {1: (3000, 400_000), 2: (120, 900)}


def affine_move(rng: random.Random, names: list[str]) -> str:
    x, y = rng.choice(names), rng.choice(names)
    c, d, m = rng.randint(1, 4), rng.randint(1, 7), rng.randint(2, 4)

    def to(changes: dict[str, str]) -> str:
        return "yield " + ", ".join(changes.get(name, name) for name in names)

    guard = rng.choice(["True"] * 3 + [f"{y} % {m} == {c % m}", f"{y} % {m}", f"{y} > {d}"])
    moves = [
        f"if {x} >= {d}: {to({x: f'{x} - {d}'})}",
        f"if {x} >= {c}: {to({x: f'{x} - {c}'})}",
        f"if {x}: {to({x: f'{x} // {m}'})}",
        f"for k in range({c}, min({x}, {c + d}) + 1): {to({x: f'{x} - k'})}",
        f"for k in range({c}, {x} + 1, {m - 1}): {to({x: f'{x} - k'})}",
        f"for k in range(1, {x} // {m} + 1): {to({x: f'{x} - k'})}",
    ]
    if x != y:
        moves += [
            f"if {x} >= {c} and {y} >= {m - 1}: {to({x: f'{x} - {c}', y: f'{y} - {m - 1}'})}",
            f"if {x} >= {m}: {to({x: f'{x} - {m}', y: f'{y} + 1'})}",
            f"for k in range(1, min({x}, {y}) + 1): {to({x: f'{x} - k', y: f'{y} - k'})}",
            f"if {x} > {y}: {to({x: y, y: f'{x} - 1'})}",
        ]
    return f"if {guard}:\n        {rng.choice(moves)}"


def other_move(rng: random.Random, names: list[str]) -> str:
    c, m = rng.randint(1, 3), rng.randint(2, 5)
    return rng.choice(
        [
            f"yield from (n - {m} ** k for k in range(n.bit_length()) if {m} ** k <= n)",
            f"yield from (n - k ** {c + 1} for k in range(1, isqrt(n) + 1) if k ** {c + 1} <= n)",
            "yield from (n // d for d in range(2, isqrt(n) + 1) if n % d == 0)",
            "yield from (n - d for d in range(1, isqrt(n) + 1) if n % d == 0)",
            f"yield from ([k, n - {c} - k] for k in range(1, n - {c}))",
            "if n: yield n & (n - 1)",
            "if n > 1: yield isqrt(n)",
            f"if n % {m}: yield n - n % {m}",
            f"if n and n % {m} == 0: yield [n // {m}] * {c}",
            "if n: yield n - n.bit_length()",
            affine_move(rng, names),
        ]
    )


def game(seed: int, affine: bool) -> tuple[str, int, list[str]]:
    rng = random.Random(seed)
    names = ["a", "b"] if affine and rng.random() < 0.5 else ["n"]
    move = affine_move if affine else other_move
    body = "".join(
        f"    {move(rng, names)}\n" for _ in range(rng.randint(len(names), len(names) + 2))
    )
    text = f"from math import isqrt\ndef moves({', '.join(names)}):\n{body}"
    return text, len(names), rng.choice([[], [], ["--outcome"], ["--misere"] * affine])


def verdict(binary: str, seed: int, affine: bool, seconds: float) -> str:
    text, arity, flags = game(seed, affine)
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "game.py").write_text(text)

        def ask(*words: str) -> dict:
            line = [binary, words[0], "game.py", *words[1:], *flags, "--json", "--threads=1"]
            run = subprocess.run(line, cwd=folder, capture_output=True, text=True, check=False)
            if run.returncode not in (0, 1, 3):
                sys.exit(f"seed {seed}: {run.stderr}\n{text}")
            return json.loads(run.stdout or "{}")

        law = ask("law", f"--time={seconds}", "--emit=python")
        if not law.get("status"):
            return "no law" if law else "out of time"
        least, most = SIDES[arity]
        side = min(max(4 * max(high for _, high in law["checked"]), least), most)
        while not (table := ask("table", *[f"0..{side}"] * arity, "--time=4")):
            side //= 2
    scope: dict = {}
    exec(law["source"], scope)
    rng, sides = random.Random(seed), range(side + 1)
    small = itertools.product(range(12), repeat=arity)
    for at in itertools.chain(small, (rng.choices(sides, k=arity) for _ in range(SAMPLES))):
        value = table["values"]
        for index in at:
            value = value[index]
        claim = scope["grundy"](*at) if "grundy" in scope else "PN"[scope["first_wins"](*at)]
        if claim != value:
            print(
                f"seed {seed} {flags}: {law['status']} {law['text']}, but {at} is {value}\n{text}"
            )
            return f"WRONG, {law['status']}"
    return law["status"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("family", choices=["affine", "other"])
    parser.add_argument("--count", type=int, default=1000)
    parser.add_argument("--first", type=int, default=0, help="the first seed")
    parser.add_argument("--time", type=float, default=1, help="seconds for each law")
    parser.add_argument("--jobs", type=int, default=2)
    args = parser.parse_args()
    binary, affine = str(args.binary.absolute()), args.family == "affine"
    seeds = range(args.first, args.first + args.count)
    with ThreadPoolExecutor(args.jobs) as pool:
        tally = Counter(pool.map(lambda seed: verdict(binary, seed, affine, args.time), seeds))
    print(json.dumps(tally))
    sys.exit(any(key.startswith("WRONG") for key in tally))


if __name__ == "__main__":
    main()
