"""`array` for rule files, with the types of ints whose size is the same everywhere."""

_BITS = {"b": 8, "h": 16, "i": 32, "q": 64, "l": 32}


class array:
    def __init__(self, typecode, initializer=(), /):
        if typecode.lower() not in _BITS or isinstance(initializer, (str, bytes, bytearray)):
            _refuse(f"a rule file cannot make this array of type {typecode!r}", "use a list")
        size = 2 ** _BITS[typecode.lower()]
        self.typecode, self._low = typecode, -size // 2 if typecode.islower() else 0
        self._high = self._low + size
        self._items = [self._checked(item) for item in initializer]

    def _checked(self, item):
        if not (isinstance(item, int) and self._low <= item < self._high):
            _refuse(f"{item!r} may not fit an array of type {self.typecode!r}", "use a list")
        return int(item)

    def _of(self, items):
        made = array(self.typecode)
        made._items = items
        return made

    def __getitem__(self, index):
        found = self._items[index]
        return self._of(found) if isinstance(index, slice) else found

    def __setitem__(self, index, item):
        self._items[index] = self._alike(item) if isinstance(index, slice) else self._checked(item)

    def _alike(self, other):
        if not isinstance(other, array) or other.typecode != self.typecode:
            raise TypeError("this needs an array of the same type")
        return other._items

    def __delitem__(self, index):
        del self._items[index]

    def __len__(self):
        return len(self._items)

    def __iter__(self):
        return iter(self._items)

    def __eq__(self, other):
        return self._items == other._items if isinstance(other, array) else NotImplemented

    def __add__(self, other):
        return self._of(self._items + self._alike(other))

    def __iadd__(self, other):
        self._items += self._alike(other)
        return self

    def __mul__(self, times):
        return self._of(self._items * times)

    __rmul__ = __mul__

    def __imul__(self, times):
        self._items *= times
        return self

    def __copy__(self):
        return self[:]

    def __repr__(self):
        return f"array({self.typecode!r}{f', {self._items}' if self._items else ''})"

    def append(self, item, /):
        self._items.append(self._checked(item))

    def extend(self, items, /):
        self._items += [self._checked(item) for item in items]

    def pop(self, index=-1, /):
        return self._items.pop(index)

    def count(self, item, /):
        return self._items.count(item)

    def index(self, /, *args):
        return self._items.index(*args)

    def reverse(self):
        self._items.reverse()

    def tolist(self):
        return self._items[:]
