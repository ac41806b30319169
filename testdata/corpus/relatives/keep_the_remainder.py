"""Divide the number by any number from 1 up to itself, and keep the remainder."""
def moves(n):
    return {n % d for d in range(1, n + 1)}
