"""Drive a shared car along a one-way road to a town that it has not yet visited."""

TOWNS = 31

roads = {}
for town in range(TOWNS):
    roads[town] = sorted({(town + 1) % TOWNS, (3 * town + 2) % TOWNS, (town * town + 7) % TOWNS})


def start(town):
    return town, frozenset([town])


def moves(town, visited):
    for target in roads[town]:
        if target not in visited:
            yield target, visited | {target}
