"""Move one or more coins from a step to the step two below it."""
def moves(steps):
    for i in range(2, len(steps)):
        for k in range(1, steps[i] + 1):
            b = list(steps)
            b[i] -= k
            b[i - 2] += k
            yield tuple(b)
