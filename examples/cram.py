"""Cram: place a domino on two free cells. Regions that no longer touch are separate games.

A region is an int with a bit for each free cell, moved as far up and left as it will go.
"""

SHORT, LONG = 5, 8  # The largest board, which the mirror images are written for.
STRIDE = SHORT + 1  # Bits to a row, with one clear so that rows never touch.
COLUMN = sum(1 << (STRIDE * row) for row in range(LONG))
# The upper half of every 8 rows, of every 4 and of every 2.
HALVES = [
    sum(((1 << SHORT) - 1) << (STRIDE * row) for row in range(LONG) if not row & half)
    for half in (4, 2, 1)
]


def valid(height, width):
    return 0 <= min(height, width) <= SHORT and max(height, width) <= LONG


def start(height, width):
    row = (1 << min(height, width)) - 1
    return sum(row << (STRIDE * i) for i in range(max(height, width)))


def lowest_bit(bits):
    return (bits & -bits).bit_length() - 1


def left_to_right(free):
    outer = (free & COLUMN) << 4 | free >> 4 & COLUMN
    inner = (free & COLUMN << 1) << 2 | free >> 2 & COLUMN << 1
    return outer | inner | free & COLUMN << 2


def upside_down(free):
    free = (free & HALVES[0]) << 4 * STRIDE | free >> 4 * STRIDE & HALVES[0]
    free = (free & HALVES[1]) << 2 * STRIDE | free >> 2 * STRIDE & HALVES[1]
    return (free & HALVES[2]) << STRIDE | free >> STRIDE & HALVES[2]


def canonical(free):
    if not free:
        return 0
    columns = free | free >> 4 * STRIDE
    columns |= columns >> 2 * STRIDE
    columns = (columns | columns >> STRIDE) & (1 << SHORT) - 1
    free >>= lowest_bit(free) // STRIDE * STRIDE
    mirrored = left_to_right(free) >> SHORT - columns.bit_length()
    free >>= lowest_bit(columns)
    below = (LONG * STRIDE - free.bit_length()) // STRIDE * STRIDE
    return min(free, mirrored, upside_down(free) >> below, upside_down(mirrored) >> below)


def regions(free):
    found = []
    while free:
        lowest = free & -free
        region, before = lowest, 0
        while region != before:
            before = region
            region |= free & (region << 1 | region >> 1 | region << STRIDE | region >> STRIDE)
        free ^= region
        if region != lowest:
            found.append(region)
    return found


def moves(free):
    cells = free & (free >> 1 | free >> STRIDE)
    while cells:
        cell = cells & -cells
        cells ^= cell
        for other in (cell << 1, cell << STRIDE):
            if free & other:
                yield regions(free ^ cell ^ other)
