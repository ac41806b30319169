"""Writes a rule file from a seed and the templates in `natural.txt`, which read as in `grammar/`."""

import itertools
import re
from pathlib import Path
from random import Random

RARE_WEIGHT = 0.15
MAX_DEPTH = 5
FAMILIES = {"sets": 9, "subsets": 1, "sieves": 6, "bits": 2, "rows": 9, "words": 3, "trees": 2}


def read_templates():
    templates = {}
    text = (Path(__file__).parent / "natural.txt").read_text("utf-8")
    for entry in re.findall(r"^[^\s#].*(?:\n  .*)*", text, re.MULTILINE):
        if entry[0] == "[":
            choices = templates.setdefault(tuple(entry[1:-1].split(": ")), [])
        else:
            weight = RARE_WEIGHT if entry[0] == "?" else int(entry[0])
            choices.append((entry[2:].replace("\n  ", "\n"), weight))
    return templates


TEMPLATES = read_templates()


def expand(family, kind, random, depth=0):
    texts, weights = zip(*TEMPLATES[family, kind])
    text = texts[0] if depth > MAX_DEPTH else random.choices(texts, weights)[0]

    def fill(line):
        newline = "\n" + " " * (len(line) - len(line.lstrip()))

        def hole(found):
            return expand(family, found[1], random, depth + 1).replace("\n", newline)

        return re.sub(r"\$([a-z_]+)", hole, line)

    return "\n".join(map(fill, text.split("\n")))


def tree(random, depth):
    return tuple(tree(random, depth - 1) for _ in range(random.randint(0, depth)))


def natural_file(seed):
    random = Random(seed)
    family = random.choices(list(FAMILIES), list(FAMILIES.values()))[0]
    comment, body = expand(family, "file", random).split("\n", 1)
    scope = {"itertools": itertools, "random": random, "tree": tree}
    exec(body, scope)
    return f"# positions: {eval(comment.split(': ', 1)[1], scope)}\n{body}\n"
