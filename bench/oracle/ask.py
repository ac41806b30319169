#!/usr/bin/env python3
"""Answer one question of `questions.json` with the oracle, in the form of grundy's JSON."""

import itertools
import json
import sys
from collections import Counter
from pathlib import Path
from typing import Any

TESTDATA = Path(__file__).resolve().parents[2] / "testdata"
sys.path.insert(0, str(TESTDATA))

import oracle  # noqa: E402


def solve(game: oracle.Game, expression: str) -> dict[str, Any]:
    position = eval(expression)
    return {"outcome": game.outcome(position)} if game.misere else {"nimber": game.nimber(position)}


def table(game: oracle.Game, words: list[str]) -> dict[str, Any]:
    bounds = (word.split("..") for word in words)
    cells = itertools.product(*(range(int(ends[0]), int(ends[-1]) + 1) for ends in bounds))
    valid = filter(game.valid, (cell if len(cell) > 1 else cell[0] for cell in cells))
    if game.misere:
        outcomes = Counter(map(game.outcome, valid))
        return {"count": outcomes.total(), "zeros": outcomes["P"]}
    return {"histogram": sorted(Counter(map(game.nimber, valid)).items())}


def main() -> None:
    path, question = sys.argv[1], json.loads(sys.argv[2])
    constants = {key: eval(value) for key, value in question.get("set", {}).items()}
    game = oracle.Game(path, constants)
    if "solve" in question:
        print(json.dumps(solve(game, question["solve"])))
    else:
        print(json.dumps(table(game, question["table"])))


if __name__ == "__main__":
    main()
