"""Reads the templates in `grammar/`.

A line `[kind]` opens more templates of a kind of expression or statement. Each begins with its
weight, a digit, or `?` for a rare one that is likely to raise; indented lines continue it.

| Hole | Is filled with |
|---|---|
| `$int` | An expression or statement of that kind. |
| `$int/xy` | The same, which may use the names `$x` and `$y`. |
| `$x` | A new name. |
| `$Int` | A variable that is in sight. |
| `$own_int` | A variable that may be assigned. |
| `$new_int` | A new variable: of the block if its line opens one, or else of the lines below. |
| `$def_fn` | A new function. A comment says what it returns or yields. |
| `$block`, `$result` | Some statements; what the function returns. |

A name's hole means one name throughout a template. `$Int2` is another.
"""

import re
from dataclasses import dataclass
from pathlib import Path

HOLE = re.compile(r"\$([A-Za-z_]+)(\d?)(?:/([a-z]+))?")
RARE_WEIGHT = 0.15

# A file dwells on a few families, so that their features meet often.
FAMILIES = {
    "big": "big",
    "floats": "float reals",
    "tuples": "tuple pair rows tuples",
    "lists": "list grid stack flags",
    "strings": "str letter words chars",
    "sets": "set frozenset cell cells seen",
    "dicts": "dict counter tally groups deque memo",
    "mixtures": "optional mixed bag",
    "iterators": "iter pairs iterator",
}
FAMILY_OF = {kind: family for family, kinds in FAMILIES.items() for kind in kinds.split()}


@dataclass(frozen=True)
class Template:
    weight: float
    text: str
    # The kinds of variable that must be in sight, and of those that must be assignable.
    reads: frozenset[str]
    assigns: frozenset[str]
    # The kinds of expression that it holds.
    holds: frozenset[str]
    families: frozenset[str]


def template(text: str, weight: float = 1) -> Template:
    holes = [hole for hole, _, _ in HOLE.findall(text) if len(hole) > 1]
    holds = {hole for hole in holes if hole.islower() and hole[:4] not in ("own_", "new_", "def_")}
    made = holds | {hole[4:] for hole in holes if hole.startswith("new_")}
    return Template(
        weight,
        text,
        reads=frozenset(hole.lower() for hole in holes if hole[0].isupper()),
        assigns=frozenset(hole[4:] for hole in holes if hole.startswith("own_")),
        holds=frozenset(holds),
        families=frozenset(FAMILY_OF[kind] for kind in made if kind in FAMILY_OF),
    )


def read_grammar() -> dict[str, list[Template]]:
    grammar: dict[str, list[Template]] = {}
    for path in sorted((Path(__file__).parent / "grammar").glob("*.txt")):
        for entry in re.findall(r"^[^\s#].*(?:\n  .*)*", path.read_text("utf-8"), re.MULTILINE):
            if entry[0] == "[":
                templates = grammar.setdefault(entry[1:-1], [])
            else:
                weight = RARE_WEIGHT if entry[0] == "?" else int(entry[0])
                templates.append(template(entry[2:].replace("\n  ", "\n"), weight))
    return grammar


GRAMMAR = read_grammar()
