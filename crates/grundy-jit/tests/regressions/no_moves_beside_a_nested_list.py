# positions: [(1, 1)]
def moves(a, b=1):
    grid1 = [[]]
