"""Take at least as many counters as the heap has ones in binary, and at most three times its square root."""

import math


def moves(n):
    least = max(1, bin(n).count("1"))
    most = min(n, 3 * math.isqrt(n))
    return [n - take for take in range(least, most + 1)]
