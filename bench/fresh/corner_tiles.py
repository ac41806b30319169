"""Cover three free cells with an L-shaped tile. Areas that no longer touch are separate games."""

SQUARE = [(0, 0), (0, 1), (1, 0), (1, 1)]
SHAPES = [[(r - pr, c - pc) for r, c in SQUARE if (r, c) != (1 - pr, 1 - pc)] for pr, pc in SQUARE]


def start(height, width):
    return frozenset((r, c) for r in range(height) for c in range(width))


def to_corner(cells):
    top = min(r for r, c in cells)
    left = min(c for r, c in cells)
    return frozenset((r - top, c - left) for r, c in cells)


def areas(cells):
    seen = set()
    for cell in cells:
        if cell in seen:
            continue
        seen.add(cell)
        area = [cell]
        for r, c in area:
            for other in ((r + 1, c), (r - 1, c), (r, c + 1), (r, c - 1)):
                if other in cells and other not in seen:
                    seen.add(other)
                    area.append(other)
        if len(area) >= 3:
            yield to_corner(area)


def moves(free):
    for r, c in free:
        for shape in SHAPES:
            tile = {(r + dr, c + dc) for dr, dc in shape}
            if tile <= free:
                yield list(areas(free - tile))
