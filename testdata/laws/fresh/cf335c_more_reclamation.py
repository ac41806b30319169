"""Fill a cell of a river two cells wide, without blocking it, even corner to corner."""

# Source: Codeforces 335C, More Reclamation.


def start(rows, filled):
    return rows, frozenset(filled)


def moves(rows, land):
    for r in range(1, rows + 1):
        for c in (1, 2):
            if (r, c) not in land and all((r + d, 3 - c) not in land for d in (-1, 0, 1)):
                yield rows, land | {(r, c)}
