"""`random` after a seed, with the Mersenne Twister of Matsumoto and Nishimura.

A generator serves only in the era in which it was seeded. So it is never used after code that was
passed over, and may have drawn from it, or in a later call of the moves.
"""

from bisect import bisect_right
from itertools import accumulate


def _unknown(why):
    _refuse(
        f"a rule file cannot use a random generator {why}",
        "seed it with an int and draw at the top level, as moves depend on the position alone",
    )


def _check(holds):
    if not holds:
        _refuse("a rule file cannot draw with these arguments", None)


def _twister(seed):
    """The 624 words that a seed gives."""
    key = [seed >> shift & 0xFFFFFFFF for shift in range(0, seed.bit_length() or 1, 32)]
    words = [19650218]
    for at in range(1, 624):
        words.append(1812433253 * (words[-1] ^ words[-1] >> 30) + at & 0xFFFFFFFF)
    last, keyed = words[0], max(624, len(key))
    for turn in range(keyed + 623):
        at, part = turn % 623 + 1, turn % len(key)
        factor, term = (1664525, key[part] + part) if turn < keyed else (1566083941, -at)
        last = words[at] = (words[at] ^ (last ^ last >> 30) * factor) + term & 0xFFFFFFFF
    words[0] = 0x80000000
    return words


class Random:
    def __init__(self, x=None, /):
        self._era = _era()
        self.seed(x)

    def __init_subclass__(cls):
        _refuse("a class of a rule file cannot inherit from `Random`", None)

    def seed(self, a=None):
        if type(a) is not int:
            _unknown("whose seed is no int")
        if _is_in_play() and self._era != _era():
            _unknown("that this call did not make")
        _await_draws()
        self._era, self._words, self._at = _era(), _twister(abs(a)), 0

    def _word(self):
        if self._era != _era():
            _unknown("that this call did not make" if _is_in_play() else "after refused code")
        words, at = self._words, self._at
        self._at = after = (at + 1) % 624
        mix = words[at] & 0x80000000 | words[after] & 0x7FFFFFFF
        word = words[at] = words[at - 227] ^ mix >> 1 ^ (mix & 1) * 0x9908B0DF
        word ^= word >> 11
        word ^= word << 7 & 0x9D2C5680
        word ^= word << 15 & 0xEFC60000
        return word ^ word >> 18

    def _below(self, count):
        while (drawn := self.getrandbits(count.bit_length())) >= count:
            pass
        return drawn

    def getrandbits(self, k, /):
        _check(type(k) is int and k >= 0)
        bits = 0
        for done in range(0, k, 32):
            bits |= self._word() >> max(0, done + 32 - k) << done
        return bits

    def random(self):
        return (self._word() >> 5 << 26 | self._word() >> 6) / 9007199254740992.0

    def uniform(self, a, b):
        return a + (b - a) * self.random()

    def randrange(self, start, stop=None, step=1):
        if stop is None:
            _check(step == 1)
            start, stop = 0, start
        _check(type(start) is int and type(stop) is int and type(step) is int and step)
        count = -((start - stop) // step)
        if count <= 0:
            raise ValueError("there is no number to draw in this range")
        return start + step * self._below(count)

    def randint(self, a, b):
        return self.randrange(a, b + 1)

    def choice(self, seq):
        if len(seq) == 0:
            raise IndexError("there is no item to draw")
        return seq[self._below(len(seq))]

    def choices(self, population, weights=None, *, cum_weights=None, k=1):
        count = len(population)
        if weights is not None:
            _check(cum_weights is None)
            cum_weights = list(accumulate(weights))
        if cum_weights is None:
            return [population[int(self.random() * count)] for _ in range(k)]
        _check(len(cum_weights) == count > 0 and 0 < cum_weights[-1] < 1e308)
        marks = [self.random() * float(cum_weights[-1]) for _ in range(k)]
        return [population[bisect_right(cum_weights, mark, 0, count - 1)] for mark in marks]

    def shuffle(self, x):
        for last in range(len(x) - 1, 0, -1):
            other = self._below(last + 1)
            x[last], x[other] = x[other], x[last]

    def sample(self, population, k, *, counts=None):
        _check(isinstance(population, (list, tuple, range, str)))
        _check(counts is None and type(k) is int)
        count, room, taken = len(population), 1, {}
        if not 0 <= k <= count:
            raise ValueError("there are not so many items to draw")
        while room < 3 * k:
            room *= 4
        # CPython draws again after a repeat, unless the population is this small.
        if count > 21 + room * (k > 5):
            while len(taken) < k:
                at = self._below(count)
                taken[at] = population[at]
            return list(taken.values())
        left = list(population)
        for turn in range(k):
            at = self._below(len(left))
            taken[turn], left[at] = left[at], left[-1]
            left.pop()
        return list(taken.values())


def _shared():
    return _generator() or _unknown(
        "that this call did not make" if _is_in_play() else "with no seed"
    )


def seed(a=None):
    if _is_in_play():
        _unknown("that this call did not make")
    _generator(Random(a))


def getrandbits(k, /):
    return _shared().getrandbits(k)


def random():
    return _shared().random()


def uniform(a, b):
    return _shared().uniform(a, b)


def randrange(start, stop=None, step=1):
    return _shared().randrange(start, stop, step)


def randint(a, b):
    return _shared().randint(a, b)


def choice(seq):
    return _shared().choice(seq)


def choices(population, weights=None, *, cum_weights=None, k=1):
    return _shared().choices(population, weights, cum_weights=cum_weights, k=k)


def shuffle(x):
    _shared().shuffle(x)


def sample(population, k, *, counts=None):
    return _shared().sample(population, k, counts=counts)
