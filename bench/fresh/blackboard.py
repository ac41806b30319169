"""Erase two numbers from the board and write their difference, or their mean if it is whole. Zeros are wiped off."""

from itertools import combinations


def replace(board, i, j, new):
    rest = [x for k, x in enumerate(board) if k not in (i, j)]
    if new > 0:
        rest.append(new)
    return tuple(sorted(rest))


def moves(board):
    options = set()
    for i, j in combinations(range(len(board)), 2):
        a, b = board[i], board[j]
        options.add(replace(board, i, j, abs(a - b)))
        if (a + b) % 2 == 0:
            options.add(replace(board, i, j, (a + b) // 2))
    return options
