# positions: [(1, 1), (2, 1)]
def moves(a, b=1):
    never_returned = [[]]
