"""Choose a board larger than 1 by 1 that holds a number that is not prime, and cut it in two along a grid line."""
def valid(grid):
    return all(len(row) == len(grid) and all(1 <= x <= 9 for x in row) for row in grid)

def start(grid):
    return (grid,)

def moves(boards):
    for i, b in enumerate(boards):
        if any(x not in (2, 3, 5, 7) for row in b for x in row):
            rest = boards[:i] + boards[i + 1:]
            for k in range(1, len(b)):
                yield tuple(sorted(rest + (b[:k], b[k:])))
            for k in range(1, len(b[0])):
                yield tuple(sorted(rest + (tuple(row[:k] for row in b), tuple(row[k:] for row in b))))
