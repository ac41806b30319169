"""Remove one letter. A player who, before moving, can reorder the letters into a palindrome wins."""
MISERE = True

def valid(s: str):
    return len(s) >= 1 and all("a" <= c <= "z" for c in s)

def moves(s: str):
    if sum(s.count(c) % 2 for c in set(s)) > 1:
        for i in range(len(s)):
            yield s[:i] + s[i + 1:]
