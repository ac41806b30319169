"""Take 2, 5 or 7 counters."""


def moves(n):
    for k in (2, 5, 7):
        if k <= n:
            yield n - k
