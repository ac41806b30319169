"""From a graph made of cycles of the given lengths, remove lo to hi connected vertices."""

# Source: Codeforces 1823E, Removing Graph.


def valid(cycles, lo, hi):
    return 1 <= lo < hi and all(n >= 3 for n in cycles)


def start(cycles, lo, hi):
    return [(n, True, lo, hi) for n in cycles]


def moves(n, closed, lo, hi):
    for k in range(lo, min(hi, n) + 1):
        if closed:
            yield n - k, False, lo, hi
        else:
            for left in range(n - k + 1):
                yield [(left, False, lo, hi), (n - k - left, False, lo, hi)]
