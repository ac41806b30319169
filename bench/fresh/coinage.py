"""Sylver coinage: name an amount above 1 that the coins so far cannot pay, and it becomes a coin."""

LIMIT = 128  # The first coins must be able to pay every amount from here on.


def start(*coins):
    payable = [True] + [False] * (LIMIT - 1)
    for amount in range(1, LIMIT):
        payable[amount] = any(coin <= amount and payable[amount - coin] for coin in coins)
    return frozenset(amount for amount in range(LIMIT) if not payable[amount])


def still_unpaid(amount, coin, unpaid):
    while amount >= 0:
        if amount not in unpaid:
            return False
        amount -= coin
    return True


def moves(unpaid):
    for coin in sorted(unpaid):
        if coin > 1:
            yield frozenset(amount for amount in unpaid if still_unpaid(amount, coin, unpaid))
