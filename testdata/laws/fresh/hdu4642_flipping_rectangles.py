"""Choose a coin that shows 1, and flip the rectangle from it to the bottom right corner."""
# Source: HDU 4642 Fliping game
def moves(grid):
    n, m = len(grid), len(grid[0])
    for x in range(n):
        for y in range(m):
            if grid[x][y] == 1:
                yield tuple(tuple(grid[i][j] ^ 1 if i >= x and j >= y else grid[i][j] for j in range(m))
                            for i in range(n))
