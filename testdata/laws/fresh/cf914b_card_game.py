"""Remove a card, and with it every card that has a strictly smaller number."""

# Source: Codeforces 914B, Conan and Agasa play a Card Game.


def moves(cards):
    for i, x in enumerate(cards):
        yield tuple(y for j, y in enumerate(cards) if j != i and y >= x)
