"""One line of play, too spread out for an array, so that search holds all of it on its stack."""

STEP = 1_000_003


def start(length):
    return length * STEP


def moves(n):
    if n > 0:
        yield n - STEP
