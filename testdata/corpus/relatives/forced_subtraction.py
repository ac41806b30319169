"""Take the smaller number from the larger, until one of them is zero."""
def moves(a, b):
    if 0 < b <= a:
        return [(a - b, b)]
    if 0 < a < b:
        return [(a, b - a)]
    return []
