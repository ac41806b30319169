"""Take any number of stones that is not a multiple of k."""
def valid(n, k):
    return n >= 0 and k >= 1

def moves(n, k):
    for take in range(1, n + 1):
        if take % k != 0:
            yield (n - take, k)
