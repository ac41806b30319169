"""Choose bottles i < j <= k. Take a bean from i, and put one in j and one in k."""

# Source: HNOI 2007, Splitting Game (Luogu P3185).


def moves(beans):
    n = len(beans)
    for i in range(n):
        if beans[i] > 0:
            for j in range(i + 1, n):
                for k in range(j, n):
                    b = list(beans)
                    b[i] -= 1
                    b[j] += 1
                    b[k] += 1
                    yield tuple(b)
