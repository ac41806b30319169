# positions: ["", "a", "..a.", "aab...b.", "a..a....", "...."]
from itertools import groupby


def moves(a):
    yield tuple((key, "".join(run)) for key, run in groupby(a))
    yield tuple((key, len(list(run))) for key, run in groupby(sorted(a), lambda c: c == "a"))
    yield tuple(a.split(".")), tuple(a.split("..", 1)), tuple(a.split())
    yield a.strip("."), a.lstrip("a."), a.rstrip(), a.strip("")
