"""Carry one, two or three coins down one step; coins on the ground, step 0, stay there."""
def moves(*steps):
    for i in range(1, len(steps)):
        for k in range(1, min(3, steps[i]) + 1):
            after = list(steps)
            after[i] -= k
            after[i - 1] += k
            yield tuple(after)
