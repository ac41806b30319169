"""Choose a row of the matrix, and lower its first entry that is not 0."""
# Source: SPOJ MATGAME Matrix Game
def moves(grid):
    for r, row in enumerate(grid):
        for c, x in enumerate(row):
            if x > 0:
                for left in range(x):
                    yield grid[:r] + (row[:c] + (left,) + row[c + 1:],) + grid[r + 1:]
                break
