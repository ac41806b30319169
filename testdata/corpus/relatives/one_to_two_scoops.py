"""A scoop holds a fixed number of beans; take any amount from one scoopful to two."""
def valid(beans, scoop):
    return beans >= 0 and scoop >= 1

def moves(beans, scoop):
    for take in range(scoop, 2 * scoop + 1):
        if take <= beans:
            yield beans - take, scoop
