"""Take at least one stone, and leave at least a third of the pile."""
def valid(n):
    return n >= 1

def moves(n):
    return range((n + 2) // 3, n)
