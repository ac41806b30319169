"""Choose a number from 1 to n. After x is chosen, neither it nor any of its powers may be chosen."""
def valid(n):
    return n >= 1

def start(n):
    return frozenset(range(1, n + 1))

def moves(free):
    for x in free:
        banned = {x}
        power = x
        while x > 1 and power <= max(free):
            banned.add(power)
            power *= x
        yield free - banned
