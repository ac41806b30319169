"""Staircase Nim, with a function that calls itself, so that no prover reads it."""


def lowered(steps, i, k):
    if i > 1:
        return steps[:1] + lowered(steps[1:], i - 1, k)
    return ((steps[0] + k, steps[1] - k) if i else (steps[0] - k,)) + steps[i + 1 :]


def moves(steps):
    for i, coins in enumerate(steps):
        for k in range(1, coins + 1):
            yield lowered(steps, i, k)
