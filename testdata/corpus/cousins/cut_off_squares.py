"""Cut the largest possible square off an a by b sheet."""
def moves(a, b):
    if a == 0 or b == 0:
        return []
    if a >= b:
        return [(a - b, b)]
    return [(a, b - a)]
