"""Cut one sheet in two along a grid line. Whoever cuts out a single cell wins."""

# Source: POJ 2311, Cutting Game.


def start(w, h):
    return ((w, h),)


def moves(sheets):
    if (1, 1) in sheets:
        return
    for i, (w, h) in enumerate(sheets):
        rest = sheets[:i] + sheets[i + 1 :]
        for x in range(1, w):
            yield tuple(sorted(rest + ((x, h), (w - x, h))))
        for y in range(1, h):
            yield tuple(sorted(rest + ((w, y), (w, h - y))))
