"""Take any number of stones from the leftmost or the rightmost pile."""
def valid(a):
    return len(a) >= 1 and all(x >= 1 for x in a)

def moves(a):
    if a:
        yield a[1:]
        yield a[:-1]
        for left in range(1, a[0]):
            yield (left,) + a[1:]
        for left in range(1, a[-1]):
            yield a[:-1] + (left,)
