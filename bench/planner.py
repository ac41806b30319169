#!/usr/bin/env python3
"""Compare the default with `--plain` on every rule file of the corpus and the catalogue, in CPU time.

Each is asked the question of `oracle/questions.json`, which is of middling size. A problem of the corpus
is also asked its smallest, middle and largest computable position, for the winner and the moves.
The planner's promise is at most twice `--plain`, plus 50 ms.
"""

import argparse
import json
from collections.abc import Iterator
from pathlib import Path

from cost import run
from oracle.run import FOLDERS, grundy_command, read_questions

SLACK_SECONDS = 0.05


def small_questions(binary: Path, path: Path) -> Iterator[list[str]]:
    problem = json.loads(path.read_text())
    flags = [f"--set={name}={value!r}" for name, value in (problem.get("set") or {}).items()]
    flags += ["--outcome"] if problem["ask"] == "outcome" else []
    positions = sorted(
        (str(position) for position, _ in problem["small"]), key=lambda p: (len(p), p)
    )
    for position in dict.fromkeys(
        positions[:1] + positions[len(positions) // 2 :][:1] + positions[-1:]
    ):
        yield [str(binary), "solve", *flags, "--", str(path.with_suffix(".py")), position]


def questions(binary: Path) -> Iterator[tuple[str, list[str]]]:
    for path in sorted(FOLDERS["corpus"].rglob("*.json")):
        for command in small_questions(binary, path):
            yield f"{path.stem} {command[-1]}", command
    for name, question in read_questions().items():
        yield name, grundy_command(binary, name, question)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--runs", type=int, default=2)
    args = parser.parse_args()
    rows = []
    for name, command in questions(args.binary):
        default, plain = (
            min(run([*command[:2], *mode, *command[2:]])[0] for _ in range(args.runs)).seconds
            for mode in ([], ["--plain"])
        )
        rows.append((default / (2 * plain + SLACK_SECONDS), default, plain, name))
    rows.sort(reverse=True)
    for share, default, plain, name in rows[:10]:
        print(f"{name[:56]:56} {default:6.3f} s, plain {plain:6.3f} s, {share:4.2f} of the promise")
    print(f"{sum(row[0] > 1 for row in rows)} of {len(rows)} questions break the promise.")
    _, default, plain, name = max(rows, key=lambda row: row[1] / row[2])
    print(
        f"The worst ratio is {default / plain:.1f}: {default:.3f} s against {plain:.3f} s, on {name[:56]}."
    )


if __name__ == "__main__":
    main()
