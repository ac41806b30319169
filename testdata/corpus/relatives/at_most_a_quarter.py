"""Take at least one stone and at most a quarter of the pile."""
def moves(n):
    for take in range(1, n // 4 + 1):
        yield n - take
