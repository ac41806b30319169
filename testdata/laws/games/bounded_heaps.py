"""Take 1 to 3 counters from one heap."""


def moves(heaps):
    for i, h in enumerate(heaps):
        for k in range(1, min(h, 3) + 1):
            yield heaps[:i] + (h - k,) + heaps[i + 1 :]
