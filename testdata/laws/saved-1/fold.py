def moves(steps):
    for i, stones in enumerate(steps):
        for k in range(1, stones + 1):
            after = list(steps)
            after[i] -= k
            if i > 0:
                after[i - 1] += k
            yield tuple(after)
