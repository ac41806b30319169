"""Take from the first heap that is not empty."""


def moves(heaps):
    if heaps:
        yield heaps[1:]
        for left in range(1, heaps[0]):
            yield (left,) + heaps[1:]


def valid(heaps):
    return all(h > 0 for h in heaps)
