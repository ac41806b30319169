"""Prints the licences of the crates that are built into the program. Usage: notices.py TRIPLE"""

import json
import subprocess
import sys
from collections import defaultdict
from pathlib import Path

NAMES = ("LICENSE", "LICENCE", "COPYING", "COPYRIGHT", "NOTICE", "OFL")


def cargo(*words: str) -> str:
    return subprocess.check_output(["cargo", *words, "--locked"], text=True)


def main(target: str) -> None:
    edges = ["--edges=normal,no-proc-macro", "--prefix=none", f"--target={target}"]
    tree = cargo("tree", "--package=grundy-cli", *edges)
    used = {" ".join(line.split()[:2]) for line in tree.splitlines()}
    metadata = json.loads(cargo("metadata", "--format-version=1", f"--filter-platform={target}"))
    holders = defaultdict[str, list[str]](list)
    for crate in metadata["packages"]:
        name = f"{crate['name']} v{crate['version']}"
        if crate["source"] and name in used:
            files = sorted(Path(crate["manifest_path"]).parent.iterdir())
            notices = [it for it in files if it.is_file() and it.name.upper().startswith(NAMES)]
            texts = [it.read_text(encoding="utf-8", errors="replace") for it in notices]
            for text in texts or [f"{crate['license']}. See {crate['repository']}"]:
                holders[text.strip()].append(name)
    for text, names in holders.items():
        print("=" * 80, *names, "", text, "", sep="\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
