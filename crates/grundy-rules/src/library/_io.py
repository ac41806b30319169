"""`io.StringIO` for rule files, and `input` where `sys.stdin` is one."""


class StringIO:
    def __init__(self, initial_value=""):
        self._text, self._place = initial_value or "", 0

    def getvalue(self):
        return self._text

    def tell(self):
        return self._place

    def seek(self, place, /):
        if not 0 <= place <= len(self._text):
            _refuse("a rule file cannot seek outside the text", None)
        self._place = place
        return place

    def write(self, text, /):
        end = self._place + len(text)
        self._text, self._place = self._text[: self._place] + text + self._text[end:], end
        return len(text)

    def read(self, size=-1, /):
        start = self._place
        part = self._text[start:] if size is None or size < 0 else self._text[start : start + size]
        self._place += len(part)
        return part

    def readline(self):
        end = self._text.find("\n", self._place)
        return self.read(-1 if end < 0 else end + 1 - self._place)

    def readlines(self):
        return list(self)

    def __enter__(self):
        return self

    def __exit__(self, kind, error, traceback):
        del self._text

    def __iter__(self):
        return self

    def __next__(self):
        line = self.readline()
        if not line:
            raise StopIteration
        return line


def _input(stream, prompt="", /):
    line = stream.readline()
    if not line:
        raise EOFError("`input` is at the end of `sys.stdin`")
    return line.removesuffix("\n")
