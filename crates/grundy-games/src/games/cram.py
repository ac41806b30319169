"""Cram: place a domino on two free cells. Regions that no longer touch are separate games.

A region has the bit `row * stride + column` for each cell. One clear bit keeps the rows apart.
"""


def valid(height, width):
    return height >= 1 and width >= 1


def start(height, width):
    stride = width + 1
    return sum(((1 << width) - 1) << (stride * row) for row in range(height)), stride


def canonical(free, stride):
    return (free // (free & -free) if free else 0), stride


def regions(free, stride):
    found = []
    while free:
        region, before = free & -free, 0
        while region != before:
            before = region
            region |= free & (region << 1 | region >> 1 | region << stride | region >> stride)
        free ^= region
        found.append((region, stride))
    return found


def moves(free, stride):
    cells = free
    while cells:
        cell = cells & -cells
        cells ^= cell
        for other in (cell << 1, cell << stride):
            if free & other:
                yield regions(free ^ cell ^ other, stride)
