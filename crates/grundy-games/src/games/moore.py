"""Moore's Nim: take from at least one heap and at most K."""

from itertools import combinations, product

K = 2


def moves(heaps):
    for count in range(1, min(K, len(heaps)) + 1):
        for chosen in combinations(range(len(heaps)), count):
            for sizes in product(*[range(heaps[i]) for i in chosen]):
                after = list(heaps)
                for i, size in zip(chosen, sizes, strict=True):
                    after[i] = size
                yield tuple(after)
