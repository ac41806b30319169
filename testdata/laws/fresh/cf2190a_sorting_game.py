"""Choose a non-increasing subsequence of a binary string and sort it in place. The string must change."""
# Source: CF 2190A Sorting Game
from itertools import combinations

def moves(s: str):
    for size in range(2, len(s) + 1):
        for places in combinations(range(len(s)), size):
            picked = [s[i] for i in places]
            if picked == sorted(picked, reverse=True) and picked[0] != picked[-1]:
                t = list(s)
                for i, ch in zip(places, sorted(picked)):
                    t[i] = ch
                yield "".join(t)
