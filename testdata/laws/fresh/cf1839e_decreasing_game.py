"""One player picks a positive number, the other picks another, and both drop by the smaller."""

# Source: Codeforces 1839E, Decreasing Game.


def moves(a, picked=-1):
    for i, x in enumerate(a):
        if x == 0 or i == picked:
            continue
        if picked < 0:
            yield a, i
        else:
            b = list(a)
            d = min(x, a[picked])
            b[i] -= d
            b[picked] -= d
            yield tuple(b), -1
