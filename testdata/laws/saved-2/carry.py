"""Take stones from the first pile that is not empty."""


def valid(a):
    return all(x > 0 for x in a)


def moves(a):
    if a:
        yield a[1:]
        for left in range(1, a[0]):
            yield (left,) + a[1:]
