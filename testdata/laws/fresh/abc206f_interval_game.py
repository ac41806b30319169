"""Choose a half-open interval that meets none chosen before. The position is those still free."""

# Source: AtCoder ABC 206 F, Interval Game 2.


def moves(intervals):
    for lo, hi in intervals:
        yield tuple((a, b) for a, b in intervals if b <= lo or a >= hi)
