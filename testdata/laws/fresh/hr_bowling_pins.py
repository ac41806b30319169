"""Knock down one pin, or two neighbouring pins. I is a standing pin and X a fallen one."""
# Source: HackerRank Bowling Pins
def moves(s: str):
    for i in range(len(s)):
        if s[i] == "I":
            yield s[:i] + "X" + s[i + 1:]
        if s[i:i + 2] == "II":
            yield s[:i] + "XX" + s[i + 2:]
