# positions: [2, 91, 97, 65_537, 99_999]
# Slow enough to be compiled, as far as the closure, from which the interpreter goes on.
least = list(range(100_000))
for p in range(2, 317):
    for multiple in range(p * p, 100_000, p):
        if least[multiple] == multiple:
            least[multiple] = p
alias = least
divide = (lambda table: lambda n: n // table[n])(least)
alias[91] = 13


def moves(n):
    yield least[n], divide(n)
