#!/usr/bin/env python3
"""Compare the periods that `grundy law` finds with those in published.json."""

import argparse
import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path

PUBLISHED = Path(__file__).resolve().parents[1] / "published.json"
FIGURES = ("preperiod", "period", "saltus")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--least", type=int, default=0, help="the least preperiod to try")
    parser.add_argument("--most", type=int, default=10**8, help="the greatest")
    args = parser.parse_args()
    tally: Counter[str] = Counter()
    for entry in json.loads(PUBLISHED.read_text())["periods"]:
        if not args.least <= entry["preperiod"] <= args.most:
            continue
        began = time.monotonic()
        command = [args.binary, "law", entry["game"], "--time=300", "--json"]
        law = json.loads(subprocess.run(command, capture_output=True, check=False).stdout or "{}")
        is_right = all(law.get(figure) == entry[figure] for figure in FIGURES)
        verdict = (
            law["status"]
            if is_right and (law["status"] == "proved" or entry["saltus"])
            else "WRONG"
        )
        tally[verdict] += 1
        if verdict != "proved" or time.monotonic() - began > 1:
            print(f"{entry['game']:10}{verdict:9}{time.monotonic() - began:6.1f} s", flush=True)
    print(json.dumps(tally))
    sys.exit(tally["WRONG"] > 0)


if __name__ == "__main__":
    main()
