"""Flip a square of side at most k whose lower right cell is white. Cells count from 1."""

# Source: Codeforces 494E, Sharti.


def start(rectangles, k):
    white = set()
    for top, left, bottom, right in rectangles:
        for r in range(top, bottom + 1):
            for c in range(left, right + 1):
                white.add((r, c))
    return frozenset(white), k


def moves(white, k):
    for r, c in white:
        for side in range(1, min(r, c, k) + 1):
            square = {(r - i, c - j) for i in range(side) for j in range(side)}
            yield white ^ square, k
