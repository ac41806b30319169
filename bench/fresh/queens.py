"""Place a short-range queen on a square that no queen holds or attacks. The position is the squares still safe."""

REACH = 6


def start(height, width):
    return tuple((row, col) for row in range(height) for col in range(width))


def attacks(p, q):
    down, across = abs(p[0] - q[0]), abs(p[1] - q[1])
    return max(down, across) <= REACH and (down == 0 or across == 0 or down == across)


def moves(safe):
    for queen in safe:
        yield tuple(square for square in safe if not attacks(queen, square))
