# positions: [8]
float8 = 0.1 * 9007199254740992.0

def moves(a):
    yield repr(float8)
