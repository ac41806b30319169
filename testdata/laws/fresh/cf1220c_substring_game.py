"""Widen a substring, at first the letter s[k], so that it becomes lexicographically smaller."""

# Source: Codeforces 1220C, Substring Game in the Lesson.


def start(s: str, k):
    return s, k, k


def moves(s, lo, hi):
    for a in range(lo + 1):
        for b in range(hi, len(s)):
            if s[a : b + 1] < s[lo : hi + 1]:
                yield s, a, b
