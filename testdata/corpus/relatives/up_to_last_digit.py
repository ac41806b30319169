"""Take at least one stone, and at most one more than the last decimal digit of the pile."""
def moves(n):
    return range(max(0, n - n % 10 - 1), n)
