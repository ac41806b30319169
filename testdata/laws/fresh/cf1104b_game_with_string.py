"""Delete two adjacent equal letters."""
def valid(s: str):
    return len(s) >= 1 and all("a" <= c <= "z" for c in s)

def moves(s: str):
    for i in range(len(s) - 1):
        if s[i] == s[i + 1]:
            yield s[:i] + s[i + 2:]
