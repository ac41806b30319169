"""While the first jug is at least 3 litres ahead, pour 3 from it; 1 is spilt and 2 reach the second."""
def moves(a, b):
    if a - b >= 3:
        a -= 3
        b += 2
        yield a, b
