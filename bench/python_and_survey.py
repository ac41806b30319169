#!/usr/bin/env python3
"""Time a table through Python against the command line, and a survey on two cores against one.

Run it on an idle machine, with a Python that has a release build of the package.
"""

import argparse
import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

import grundy

ROOT = Path(__file__).resolve().parents[1]
TABLES = [
    ("wythoff.py", [4000, 4000]),
    ("subtract_square.py", [2_000_000]),
    ("grundys_game.py", [200_000]),
]


def timed(*command: object) -> tuple[float, str]:
    started = time.perf_counter()
    output = subprocess.check_output(list(map(str, command)), text=True)
    return time.perf_counter() - started, output


def tables(binary: Path, runs: int, shrink: int) -> None:
    """Python's time is that of loading the game and making its array, after the imports."""
    grundy.Game("nim").table(range(1))
    print(f"{'table':22}{'command s':>11}{'Python s':>10}{'ratio':>7}")
    for name, sizes in TABLES:
        path, sizes = ROOT / "bench" / name, [size // shrink for size in sizes]
        words = [f"0..{size - 1}" for size in sizes]
        rounds = []
        for _ in range(runs):
            theirs, output = timed(binary, "table", path, *words, "--summary", "--json")
            started = time.perf_counter()
            array = grundy.Game(path).table(*map(range, sizes), progress=False)
            rounds.append((theirs, time.perf_counter() - started))
            if int(array.sum()) != json.loads(output)["sum"]:
                sys.exit(f"{name}: the two tables differ")
            del array
        command, python = map(min, zip(*rounds, strict=True))
        print(f"{name:22}{command:11.3f}{python:10.3f}{python / command:7.2f}", flush=True)


def agreements(rows: list[dict[str, Any]], heaps: int) -> int:
    """How many published periods were proved. One that differs, or was missed, ends the run."""
    found, count = {row["game"]: row for row in rows}, 0
    for entry in json.loads((ROOT / "testdata/published.json").read_text())["periods"]:
        row = found.get(entry["game"].ljust(5, "0"))
        is_near = 2 * (entry["preperiod"] + entry["period"]) + 10 < heaps
        if row and (is_near or row["status"]):
            if any(row[key] != entry[key] for key in ("preperiod", "period", "saltus")):
                sys.exit(f"published: {entry}\nfound: {row}")
            count += 1
    return count


def survey(binary: Path, runs: int, heaps: int, dask: bool) -> None:
    words = ["survey", "0.{a}{b}{c}", f"0..{heaps - 1}", "--over", "a=0..7", "b=0..7", "c=0..7"]
    rounds = [
        [timed(binary, *words, "--json", "--threads", threads) for threads in (1, 2)]
        for _ in range(runs)
    ]
    outputs = {output for both in rounds for _, output in both}
    if len(outputs) > 1:
        sys.exit("the rows differ between runs")
    rows = list(map(json.loads, outputs.pop().splitlines()))
    one, two = (min(seconds for seconds, _ in each) for each in zip(*rounds, strict=True))
    print(
        f"512 codes to {heaps} heaps: {one:.2f} s on one thread, {two:.2f} s on two: {one / two:.2f}"
    )
    print(dict(Counter(row["error"] or row["status"] or "no law" for row in rows)))
    print(f"{agreements(rows, heaps)} published periods agree")
    if dask:
        from distributed import Client

        over = dict.fromkeys("abc", range(8))
        with Client(n_workers=2, threads_per_worker=1, dashboard_address=None) as client:
            far = grundy.survey(words[1], range(heaps), over=over, executor=client.get_executor())
        if far != rows:
            sys.exit("the rows differ on Dask")
        print("Dask gives the same rows")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--heaps", type=int, default=10_000)
    parser.add_argument("--shrink", type=int, default=1, help="divide each table's sides by this")
    parser.add_argument("--dask", action="store_true", help="compare the rows on Dask too")
    args = parser.parse_args()
    tables(args.binary.absolute(), args.runs, args.shrink)
    survey(args.binary.absolute(), args.runs, args.heaps, args.dask)


if __name__ == "__main__":
    main()
