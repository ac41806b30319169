#!/usr/bin/env python3
"""Put real problems to grundy: NAME.py holds the rules, and NAME.json the answers.

"small" positions can be computed. "large" ones need a law, except in the family "decoy", where they
lie just past the place at which a tempting law breaks. "range" is where the answers were compared with
brute force, and "law" is for people: neither is given to grundy. Sources marked "from memory" may be misnumbered.
"""

import argparse
import json
import subprocess
import sys
import time
from collections import Counter
from pathlib import Path
from typing import Any

TIME_LIMIT_SECONDS = 30


def verdict(binary: Path, rules: Path, problem: dict[str, Any], size: str) -> str:
    """The weakest status if every answer is right; else "unsolved", "FAILED" or "WRONG"."""
    cases = problem[size]
    command = [str(binary), "solve", str(rules), "-", "--each", "--moves", "0", "--json"]
    command += ["--time", str(TIME_LIMIT_SECONDS)]
    command += ["--outcome"] if problem["ask"] == "outcome" else []
    for name, value in (problem.get("set") or {}).items():
        command += ["--set", f"{name}={value!r}"]
    positions = "".join(f"{position}\n" for position, _ in cases)
    try:
        run = subprocess.run(
            command, input=positions, capture_output=True, text=True, timeout=2 * TIME_LIMIT_SECONDS
        )
        answers = [json.loads(line) for line in run.stdout.splitlines()]
    except (subprocess.TimeoutExpired, ValueError):
        return "FAILED"
    got = [answer.get(problem["ask"]) for answer in answers]
    if any(value not in (None, wanted) for value, (_, wanted) in zip(got, cases)):
        return "WRONG"
    if run.returncode not in (0, 3):
        return "FAILED"
    if len(got) != len(cases) or None in got:
        return "unsolved"
    statuses = {answer["status"] for answer in answers}
    return next(status for status in ("checked", "proved", "computed") if status in statuses)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("size", choices=["small", "large"])
    parser.add_argument("folder", type=Path, nargs="?", default=Path(__file__).parent)
    parser.add_argument("--only", action="append", metavar="NAME_OR_FAMILY")
    args = parser.parse_args()
    tally: Counter[str] = Counter()
    for path in sorted(args.folder.glob("*.json")):
        problem = json.loads(path.read_text())
        if (
            not problem[args.size]
            or args.only
            and not {path.stem, problem["family"]} & set(args.only)
        ):
            continue
        began = time.monotonic()
        result = verdict(args.binary.absolute(), path.with_suffix(".py"), problem, args.size)
        tally[result] += 1
        seconds = time.monotonic() - began
        print(f"{path.stem:32}{problem['family']:15}{result:10}{seconds:6.1f} s", flush=True)
    print(json.dumps(tally))
    faults = ["WRONG", "FAILED", "unsolved"] if args.size == "small" else ["WRONG", "FAILED"]
    sys.exit(1 if any(tally[fault] for fault in faults) else 0)


if __name__ == "__main__":
    main()
