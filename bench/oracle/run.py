#!/usr/bin/env python3
"""Time grundy beside the oracle on every rule file of the corpus and the catalogue.

A ratio is the oracle's CPU time over grundy's on one thread, whole process against whole process.
`questions.json` gives each file the ranges of a `table` or a position to `solve`, and perhaps
constants to `set`. Positions and constants are Python expressions.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from statistics import median
from typing import Any

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[1]
sys.path.insert(0, str(HERE.parent))

from cost import run  # noqa: E402

TIME_LIMIT_SECONDS = 60
FOLDERS = {"corpus": ROOT / "testdata/corpus", "games": ROOT / "crates/grundy-games/src/games"}


def rule_file(name: str) -> str:
    folder, stem = name.split("/")
    return str(FOLDERS[folder] / f"{stem}.py")


def read_questions() -> dict[str, Any]:
    questions = json.loads((HERE / "questions.json").read_text())
    names = {f"{key}/{file.stem}" for key, path in FOLDERS.items() for file in path.glob("*.py")}
    if missing := names - questions.keys() - {"corpus/run"}:
        sys.exit(f"questions.json has no question for {', '.join(sorted(missing))}")
    return questions


def ask_oracle(name: str, question: dict[str, Any]) -> dict[str, Any]:
    cost, output = run(
        [sys.executable, "-B", str(HERE / "ask.py"), rule_file(name), json.dumps(question)]
    )
    return {"question": question, "seconds": cost.seconds, "answer": json.loads(output)}


def literal(expression: str) -> str:
    return repr(eval(expression)).replace(", ", ",")


def grundy_command(binary: Path, name: str, question: dict[str, Any]) -> list[str]:
    rules = rule_file(name)
    if "solve" in question:
        words = ["solve", rules, literal(question["solve"]), "--moves", "0"]
    else:
        words = ["table", rules, *question["table"], "--summary"]
        words += [] if "MISERE = True" in Path(rules).read_text() else ["--histogram"]
    for constant, value in question.get("set", {}).items():
        words += ["--set", f"{constant}={literal(value)}"]
    return [str(binary), *words, "--json", "--threads", "1", "--time", str(TIME_LIMIT_SECONDS)]


def best_seconds(command: list[str], expect: dict[str, Any], runs: int) -> float:
    results = [run(command) for _ in range(runs)]
    for _, output in results:
        answer = json.loads(output)
        if any(answer.get(key) != value for key, value in expect.items()):
            sys.exit(f"{' '.join(command)}: expected {expect}, got {answer}")
    return min(cost.seconds for cost, _ in results)


def compare_start_up(binary: Path, runs: int) -> None:
    solve = [str(binary), "solve", str(ROOT / "bench/wythoff.py"), "3,5", "--json"]
    ours = best_seconds(solve, {"outcome": "P"}, runs)
    with tempfile.TemporaryDirectory() as scratch:
        build = ["g++", "-O2", str(ROOT / "bench/wythoff.cpp"), "-o", f"{scratch}/baseline"]
        theirs = min(run(build)[0].seconds for _ in range(runs))
    print(f"g++ -O2 takes {theirs:.3f} s and a small solve {ours:.4f} s: {theirs / ours:.0f} times")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--only", action="append", metavar="NAME_OR_FOLDER")
    parser.add_argument("--runs", type=int, default=3, help="of grundy; the oracle runs once")
    parser.add_argument(
        "--store", type=Path, metavar="FILE", help="keep the oracle's results here, and reuse them"
    )
    args = parser.parse_args()
    stored = json.loads(args.store.read_text()) if args.store and args.store.exists() else {}
    ratios = {}
    print(f"{'rule file':38}{'oracle s':>9}{'grundy s':>10}{'ratio':>8}")
    for name, question in read_questions().items():
        if args.only and not {name, *name.split("/")} & set(args.only):
            continue
        if stored.get(name, {}).get("question") != question:
            stored[name] = ask_oracle(name, question)
            if args.store:
                args.store.write_text(json.dumps(stored))
        theirs, answer = stored[name]["seconds"], stored[name]["answer"]
        ours = best_seconds(grundy_command(args.binary, name, question), answer, args.runs)
        ratios[name] = theirs / ours
        print(f"{name:38}{theirs:9.2f}{ours:10.4f}{ratios[name]:8.1f}", flush=True)
    if not ratios:
        sys.exit("--only names no rule file")
    least = min(ratios, key=ratios.__getitem__)
    print(f"least {ratios[least]:.1f} ({least}), median {median(ratios.values()):.1f}")
    if not args.only:
        compare_start_up(args.binary, args.runs)


if __name__ == "__main__":
    main()
