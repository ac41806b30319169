#!/usr/bin/env python3
"""Time `grundy judge` on each problem's worst case, beside a contestant's C++ where there is one.

Times are CPU time with start-up, each the best of alternating runs. The exit status is 1 unless
grundy meets every target.
"""

import argparse
import subprocess
import sys
import tempfile
from dataclasses import dataclass
from pathlib import Path
from statistics import geometric_mean

import inputs

FOLDER = Path(__file__).absolute().parent
SAMPLES = FOLDER.parents[1] / "testdata/judge"
LEAST_MEAN = 3
SPARE_MEBIBYTES = 16

sys.path.insert(0, str(SAMPLES))
from check import is_right  # noqa: E402


@dataclass(frozen=True)
class Cost:
    milliseconds: float
    mebibytes: float


def build(name: str, scratch: Path) -> Path:
    program = scratch / name
    flags = ["-O2", "-march=native", "-std=c++17"]
    subprocess.run(["g++", *flags, FOLDER / f"{name}.cpp", "-o", program], check=True)
    return program


def measure(command: list[str | Path], source: Path, scratch: Path) -> tuple[str, Cost]:
    with source.open() as given, (scratch / "output").open("w") as output:
        run = subprocess.run(
            [scratch / "measure", *command], stdin=given, stdout=output, stderr=subprocess.PIPE
        )
    if run.returncode != 0:
        sys.exit(f"{command} failed on {source}: {run.stderr.decode()}")
    seconds, kibibytes = map(float, run.stderr.split())
    return (scratch / "output").read_text(), Cost(1000 * seconds, kibibytes / 1024)


def compare(binary: Path, problem: str, runs: int, scratch: Path) -> list[Cost]:
    """The cost of grundy, and then of the baseline if there is one. A wrong answer ends it all."""
    commands: list[list[str | Path]] = [[binary, "judge", problem, "--threads", "1"]]
    if (FOLDER / f"{problem}.cpp").exists():
        commands.append([build(problem, scratch)])
        for sample in SAMPLES.glob(f"{problem}/*.in"):
            output, _ = measure(commands[1], sample, scratch)
            expected = sample.with_suffix(".out").read_text()
            if not is_right(problem, sample.read_text(), expected, output):
                sys.exit(f"the baseline is wrong on {sample}")
    source = scratch / "input"
    source.write_text(inputs.text(problem))
    rounds = [[measure(command, source, scratch) for command in commands] for _ in range(runs)]
    if not is_right(problem, source.read_text(), rounds[0][-1][0], rounds[0][0][0]):
        sys.exit(f"grundy and the baseline differ on {problem}")
    costs = [[cost for _, cost in results] for results in zip(*rounds)]
    return [Cost(min(c.milliseconds for c in cs), max(c.mebibytes for c in cs)) for cs in costs]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("binary", type=Path)
    parser.add_argument("--only", action="append", choices=inputs.INPUTS, metavar="PROBLEM")
    parser.add_argument("--runs", type=int, default=9)
    args = parser.parse_args()
    print(f"{'problem':14}{'grundy ms':>10}{'MiB':>6}{'C++ ms':>9}{'MiB':>6}{'ratio':>8}")
    heavy, light = [], []
    with tempfile.TemporaryDirectory() as scratch:
        build("measure", Path(scratch))
        for problem in args.only or inputs.INPUTS:
            ours, *baseline = compare(args.binary.absolute(), problem, args.runs, Path(scratch))
            line = f"{problem:14}{ours.milliseconds:10.1f}{ours.mebibytes:6.1f}"
            for theirs in baseline:
                ratio = theirs.milliseconds / ours.milliseconds
                line += f"{theirs.milliseconds:9.1f}{theirs.mebibytes:6.1f}{ratio:8.2f}"
                heavy.append((ratio, ours, theirs))
            light += [] if baseline else [ours]
            print(line, flush=True)
    if not heavy:
        return
    mean = geometric_mean(ratio for ratio, _, _ in heavy)
    slowest = max(theirs.milliseconds for _, _, theirs in heavy)
    targets = {
        f"the geometric mean, {mean:.2f}, is at least {LEAST_MEAN}": mean >= LEAST_MEAN,
        "no problem is slower than its baseline": all(ratio >= 1 for ratio, _, _ in heavy),
        f"memory is within the baseline's plus {SPARE_MEBIBYTES} MiB": all(
            ours.mebibytes <= theirs.mebibytes + SPARE_MEBIBYTES for _, ours, theirs in heavy
        ),
        "no other problem is slower than the slowest baseline": all(
            ours.milliseconds <= slowest for ours in light
        ),
    }
    for target, is_met in targets.items():
        print(f"{'met' if is_met else 'MISSED'}: {target}")
    sys.exit(0 if all(targets.values()) else 1)


if __name__ == "__main__":
    main()
