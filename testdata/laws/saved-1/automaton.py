def start(n):
    return [n, 2 * n, 3 * n]


def moves(heap):
    return range(heap)
