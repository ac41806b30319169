"""Add a binary word of length 1 to `limit`, so that no word of the set is a prefix of another."""

# Source: AtCoder ARC 087 E, Prefix-free Game.

from itertools import product


def start(words: tuple[str, ...], limit):
    return frozenset(words), limit


def moves(words, limit):
    for n in range(1, limit + 1):
        for bits in product("01", repeat=n):
            new = "".join(bits)
            if not any(new.startswith(w) or w.startswith(new) for w in words):
                yield words | {new}, limit
