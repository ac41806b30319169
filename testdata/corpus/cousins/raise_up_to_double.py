"""Raise the bid to at most twice its value, and never above the limit."""
def valid(bid, limit):
    return 1 <= bid <= limit

def moves(bid, limit):
    for new in range(bid + 1, min(2 * bid, limit) + 1):
        yield new, limit
