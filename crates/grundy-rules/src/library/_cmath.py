"""The builtin `complex`, as far as its results are the same on every machine."""


def _parts(number):
    if isinstance(number, complex):
        return number.real, number.imag
    return (float(number), 0.0) if isinstance(number, (int, float)) else None


def _operators(combine):
    def forward(a, b):
        return NotImplemented if _parts(b) is None else complex(*combine(*_parts(a), *_parts(b)))

    def reflected(b, a):
        return NotImplemented if _parts(a) is None else complex(*combine(*_parts(a), *_parts(b)))

    return forward, reflected


class complex:
    __constant__ = True

    def __init__(self, real=0.0, imag=0.0):
        if not (isinstance(real, (int, float)) and isinstance(imag, (int, float))):
            _refuse("a rule file can make a complex number only of two reals", None)
        self.real, self.imag = float(real), float(imag)

    __add__, __radd__ = _operators(lambda a, b, c, d: (a + c, b + d))
    __sub__, __rsub__ = _operators(lambda a, b, c, d: (a - c, b - d))
    __mul__, __rmul__ = _operators(lambda a, b, c, d: (a * c - b * d, a * d + b * c))

    def __neg__(self):
        return complex(-self.real, -self.imag)

    def __pos__(self):
        return self

    def conjugate(self):
        return complex(self.real, -self.imag)

    def __bool__(self):
        return self != 0

    def __eq__(self, other):
        if isinstance(other, complex):
            return self.real == other.real and self.imag == other.imag
        return self.imag == 0 and self.real == other

    def __hash__(self):
        return (hash(self.real) + 1000003 * hash(self.imag) + 2**63) % 2**64 - 2**63

    def _refused(self, *args):
        _refuse("a rule file can only add, subtract and multiply complex numbers", "write pairs")

    __abs__ = __pow__ = __rpow__ = __truediv__ = __rtruediv__ = __repr__ = _refused
