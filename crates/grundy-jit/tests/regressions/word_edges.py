# positions: [s * 2**p + d for s in (1, -1) for p in (31, 62, 63) for d in (-1, 0, 1)]
def moves(a):
    yield a + 1, a - 1, -a, abs(a), a * a, a // -1, a % -1, a << 1, a >> 64, ~a
