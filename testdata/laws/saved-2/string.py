"""Coins in a circle. Remove one that faces up, and flip its two neighbours."""


def moves(s: str):
    for i in range(len(s)):
        if s[i] == "U":
            t = list(s[i + 1 :] + s[:i])
            if t:
                t[0] = "D" if t[0] == "U" else "U"
                t[-1] = "D" if t[-1] == "U" else "U"
            yield "".join(t)
