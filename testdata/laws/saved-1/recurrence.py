def valid(n, k):
    return k >= 1


def moves(n, k):
    for take in range(1, n // k + 1):
        yield n - take, k
