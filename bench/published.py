#!/usr/bin/env python3
"""Check grundy against the published figures for large heaps in testdata/published.json."""

import argparse
import json
import re
import subprocess
import sys
import time
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
TOTALS = re.compile(r"(\S+), heaps 1\.\.(\d+): zeros (\d+), max (\d+), sum (\d+)\.")
RECORD = re.compile(
    r"(Grundy's game|[\d.]+).*, heaps below 2\^(\d+): "
    r"the largest value is (\d+), first at heap (\d+)\."
)
RARE = re.compile(r"(\d+) heaps, counting heap 0, .* mask (0x\w+)\); the last is (\d+)\.")


@dataclass(frozen=True)
class Figure:
    game: str
    first: int
    last: int
    expected: dict[str, int]
    mask: int = 0


def figures() -> Iterator[Figure]:
    for fact in json.loads((ROOT / "testdata/published.json").read_text())["facts"]:
        if match := TOTALS.match(fact["text"]):
            last, *totals = map(int, match.groups()[1:])
            yield Figure(match[1], 1, last, dict(zip(("zeros", "max", "sum"), totals, strict=True)))
        elif match := RECORD.match(fact["text"]):
            game = str(ROOT / "bench/grundys_game.py") if match[1][0] == "G" else match[1]
            expected, mask = {"max": int(match[3]), "first_max": int(match[4])}, 0
            if rare := RARE.search(fact["text"]):
                expected |= {"rare": int(rare[1]), "last_rare": int(rare[3])}
                mask = int(rare[2], 16)
            yield Figure(game, 0, 2 ** int(match[2]) - 1, expected, mask)


def measure(binary: Path, figure: Figure) -> dict[str, int]:
    command = [str(binary), "table", figure.game, f"{figure.first}..{figure.last}", "--json"]
    summary = ["--summary"] if "sum" in figure.expected else []
    answer = json.loads(subprocess.check_output([*command, *summary, "--time", "3600"]))
    if not summary:
        values = answer["values"]
        rare = [n for n, value in enumerate(values) if (value & figure.mask).bit_count() % 2 == 0]
        answer = {"max": max(values), "first_max": values.index(max(values))}
        answer |= {"rare": len(rare), "last_rare": rare[-1]}
    return {key: answer[key] for key in figure.expected}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--heaps", type=int, default=2**24, help="skip figures for more heaps")
    args = parser.parse_args()
    for figure in figures():
        if figure.last > args.heaps:
            continue
        started = time.monotonic()
        found = measure(args.binary, figure)
        name = f"{Path(figure.game).name} to {figure.last}"
        if found != figure.expected:
            sys.exit(f"{name}: expected {figure.expected}, got {found}")
        print(f"{name:30}{time.monotonic() - started:7.1f} s  {found}", flush=True)


if __name__ == "__main__":
    main()
