"""Take at most as many as the last player did."""


def moves(n, most):
    for k in range(1, min(n, most) + 1):
        yield n - k, k
