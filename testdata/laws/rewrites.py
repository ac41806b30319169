#!/usr/bin/env python3
"""Spell the corpus's games on tuples and strings in other ways, and see that each keeps its law.

A rewrite wraps the rules in a bijection of positions, so the answers at huge positions carry over.
"""

import argparse
import ast
import json
import re
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from string import ascii_uppercase
from typing import Any

CORPUS = Path(__file__).resolve().parents[1] / "corpus"
sys.path.insert(0, str(CORPUS))

from run import verdict  # noqa: E402

TUPLES = [
    "cf1147c_thanos_nim",
    "cf1965a_everything_nim",
    "moore_nim",
    "poj1704_georgia_and_bob",
    "poj3480_john",
    "contests/cf1382b_sequential_nim",
    "contests/cf1747c_swap_game",
    "contests/cses2208_another_game",
]
STRINGS = [
    "contests/arc064d_ordinary_game",
    "contests/cf1972b_coin_games",
    "contests/lc294_flip_game",
]
# For each: the new position as an expression of the old one, and the old one as one of the new.
OF_TUPLES = {
    "mirrored": ("p[::-1]", "p[::-1]"),
    "shifted": ("tuple(x + 1 for x in p)", "tuple(x - 1 for x in p)"),
}
OF_STRINGS = {
    "mirrored": ("p[::-1]", "p[::-1]"),
    "other letters": (
        "''.join(NEW[OLD.index(x)] for x in p)",
        "''.join(OLD[NEW.index(x)] for x in p)",
    ),
    "as a tuple": ("tuple(OLD.index(x) for x in p)", "''.join(OLD[x] for x in p)"),
}
WRAPPER = """
OLD, NEW = {old!r}, {new!r}
def forth(p): return {forth}
def back(p): return {back}
def valid(p): return {fits} and old_valid(back(p))
def moves(p):
    for option in old_moves(back(p)):
        yield forth(option)
"""


def rewritten(name: str, way: str) -> tuple[str, dict[str, Any]]:
    """The rules, and the problem."""
    problem = json.loads((CORPUS / f"{name}.json").read_text())
    large = [(ast.literal_eval(position), value) for position, value in problem["large"]]
    is_text = name in STRINGS
    old = "".join(sorted({x for position, _ in large for x in position})) if is_text else ""
    forth, back = (OF_STRINGS if is_text else OF_TUPLES)[way]
    fits = {"shifted": "all(p)", "as a tuple": "all(x < len(OLD) for x in p)"}.get(way, "True")
    wrapper = WRAPPER.format(
        old=old, new=ascii_uppercase[::-1][: len(old)], forth=forth, back=back, fits=fits
    )
    rules = re.sub(r"\bdef (moves|valid)\b", r"def old_\1", (CORPUS / f"{name}.py").read_text())
    rules += wrapper + ("" if "def old_valid" in rules else "def old_valid(p): return True\n")
    scope: dict[str, Any] = {}
    exec(rules, scope)
    problem["large"] = [[repr(scope["forth"](position)), value] for position, value in large]
    return rules, problem


def verdicts(binary: str, names: list[str]) -> Iterator[tuple[str, str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            for way in OF_STRINGS if name in STRINGS else OF_TUPLES:
                rules, problem = rewritten(name, way)
                (path := Path(folder, "rules.py")).write_text(rules)
                yield name, way, verdict(Path(binary).absolute(), path, problem, "large")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("names", nargs="*", help="default: all")
    args = parser.parse_args()
    results = []
    for name, way, result in verdicts(args.binary, args.names or TUPLES + STRINGS):
        print(f"{name:36}{way:16}{result}", flush=True)
        results.append(result)
    kept = sum(result in ("checked", "proved", "computed") for result in results)
    print(f"{kept} of {len(results)} keep their law.")
    sys.exit(
        1 if {"WRONG", "misled", "FAILED"} & set(results) or 10 * kept < 9 * len(results) else 0
    )


if __name__ == "__main__":
    main()
