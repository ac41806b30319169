"""Claim a cell that shares no row or column with a claimed cell (1)."""
def valid(grid):
    return all(len(row) == len(grid[0]) and all(x in (0, 1) for x in row) for row in grid)

def moves(grid):
    for i, row in enumerate(grid):
        for j in range(len(row)):
            if not any(row) and not any(other[j] for other in grid):
                yield grid[:i] + (row[:j] + (1,) + row[j + 1:],) + grid[i + 1:]
