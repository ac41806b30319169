#!/usr/bin/env python3
"""Run conformance cases against a grundy binary. Needs Python 3.11.

FOLDER (default: this file's) holds TOML files of [[case]] entries:

  name      what the case is about
  args      grundy's arguments; "{}" stands for the rule file, which is saved as rules.py
  rules     the rule file's text, if there is one
  encoding  how to save it (default "utf-8"; "utf-8-sig" adds a BOM)
  newline   its line ending (default "\\n")
  stdin     standard input (default: empty)

and then either

  expect    a JSON object: the status must be 0, and the output must agree on each of its keys

or

  exit      the acceptable statuses: there must be a message on standard error, and no panic
  mentions  strings that the message must contain
"""

import argparse
import json
import subprocess
import sys
import tempfile
import tomllib
from dataclasses import dataclass, field
from pathlib import Path

RULE_FILE = "rules.py"
TIMEOUT_SECONDS = 20
ADDRESS_SPACE_BYTES = 4 << 30
READ_LIMIT_BYTES = 1 << 20


@dataclass(frozen=True)
class Case:
    name: str
    args: list[str]
    rules: str | None = None
    encoding: str = "utf-8"
    newline: str = "\n"
    stdin: str = ""
    expect: str | None = None
    exit: list[int] = field(default_factory=list)
    mentions: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if bool(self.exit) == (self.expect is not None):
            raise ValueError(f"{self.name} needs one of expect and exit")
        if self.expect is not None and (self.mentions or not json.loads(self.expect)):
            raise ValueError(f"{self.name} needs a key in expect, and no mentions")


@dataclass(frozen=True)
class Result:
    status: int
    stdout: str
    stderr: str


def load(folder: Path) -> list[tuple[str, Case]]:
    """Every case in the folder, with its topic."""
    cases: list[tuple[str, Case]] = []
    for path in sorted(folder.glob("*.toml")):
        try:
            entries = tomllib.loads(path.read_text(encoding="utf-8"))["case"]
            cases += [(path.stem, Case(**entry)) for entry in entries]
        except (KeyError, TypeError, ValueError) as error:
            sys.exit(f"{path}: {error!r}")
    return cases


def cap_address_space() -> None:
    import resource

    resource.setrlimit(resource.RLIMIT_AS, (ADDRESS_SPACE_BYTES, ADDRESS_SPACE_BYTES))


def run(binary: Path, case: Case, flags: list[str]) -> Result:
    # Files rather than pipes, so that runaway output cannot fill this process's memory.
    with (
        tempfile.TemporaryDirectory() as folder,
        tempfile.TemporaryFile() as stdout,
        tempfile.TemporaryFile() as stderr,
    ):
        if case.rules is not None:
            text = case.rules.replace("\n", case.newline)
            Path(folder, RULE_FILE).write_bytes(text.encode(case.encoding))
        process = subprocess.run(
            [str(binary), *(RULE_FILE if arg == "{}" else arg for arg in case.args), *flags],
            cwd=folder,
            input=case.stdin.encode(),
            stdout=stdout,
            stderr=stderr,
            timeout=TIMEOUT_SECONDS,
            preexec_fn=cap_address_space if sys.platform == "linux" else None,
            check=False,
        )
        stdout.seek(0)
        stderr.seek(0)
        return Result(
            process.returncode,
            stdout.read(READ_LIMIT_BYTES).decode(errors="replace"),
            stderr.read(READ_LIMIT_BYTES).decode(errors="replace"),
        )


def canonical(value: object) -> str:
    """Text to compare by, because == takes true and 1.0 for 1."""
    return json.dumps(value, sort_keys=True, ensure_ascii=False)


def excerpt(text: str) -> str:
    text = " ".join(text.split())
    return text if len(text) <= 400 else text[:400] + "..."


def answer_fault(expect: str, stdout: str) -> str | None:
    try:
        answer = json.loads(stdout)
    except ValueError:
        answer = None
    if not isinstance(answer, dict):
        return f"the output is not one JSON object: {excerpt(stdout)}"
    for key, value in json.loads(expect).items():
        if key not in answer:
            return f'the output has no "{key}"'
        wanted, got = canonical(value), canonical(answer[key])
        if wanted != got:
            return f'"{key}" differs\n  expected {excerpt(wanted)}\n  got      {excerpt(got)}'
    return None


def message_fault(mentions: list[str], stderr: str) -> str | None:
    if not stderr.strip():
        return "no message on standard error"
    missing = [mention for mention in mentions if mention not in stderr]
    return f"the message lacks {missing}: {excerpt(stderr)}" if missing else None


def fault(binary: Path, case: Case, flags: list[str]) -> str | None:
    """Why the case fails, or None if it passes."""
    try:
        result = run(binary, case, flags)
    except subprocess.TimeoutExpired:
        return f"still running after {TIMEOUT_SECONDS} s"
    statuses = case.exit or [0]
    if result.status not in statuses:
        said = excerpt(result.stderr or result.stdout)
        return f"status {result.status}, expected one of {statuses}: {said}"
    if "panicked at" in result.stderr:
        return f"a panic: {excerpt(result.stderr)}"
    if case.expect is None:
        return message_fault(case.mentions, result.stderr)
    return answer_fault(case.expect, result.stdout)


def main() -> int:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("binary", metavar="GRUNDY_BINARY", type=Path)
    parser.add_argument(
        "folder", metavar="FOLDER", type=Path, nargs="?", default=Path(__file__).parent
    )
    parser.add_argument("--plain", action="store_true", help="add --plain to every case")
    args = parser.parse_args()
    if not args.binary.is_file():
        parser.error(f"{args.binary} is not a file")
    cases = load(args.folder)
    if not cases:
        parser.error(f"{args.folder} holds no cases")
    failed = 0
    for topic, case in cases:
        if reason := fault(args.binary.absolute(), case, ["--plain"] if args.plain else []):
            failed += 1
            print(f"FAIL {topic}/{case.name}: {reason}", flush=True)
    print(f"{len(cases) - failed} passed, {failed} failed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
