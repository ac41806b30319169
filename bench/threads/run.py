#!/usr/bin/env python3
"""Time grundy on several threads against one, on the workloads of suite.json and a longer Cram.

A gain is the ratio of wall times, each the best of alternating runs. The machine must be idle.
"""

import argparse
import json
import subprocess
import sys
import time
from pathlib import Path
from typing import Any

SUITE = Path(__file__).resolve().parents[1]
TIME_LIMIT_SECONDS = 120
# The suite's boards of Cram end too soon for threads to show their gain.
LONGER: list[dict[str, Any]] = [
    {
        "name": f"cram_{height}x{width}",
        "class": "search",
        "args": ["solve", "../examples/cram.py", f"{height},{width}", "--json"],
        "expect": {"nimber": 1},
    }
    for height, width in [(5, 7), (5, 8)]
]


def seconds(binary: Path, workload: dict[str, Any], threads: int) -> float:
    """The wall time of one run. A wrong answer ends the benchmark."""
    flags = ["--threads", str(threads), "--time", str(TIME_LIMIT_SECONDS)]
    started = time.perf_counter()
    output = subprocess.check_output([binary, *workload["args"], *flags], cwd=SUITE)
    taken, answer = time.perf_counter() - started, json.loads(output)
    if any(answer.get(key) != value for key, value in workload["expect"].items()):
        sys.exit(f"{workload['name']}: expected {workload['expect']}, got {answer}")
    return taken


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--only", action="append", metavar="NAME_OR_CLASS")
    parser.add_argument("--runs", type=int, default=3)
    parser.add_argument("--threads", type=int, default=2)
    args = parser.parse_args()
    print(f"{'workload':22}{'1 thread s':>12}{f'{args.threads} threads s':>13}{'gain':>7}")
    for workload in json.loads((SUITE / "suite.json").read_text()) + LONGER:
        if args.only and not {workload["name"], workload["class"]} & set(args.only):
            continue
        rounds = [
            [seconds(args.binary.absolute(), workload, threads) for threads in (1, args.threads)]
            for _ in range(args.runs)
        ]
        one, several = map(min, zip(*rounds, strict=True))
        print(f"{workload['name']:22}{one:12.3f}{several:13.3f}{one / several:7.2f}", flush=True)


if __name__ == "__main__":
    main()
