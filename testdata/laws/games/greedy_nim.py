"""Take from a largest heap."""


def moves(heaps):
    rest = sorted(heaps)
    if rest:
        for left in range(rest[-1]):
            yield tuple(sorted(rest[:-1] + [left]))


def valid(heaps):
    return all(h > 0 for h in heaps)
