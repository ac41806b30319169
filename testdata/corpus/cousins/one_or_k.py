"""Take exactly one stone or exactly k."""
def moves(n, k):
    if n >= 1:
        yield n - 1, k
    if n >= k:
        yield n - k, k
