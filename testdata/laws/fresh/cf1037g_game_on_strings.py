"""Choose a string and a letter in it. Remove every copy of the letter, which breaks the string into pieces."""
def valid(s: str):
    return len(s) >= 1 and all("a" <= c <= "z" for c in s)

def start(s: str):
    return (s,)

def moves(strings):
    for i, s in enumerate(strings):
        for c in sorted(set(s)):
            yield strings[:i] + tuple(t for t in s.split(c) if t) + strings[i + 1:]
