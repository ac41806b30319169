"""Move a token k up or k right, keeping it within distance d of the origin, where it starts."""

# Source: Codeforces 1451D, Circle Game.


def moves(d, k, x=0, y=0):
    for p, q in ((x + k, y), (x, y + k)):
        if p * p + q * q <= d * d:
            yield d, k, p, q
