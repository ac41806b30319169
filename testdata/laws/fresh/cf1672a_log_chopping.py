"""Chop one log into two of positive whole lengths."""

# Source: Codeforces 1672A, Log Chopping.


def moves(logs):
    for i, n in enumerate(logs):
        for x in range(1, n):
            yield tuple(sorted(logs[:i] + (x, n - x) + logs[i + 1 :]))
