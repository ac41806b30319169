"""`fractions.Fraction` for rule files."""

from math import gcd, isfinite

_MODULUS = 2**61 - 1


def _parsed(text):
    top, slash, bottom = text.strip().partition("/")
    whole, _, decimals = (top[1:] if top[:1] in ("+", "-") else top).partition(".")
    if not (whole + decimals).isdecimal() or slash and ("." in top or not bottom.isdecimal()):
        _refuse(f"a rule file cannot read {text!r} as a Fraction", "write `Fraction(1, 3)`")
    size = int(whole + decimals)
    return -size if top[0] == "-" else size, int(bottom) if slash else 10 ** len(decimals)


def _is_rational(value):
    return isinstance(value, int) or isinstance(value, Fraction)


def _operators(exact, rounded):
    """An operator and its reflection, from what it does to two ratios and to two floats."""

    def forward(a, b):
        if _is_rational(b):
            return exact(a.numerator, a.denominator, b.numerator, b.denominator)
        return rounded(float(a), b) if isinstance(b, float) else NotImplemented

    def reflected(b, a):
        if _is_rational(a):
            return exact(a.numerator, a.denominator, b.numerator, b.denominator)
        return rounded(a, float(b)) if isinstance(a, float) else NotImplemented

    return forward, reflected


def _comparison(test):
    def compare(a, b):
        if isinstance(b, float):
            if not isfinite(b):
                return test(0.0, b)
            b = Fraction(b)
        if not _is_rational(b):
            return NotImplemented
        return test(a.numerator * b.denominator, b.numerator * a.denominator)

    return compare


class Fraction:
    __constant__ = True

    def __init__(self, numerator=0, denominator=None):
        if type(numerator) is int and type(denominator) is int:
            top, bottom = numerator, denominator
        elif denominator is None and isinstance(numerator, str):
            top, bottom = _parsed(numerator)
        elif denominator is None and isinstance(numerator, float):
            top, bottom = numerator.as_integer_ratio()
        elif _is_rational(numerator) and (denominator is None or _is_rational(denominator)):
            denominator = 1 if denominator is None else denominator
            top = numerator.numerator * denominator.denominator
            bottom = denominator.numerator * numerator.denominator
        else:
            raise TypeError("a Fraction is made of ints or Fractions")
        if bottom == 0:
            raise ZeroDivisionError(f"Fraction({top}, 0)")
        common = gcd(top, bottom) if bottom > 0 else -gcd(top, bottom)
        self.numerator, self.denominator = top // common, bottom // common

    __add__, __radd__ = _operators(
        lambda a, b, c, d: Fraction(a * d + c * b, b * d), lambda x, y: x + y
    )
    __sub__, __rsub__ = _operators(
        lambda a, b, c, d: Fraction(a * d - c * b, b * d), lambda x, y: x - y
    )
    __mul__, __rmul__ = _operators(lambda a, b, c, d: Fraction(a * c, b * d), lambda x, y: x * y)
    __truediv__, __rtruediv__ = _operators(
        lambda a, b, c, d: Fraction(a * d, b * c), lambda x, y: x / y
    )
    __floordiv__, __rfloordiv__ = _operators(
        lambda a, b, c, d: (a * d) // (b * c), lambda x, y: x // y
    )
    __mod__, __rmod__ = _operators(
        lambda a, b, c, d: Fraction((a * d) % (b * c), b * d), lambda x, y: x % y
    )
    __divmod__, __rdivmod__ = _operators(
        lambda a, b, c, d: ((a * d) // (b * c), Fraction((a * d) % (b * c), b * d)), divmod
    )
    __eq__ = _comparison(lambda x, y: x == y)
    __lt__ = _comparison(lambda x, y: x < y)
    __le__ = _comparison(lambda x, y: x <= y)
    __gt__ = _comparison(lambda x, y: x > y)
    __ge__ = _comparison(lambda x, y: x >= y)

    def __pow__(self, power):
        if not _is_rational(power):
            return float(self) ** power
        if power.denominator != 1:
            return float(self) ** float(power)
        power, top, bottom = power.numerator, self.numerator, self.denominator
        if power < 0:
            power, top, bottom = -power, bottom, top
        return Fraction(top**power, bottom**power)

    def __rpow__(self, base):
        if self.denominator == 1 and self.numerator >= 0:
            return base**self.numerator
        if _is_rational(base):
            return Fraction(base) ** self
        return base ** (self.numerator if self.denominator == 1 else float(self))

    def __neg__(self):
        return Fraction(-self.numerator, self.denominator)

    def __pos__(self):
        return self

    def __abs__(self):
        return Fraction(abs(self.numerator), self.denominator)

    def __bool__(self):
        return self.numerator != 0

    def __float__(self):
        return self.numerator / self.denominator

    def __floor__(self):
        return self.numerator // self.denominator

    def __ceil__(self):
        return -(-self.numerator // self.denominator)

    def __trunc__(self):
        return self.__floor__() if self.numerator >= 0 else self.__ceil__()

    __int__ = __trunc__

    def __round__(self, ndigits=None):
        if ndigits is not None:
            unit = Fraction(10) ** ndigits
            return round(self * unit) / unit
        floor, rest = divmod(self.numerator, self.denominator)
        return floor + (2 * rest + floor % 2 > self.denominator)

    def __hash__(self):
        if self.denominator % _MODULUS == 0:
            size = 314159
        else:
            size = abs(self.numerator) * pow(self.denominator, -1, _MODULUS) % _MODULUS
        return size if self.numerator >= 0 else -size

    def __repr__(self):
        return f"{type(self).__name__}({self.numerator}, {self.denominator})"

    def __str__(self):
        return f"{self.numerator}/{self.denominator}".removesuffix("/1")

    def as_integer_ratio(self):
        return self.numerator, self.denominator

    def limit_denominator(self, max_denominator=1000000):
        """The nearer of the last convergent that fits and the last semiconvergent after it."""
        if max_denominator < 1:
            raise ValueError("max_denominator must be at least 1")
        if self.denominator <= max_denominator:
            return self
        older, newer, top, bottom = (0, 1), (1, 0), self.numerator, self.denominator
        while older[1] + top // bottom * newer[1] <= max_denominator:
            term = top // bottom
            older, newer = newer, (older[0] + term * newer[0], older[1] + term * newer[1])
            top, bottom = bottom, top % bottom
        term = (max_denominator - older[1]) // newer[1]
        between = Fraction(older[0] + term * newer[0], older[1] + term * newer[1])
        return min(Fraction(*newer), between, key=lambda it: abs(it - self))
