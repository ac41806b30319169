"""Swap two neighbouring letters that are out of alphabetical order."""
def moves(word):
    for i in range(1, len(word)):
        if word[i - 1] > word[i]:
            t = list(word)
            t[i - 1], t[i] = t[i], t[i - 1]
            yield "".join(t)
