"""Pick a new number from 1 to n, so that no three picked numbers are evenly spaced."""


def start(n):
    return n, frozenset()


def allowed(x, picked):
    for y in picked:
        if 2 * y - x in picked or 2 * x - y in picked:
            return False
    return True


def moves(n, picked):
    return [(n, picked | {x}) for x in range(1, n + 1) if x not in picked and allowed(x, picked)]
