"""Attack a castle to kill x, y or z defenders. Neither the y nor the z attack may come twice running."""
# Source: CF 1312F Attack on Red Kingdom, one castle
def moves(a, x, y, z, last=0):
    if a > 0:
        yield max(0, a - x), x, y, z, 0
        if last != 1:
            yield max(0, a - y), x, y, z, 1
        if last != 2:
            yield max(0, a - z), x, y, z, 2
