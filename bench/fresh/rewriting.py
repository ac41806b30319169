"""Rewrite one place in a word: ba becomes ab, aa becomes b, or bbb becomes a."""

RULES = {"ba": "ab", "aa": "b", "bbb": "a"}


def moves(word: str):
    for old, new in RULES.items():
        i = word.find(old)
        while i != -1:
            yield word[:i] + new + word[i + len(old) :]
            i = word.find(old, i + 1)
