"""Notakto: both players put an X on any board. A board with three in a row is dead."""

MISERE = True
LINES = [0o700, 0o070, 0o007, 0o444, 0o222, 0o111, 0o421, 0o124]


def moves(board):
    for cell in range(9):
        marked = board | 1 << cell
        if marked != board:
            yield [] if any(marked & line == line for line in LINES) else marked
