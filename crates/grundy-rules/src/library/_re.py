"""`re` for rule files. The matching itself is native."""


class Pattern:
    __constant__ = True

    def __init__(self, pattern, flags):
        self.pattern, self._flags = pattern, flags
        self.groups, self.groupindex = _regex_groups(pattern, flags)

    def _find(self, string, pos, endpos, manner):
        start = max(0, min(pos, len(string)))
        text = string if endpos is None else string[: max(0, endpos)]
        spans = start <= len(text) and _regex_find(self.pattern, self._flags, text, start, manner)
        return Match(self, string, spans) if spans else None

    def search(self, string, pos=0, endpos=None):
        return self._find(string, pos, endpos, "anywhere")

    def match(self, string, pos=0, endpos=None):
        return self._find(string, pos, endpos, "here")

    def fullmatch(self, string, pos=0, endpos=None):
        return self._find(string, pos, endpos, "whole")

    def finditer(self, string, pos=0, endpos=None):
        found = self.search(string, pos, endpos)
        while found:
            yield found
            start, end = found._spans[0]
            found = self._find(string, end, endpos, "onward" if start == end else "anywhere")

    def findall(self, string, pos=0, endpos=None):
        found = self.finditer(string, pos, endpos)
        if self.groups > 1:
            return [it.groups("") for it in found]
        return [it[self.groups] or "" for it in found]

    def _cut(self, string, count, fill):
        """The text between the matches, with `fill` of each; and the number of matches."""
        parts, end, done = [], 0, 0
        for found in self.finditer(string):
            if count and done >= count:
                break
            parts += [string[end : found.start()], *fill(found)]
            end, done = found.end(), done + 1
        return parts + [string[end:]], done

    def split(self, string, maxsplit=0):
        return self._cut(string, maxsplit, Match.groups)[0]

    def subn(self, repl, string, count=0):
        new = repl if callable(repl) else lambda found: found.expand(repl)
        parts, done = self._cut(string, count, lambda found: [new(found)])
        return "".join(part for part in parts if part is not None), done

    def sub(self, repl, string, count=0):
        return self.subn(repl, string, count)[0]

    def __eq__(self, other):
        _refuse("a rule file cannot compare patterns", None)

    def __hash__(self):
        return hash(self.pattern)

    def __repr__(self):
        _refuse("a rule file cannot show a pattern", None)


class Match:
    __constant__ = True

    def __init__(self, pattern, string, spans):
        self.re, self.string, self._spans = pattern, string, spans

    def span(self, group=0):
        number = self.re.groupindex.get(group, -1) if isinstance(group, str) else group
        if not 0 <= number < len(self._spans):
            raise IndexError(f"there is no group {group!r}")
        return self._spans[number]

    def start(self, group=0):
        return self.span(group)[0]

    def end(self, group=0):
        return self.span(group)[1]

    def __getitem__(self, group):
        start, end = self.span(group)
        return None if start < 0 else self.string[start:end]

    def group(self, first=0, /, *rest):
        return (self[first], *[self[group] for group in rest]) if rest else self[first]

    def groups(self, default=None):
        return tuple(default if a < 0 else self.string[a:b] for a, b in self._spans[1:])

    def groupdict(self, default=None):
        groups = self.groups(default)
        return {name: groups[number - 1] for name, number in self.re.groupindex.items()}

    def expand(self, template):
        text, slash, rest = template.partition("\\")
        while slash:
            if rest[:2] == "g<" and ">" in rest:
                name, _, rest = rest[2:].partition(">")
                text += self[int(name) if name.isdecimal() else name] or ""
            elif "1" <= rest[:1] <= "9" and not "0" <= rest[1:2] <= "9":
                text, rest = text + (self[int(rest[0])] or ""), rest[1:]
            elif rest[:1] in ("n", "t", "\\"):
                text, rest = text + {"n": "\n", "t": "\t", "\\": "\\"}[rest[0]], rest[1:]
            else:
                _refuse(f"a rule file cannot use the replacement {template!r}", None)
            plain, slash, rest = rest.partition("\\")
            text += plain
        return text

    def __repr__(self):
        return f"<re.Match object; span={self.span()}, match={repr(self[0])[:50]}>"


def compile(pattern, flags=0):
    if not isinstance(pattern, Pattern):
        return Pattern(pattern, flags)
    if flags:
        raise ValueError("a compiled pattern cannot be given flags")
    return pattern


def search(pattern, string, flags=0):
    return compile(pattern, flags).search(string)


def match(pattern, string, flags=0):
    return compile(pattern, flags).match(string)


def fullmatch(pattern, string, flags=0):
    return compile(pattern, flags).fullmatch(string)


def finditer(pattern, string, flags=0):
    return compile(pattern, flags).finditer(string)


def findall(pattern, string, flags=0):
    return compile(pattern, flags).findall(string)


def split(pattern, string, maxsplit=0, flags=0):
    return compile(pattern, flags).split(string, maxsplit)


def sub(pattern, repl, string, count=0, flags=0):
    return compile(pattern, flags).sub(repl, string, count)


def subn(pattern, repl, string, count=0, flags=0):
    return compile(pattern, flags).subn(repl, string, count)


def escape(pattern):
    return "".join("\\" + it if it in "()[]{}?*+-|^$\\.&~# \t\n\r\v\f" else it for it in pattern)
