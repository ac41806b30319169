"""Replace the number by a smaller one that has fewer ones in binary."""
def ones(n):
    return bin(n).count("1")

def moves(n):
    for m in range(n):
        if ones(m) < ones(n):
            yield m
