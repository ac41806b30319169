#!/usr/bin/env python3
"""Spell the corpus's games in other ways, and see that each keeps its law.

Most rewrites wrap the rules in a bijection of positions, so the answers at huge positions carry over.
With other constants, the answers come from the known law.
"""

import argparse
import ast
import json
import re
import sys
import tempfile
from collections.abc import Callable, Iterator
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
# For each: its arguments, the new ones in terms of the old, and the old in terms of the new.
TREES = {
    "contests/agc010f_tree_game": (
        "edges, stones, at",
        "tuple((len(stones) - v, len(stones) - u) for u, v in edges), stones[::-1], len(stones) - at",
        "tuple((len(stones) - v, len(stones) - u) for u, v in edges), stones[::-1], len(stones) - at",
    ),
    "contests/cf812e_apple_tree": (
        "parent, apples",
        "(0,) + tuple(-v % len(parent) + 1 for v in parent[:0:-1]), apples[:1] + apples[:0:-1]",
        "(-1,) + tuple((1 - v) % len(parent) for v in parent[:0:-1]), apples[:1] + apples[:0:-1]",
    ),
    "../laws/fresh/agc017d_game_on_tree": (
        "edges",
        "tuple((v - 1, u - 1) for u, v in edges)",
        "tuple((v + 1, u + 1) for u, v in edges)",
    ),
}
# For each: the constants, and whether a position is then lost.
CONSTANTS: dict[str, tuple[dict[str, int], Callable[[Any], bool]]] = {
    "cf1194d_one_two_k": ({"K": 12}, lambda n: n % 13 in (0, 3, 6, 9)),
    "hdu2897_last_coin_loses": ({"P": 3, "Q": 8}, lambda n: 1 <= n % 11 <= 3),
    "moore_nim": (
        {"K": 3},
        lambda heaps: all(sum(x >> bit & 1 for x in heaps) % 4 == 0 for bit in range(64)),
    ),
}
TREE_WRAPPER = """
def forth({names}): return {forth}
def back({names}): return {back}
def moves({names}):
    for option in old_moves({star}back({names})):
        yield forth({star}option)
"""
WRAPPER = """
OLD, NEW = {old!r}, {new!r}
def forth(p): return {forth}
def back(p): return {back}
def valid(p): return {fits} and old_valid(back(p))
def moves(p):
    for option in old_moves(back(p)):
        yield forth(option)
"""


def ways(name: str) -> list[str]:
    found = [*(OF_TUPLES if name in TUPLES else OF_STRINGS if name in STRINGS else ())]
    return (
        found + ["renamed vertices"] * (name in TREES) + ["other constants"] * (name in CONSTANTS)
    )


def rewritten(name: str, way: str) -> tuple[str, dict[str, Any]]:
    """The rules, and the problem."""
    problem = json.loads((CORPUS / f"{name}.json").read_text())
    large = [(ast.literal_eval(position), value) for position, value in problem["large"]]
    rules = (CORPUS / f"{name}.py").read_text()
    if way == "other constants":
        problem["set"], is_lost = CONSTANTS[name]
        positions = [position for position, _ in large]
        # So many copies of any heaps are lost in Moore's Nim, as none of the others may be.
        positions += [p[:3] * 4 for p in positions[:2] if isinstance(p, tuple)]
        problem["large"] = [[repr(p), "P" if is_lost(p) else "N"] for p in positions]
        return rules, problem
    rules = re.sub(r"\bdef (moves|valid)\b", r"def old_\1", rules)
    scope: dict[str, Any] = {}
    if way == "renamed vertices":
        names, forth, back = TREES[name]
        star = "*" if "," in names else ""
        rules += TREE_WRAPPER.format(names=names, forth=forth, back=back, star=star)
        exec(rules, scope)
        problem["large"] = [[repr(scope["forth"](*(p if star else [p]))), v] for p, v in large]
        return rules, problem
    is_text = name in STRINGS
    old = "".join(sorted({x for position, _ in large for x in position})) if is_text else ""
    forth, back = (OF_STRINGS if is_text else OF_TUPLES)[way]
    fits = {"shifted": "all(p)", "as a tuple": "all(x < len(OLD) for x in p)"}.get(way, "True")
    wrapper = WRAPPER.format(
        old=old, new=ascii_uppercase[::-1][: len(old)], forth=forth, back=back, fits=fits
    )
    rules += wrapper + ("" if "def old_valid" in rules else "def old_valid(p): return True\n")
    exec(rules, scope)
    problem["large"] = [[repr(scope["forth"](position)), value] for position, value in large]
    return rules, problem


def verdicts(binary: str, names: list[str]) -> Iterator[tuple[str, str, str]]:
    with tempfile.TemporaryDirectory() as folder:
        for name in names:
            for way in ways(name):
                rules, problem = rewritten(name, way)
                (path := Path(folder, "rules.py")).write_text(rules)
                yield name, way, verdict(Path(binary).absolute(), path, problem, "large")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary")
    parser.add_argument("names", nargs="*", help="default: all")
    args = parser.parse_args()
    results = []
    names = args.names or list(dict.fromkeys([*TUPLES, *STRINGS, *TREES, *CONSTANTS]))
    for name, way, result in verdicts(args.binary, names):
        print(f"{name:36}{way:18}{result}", flush=True)
        results.append(result)
    kept = sum(result in ("checked", "proved", "computed") for result in results)
    print(f"{kept} of {len(results)} keep their law.")
    sys.exit(
        1 if {"WRONG", "misled", "FAILED"} & set(results) or 10 * kept < 9 * len(results) else 0
    )


if __name__ == "__main__":
    main()
