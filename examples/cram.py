"""Cram: place a domino on two free cells. Regions that no longer touch are separate games.

A region is an int with a bit for each free cell, moved as far up and left as it will go.
"""

SHORT, LONG = 5, 8  # The largest board.
STRIDE = SHORT + 1  # Bits to a row, with one clear so that rows never touch.
ROW = (1 << SHORT) - 1
COLUMN = sum(1 << (STRIDE * row) for row in range(LONG))


def valid(height, width):
    return 0 <= min(height, width) <= SHORT and max(height, width) <= LONG


def start(height, width):
    row = (1 << min(height, width)) - 1
    return sum(row << (STRIDE * i) for i in range(max(height, width)))


def in_corner(free):
    free >>= ((free & -free).bit_length() - 1) // STRIDE * STRIDE
    while not free & COLUMN:
        free >>= 1
    return free


def left_to_right(free):
    image = 0
    for i in range(SHORT):
        image |= (free >> i & COLUMN) << (SHORT - 1 - i)
    return image


def upside_down(free):
    image = 0
    while free:
        image = image << STRIDE | free & ROW
        free >>= STRIDE
    return image


def canonical(free):
    if not free:
        return 0
    free = in_corner(free)
    mirrored = in_corner(left_to_right(free))
    return min(free, mirrored, upside_down(free), upside_down(mirrored))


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
    for step in (1, STRIDE):
        cells = free & free >> step
        while cells:
            cell = cells & -cells
            cells ^= cell
            yield regions(free ^ cell ^ cell << step)
