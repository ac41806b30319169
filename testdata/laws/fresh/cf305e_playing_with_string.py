"""Cut out a letter whose two neighbours are equal, which leaves the pieces on either side."""

# Source: Codeforces 305E, Playing with String.


def moves(s: str):
    for i in range(1, len(s) - 1):
        if s[i - 1] == s[i + 1]:
            yield [s[:i], s[i], s[i + 1 :]]
