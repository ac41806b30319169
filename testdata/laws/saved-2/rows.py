"""Take one coin from any cell on a black square of a chessboard."""


def moves(g):
    for r, row in enumerate(g):
        for c, coins in enumerate(row):
            if coins and (r + c) % 2 == 0:
                yield g[:r] + (row[:c] + (coins - 1,) + row[c + 1 :],) + g[r + 1 :]
