"""Peg solitaire for two: jump a peg over its neighbour into a hole, and remove the neighbour."""

DIRECTIONS = [(0, 1), (1, 0), (0, -1), (-1, 0)]


def start(height, width, holes):
    # The first few cells, in reading order, are empty.
    return tuple(
        tuple(0 if r * width + c < holes else 1 for c in range(width)) for r in range(height)
    )


def moves(board):
    height, width = len(board), len(board[0])
    result = []
    for r in range(height):
        for c in range(width):
            if board[r][c] == 0:
                continue
            for dr, dc in DIRECTIONS:
                nr, nc = r + 2 * dr, c + 2 * dc
                if (
                    0 <= nr < height
                    and 0 <= nc < width
                    and board[r + dr][c + dc] == 1
                    and board[nr][nc] == 0
                ):
                    grid = [list(row) for row in board]
                    grid[r][c] = 0
                    grid[r + dr][c + dc] = 0
                    grid[nr][nc] = 1
                    result.append(tuple(map(tuple, grid)))
    return result
