"""Move one coin to any cell on its left. cnt[i] is the number of coins on cell i."""
def moves(cnt):
    res = []
    for i in range(len(cnt)):
        if cnt[i] > 0:
            for j in range(i):
                nxt = list(cnt)
                nxt[i] -= 1
                nxt[j] += 1
                res.append(tuple(nxt))
    return res
