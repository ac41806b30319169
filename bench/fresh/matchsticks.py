"""Matches form a strip of triangles. Take two that meet at a point, or all the matches at a point where three or more meet."""

from collections import defaultdict


def start(points):
    return frozenset((u, v) for v in range(points) for u in (v - 1, v - 2) if u >= 0)


def moves(matches):
    at = defaultdict(list)
    for u, v in matches:
        at[u].append((u, v))
        at[v].append((u, v))
    for meeting in at.values():
        for first in meeting:
            for second in meeting:
                if first < second:
                    yield matches - {first, second}
        if len(meeting) >= 3:
            yield matches.difference(meeting)
