#!/usr/bin/env python3
"""Compare the default with `--plain` on every rule file of the corpus, in CPU time.

Each is asked its smallest, middle and largest computable position, for the winner and the moves.
The planner's promise is at most twice `--plain`, plus 50 ms.
"""

import argparse
import json
from pathlib import Path

from cost import run

CORPUS = Path(__file__).resolve().parents[1] / "testdata/corpus"
SLACK_SECONDS = 0.05


def questions(path: Path) -> list[list[str]]:
    problem = json.loads(path.read_text())
    flags = [f"--set={name}={value!r}" for name, value in (problem.get("set") or {}).items()]
    flags += ["--outcome"] if problem["ask"] == "outcome" else []
    positions = sorted(
        (str(position) for position, _ in problem["small"]), key=lambda p: (len(p), p)
    )
    chosen = dict.fromkeys([*positions[:1], *positions[len(positions) // 2 :][:1], *positions[-1:]])
    return [[*flags, "--", str(path.with_suffix(".py")), position] for position in chosen]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("--runs", type=int, default=2)
    args = parser.parse_args()
    rows = []
    for path in sorted(CORPUS.rglob("*.json")):
        for words in questions(path):
            default, plain = (
                min(run([args.binary, "solve", *mode, *words])[0] for _ in range(args.runs)).seconds
                for mode in ([], ["--plain"])
            )
            rows.append(
                (default / (2 * plain + SLACK_SECONDS), default, plain, path.stem, words[-1])
            )
    rows.sort(reverse=True)
    for share, default, plain, name, position in rows[:10]:
        print(
            f"{name:32} {position[:24]:24} {default:6.3f} s, plain {plain:6.3f} s, {share:4.2f} of the promise"
        )
    print(f"{sum(row[0] > 1 for row in rows)} of {len(rows)} questions break the promise.")
    print(f"The worst ratio to --plain is {max(row[1] / row[2] for row in rows):.1f}.")


if __name__ == "__main__":
    main()
