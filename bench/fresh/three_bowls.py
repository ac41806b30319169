"""Three bowls in a ring. Eat 2 or 7 beans, or pass half of an even bowl to the next, if that has fewer and has room. Endless play is a draw."""

LOOPY = True
CAPACITY = 270


def moves(a, b, c):
    if (a * b + c) % 11 == 0:  # Whoever makes this happen has won.
        return
    bowls = [a, b, c]
    for i, beans in enumerate(bowls):
        for eaten in (2, 7):
            if eaten <= beans:
                after = bowls[:]
                after[i] -= eaten
                yield tuple(after)
        j = (i + 1) % 3
        if beans % 2 == 0 and bowls[j] < beans and bowls[j] + beans // 2 <= CAPACITY:
            after = bowls[:]
            after[i] -= beans // 2
            after[j] += beans // 2
            yield tuple(after)
