"""Take 1 to m stones from one of two piles."""
def moves(a, b, m):
    for k in range(1, m + 1):
        if k <= a:
            yield a - k, b, m
        if k <= b:
            yield a, b - k, m
