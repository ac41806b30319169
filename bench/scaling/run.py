#!/usr/bin/env python3
"""Run each engine at two sizes, about ten times apart in positions, and show how its costs grow."""

import argparse
import os
import sys
from collections.abc import Callable
from dataclasses import dataclass
from math import comb
from pathlib import Path

HERE = Path(__file__).resolve().parent
sys.path.insert(0, str(HERE.parent))

from cost import Cost, run  # noqa: E402

TIME_LIMIT_SECONDS = 120


@dataclass(frozen=True)
class Workload:
    name: str
    # grundy's arguments, with paths from the project's root and `{n}` for the size.
    words: str
    sizes: tuple[int, int]
    # How many play can reach. A search for outcomes alone may visit fewer.
    positions: Callable[[int], int]
    moves: Callable[[int], int]


WORKLOADS = [
    Workload(
        "sweep_1d",
        "table crates/grundy-games/src/games/powers_of_two.py 0..{n} --summary",
        (10**7, 10**8),
        positions=lambda n: n + 1,
        moves=lambda n: sum(n + 1 - 2**k for k in range(n.bit_length())),
    ),
    Workload(
        "sweep_2d",
        "table testdata/corpus/cf36d_chess_piece.py 1..{n} 1..{n} --summary",
        (4000, 12650),
        positions=lambda n: n * n,
        moves=lambda n: 2 * n * (n - 1) + (n - 2) ** 2,
    ),
    Workload(
        "packed",
        "solve crates/grundy-games/src/games/chomp.py {n},12 --moves 0",
        (9, 12),
        positions=lambda n: comb(n + 12, n) - 1,
        moves=lambda n: comb(n + 12, n) * (6 * n - 1) + 1,
    ),
    Workload(
        "interned",
        "solve bench/scaling/hands.py {n} --moves 0",
        (21, 38),
        positions=lambda n: (n + 1) ** 4,
        moves=lambda n: 4 * (2 * n - 1) * (n + 1) ** 3,
    ),
    Workload(
        "chain",
        "solve bench/scaling/chain.py {n} --moves 0",
        (10**6, 10**7),
        positions=lambda n: n + 1,
        moves=lambda n: n,
    ),
    Workload(
        "misere",
        "solve crates/grundy-games/src/games/bash.py {n} {n} {n} --misere --plain --moves 0",
        (150, 325),
        positions=lambda n: comb(n + 3, 3),
        # For each size of heap, the sums that hold one.
        moves=lambda n: (3 * n - 3) * comb(n + 2, 2),
    ),
    Workload(
        "loopy",
        "solve bench/scaling/circle.py 1 --set SIZE={n} --outcome --moves 0",
        (500_000, 5_000_000),
        positions=lambda n: n,
        moves=lambda n: 2 * (n - 1),
    ),
]


def best_cost(binary: Path, workload: Workload, size: int, runs: int) -> Cost:
    words = workload.words.format(n=size).split()
    command = [str(binary), *words, "--threads", "1", "--time", str(TIME_LIMIT_SECONDS)]
    return min(run(command)[0] for _ in range(runs))


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--only", action="append", choices=[w.name for w in WORKLOADS])
    parser.add_argument("--runs", type=int, default=3)
    args = parser.parse_args()
    binary = args.binary.absolute()
    os.chdir(HERE.parents[1])
    print(f"{'':21}{'seconds':^16}{'MiB':^14}{'growth of':^40}")
    columns = "".join(f"{name:>10}" for name in ("positions", "moves", "time", "memory"))
    print(
        f"{'workload':10}{'positions':>11}{'small':>8}{'large':>8}{'small':>7}{'large':>7}{columns}"
    )
    for workload in WORKLOADS:
        if args.only and workload.name not in args.only:
            continue
        m, n = workload.sizes
        small, large = (best_cost(binary, workload, size, args.runs) for size in (m, n))
        growth = [count(n) / count(m) for count in (workload.positions, workload.moves)]
        growth += [large.seconds / small.seconds, large.mebibytes / small.mebibytes]
        print(
            f"{workload.name:10}{workload.positions(m):11}{small.seconds:8.3f}{large.seconds:8.3f}"
            f"{small.mebibytes:7.0f}{large.mebibytes:7.0f}"
            + "".join(f"{factor:10.1f}" for factor in growth),
            flush=True,
        )


if __name__ == "__main__":
    main()
