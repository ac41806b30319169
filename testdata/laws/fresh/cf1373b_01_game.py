"""Delete two adjacent characters that differ."""
def valid(s: str):
    return len(s) >= 1 and all(c in "01" for c in s)

def moves(s: str):
    for i in range(len(s) - 1):
        if s[i] != s[i + 1]:
            yield s[:i] + s[i + 2:]
