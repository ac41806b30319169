"""Choose an active cell. It and the cells on its diagonal rays, up to the first inactive one, become inactive (".").
L sends rays down-left and up-right, R down-right and up-left, X all four."""
RAYS = {"L": ((1, -1), (-1, 1)), "R": ((1, 1), (-1, -1)), "X": ((1, -1), (-1, 1), (1, 1), (-1, -1))}

def valid(rows: tuple[str, ...]):
    return all(len(row) == len(rows[0]) and all(c in "LRX" for c in row) for row in rows)

def moves(rows: tuple[str, ...]):
    n, m = len(rows), len(rows[0])
    for i in range(n):
        for j in range(m):
            if rows[i][j] != ".":
                board = [list(row) for row in rows]
                board[i][j] = "."
                for di, dj in RAYS[rows[i][j]]:
                    r, c = i + di, j + dj
                    while 0 <= r < n and 0 <= c < m and board[r][c] != ".":
                        board[r][c] = "."
                        r, c = r + di, c + dj
                yield tuple("".join(row) for row in board)
