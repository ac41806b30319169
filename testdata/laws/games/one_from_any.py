"""Take one counter from each of any heaps."""


def moves(heaps):
    for chosen in range(1, 1 << len(heaps)):
        left = tuple(h - (chosen >> i & 1) for i, h in enumerate(heaps))
        if min(left) >= 0:
            yield left
