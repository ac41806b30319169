"""Add 1 to m to the total, never passing the target. Whoever reaches the target loses."""
MISERE = True

def valid(total, target, m):
    return 0 <= total <= target and m >= 1

def moves(total, target, m):
    return [(t, target, m) for t in range(total + 1, min(total + m, target) + 1)]
