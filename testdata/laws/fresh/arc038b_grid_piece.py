"""The piece starts at the top left. Move it one cell down, right or down-right, not onto "#" or off the board."""
def valid(rows: tuple[str, ...]):
    return rows[0][0] == "." and all(len(row) == len(rows[0]) and all(c in ".#" for c in row) for row in rows)

def moves(rows: tuple[str, ...], i=0, j=0):
    for r, c in ((i + 1, j), (i, j + 1), (i + 1, j + 1)):
        if r < len(rows) and c < len(rows[0]) and rows[r][c] == ".":
            yield rows, r, c
