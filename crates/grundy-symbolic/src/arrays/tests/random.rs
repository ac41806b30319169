//! Random rule files, from a grammar. Most are nonsense as games, which suits a test of the reader.

use grundy_core::Rng;

/// Each name in angle brackets stands for one of its forms. The first few have no deep parts.
#[rustfmt::skip]
const GRAMMAR: &[(&str, usize, &[&str])] = &[
    ("name", 4, &["i", "j", "x", "y"]),
    ("small", 7, &["0", "1", "2", "-1", "3", "1", "-2"]),
    ("int", 6, &[
        "<small>", "<name>", "<name>", "<name>", "len(a)", "k",
        "(<int> + <int>)", "(<int> - <small>)", "(<int> % 3)", "(<int> // 2)", "(<int> ^ <int>)",
        "(<int> % <int>)", "abs(<int>)", "min(<int>, <int>)", "max(<int>, <int>)", "len(<row>)",
        "a[<name>]", "b[<name>]", "<row>[<small>]", "<row>[<int>]", "sum(<items>)", "len(<set>)",
        "min(<items>, default=<int>)", "max(<items>, default=0)", "max(<items>)", "(<test>)",
        "<row>.count(<int>)", "<row>.index(<int>)", "(<int> if <test> else <int>)",
        "next((<name> for <head> if <test>), <small>)", "(<int> or <int>)", "(<int> and <int>)",
        "max(<row>, key=lambda x: <int>, default=0)", "dict(zip(<row>, <row>)).get(<int>, <small>)",
        "reduce(operator.xor, <items>, 0)", "<text>.find(<text>)", "<text>.rfind(<text>)", "len(<text>)",
        "(o if o is not None else <int>)",
    ]),
    ("test", 4, &[
        "<name> > <small>", "<name> < <name>", "<name> == <name>", "<name> % 2",
        "<int> <= <int>", "<int> != <int>", "<int> < <int> <= <int>", "not <row>", "not <set>",
        "(<test> and <test>)", "(<test> or <test>)", "not (<test>)", "<int> in <items>",
        "<int> not in <set>", "any(<test> for <head>)", "all(<test> for <head>)", "<row> == <row>",
        "<row> < <row>", "<set> <= <set>", "<set> == <set>", "list(a) == sorted(a)",
        "<text> in <text>", "<text> == <text>", "<text>.startswith(<text>, <small>)",
        "<text>.endswith(<text>)", "<text> <= <text>",
    ]),
    ("end", 3, &["", "<small>", "<name>", "<name> + 1", "<int>"]),
    ("row", 4, &[
        "a", "a", "tuple(b)", "t",
        "<row>[<end>:<end>]", "a[<end>:<end>]", "<row>[<end>:<end>:-1]", "<row>[<end>::2]",
        "<row>[1:]", "<row>[:-1]", "(<row> + <row>)", "(<int>,)", "(<int>, *<items>)",
        "(*<items>, <int>, <int>)", "tuple(sorted(<items>))", "tuple(sorted(<items>, reverse=True))",
        "tuple(<int> for <head>)", "tuple(<name> for <head> if <test>)", "tuple(reversed(<row>))",
        "(<row> if <test> else <row>)", "((<int>,) * <int>)", "tuple(accumulate(<row>))",
        "tuple(helper(<row>, <int>))", "tuple(map(ord, <text>))",
    ]),
    ("set", 2, &[
        "s", "frozenset(u)",
        "(<set> - {<int>})", "(<set> | {<int>})", "(<set> ^ {<int>})", "(s - {<name>} | {<int>})",
        "(s ^ {<name>, <name> + 1})", "(<set> - <set>)", "(<set> & <set>)", "(<set> | <set>)",
        "frozenset(<items>)", "frozenset(<int> for <head> if <test>)",
    ]),
    ("text", 5, &[
        "w", "w", "'a'", "'ab'", "''",
        "<text>[<end>:<end>]", "w[<name>]", "(<text> + <text>)", "<text>[::-1]", "<text>.strip('a')",
        "<text>.replace('a', <text>, 1)", "<text>.replace('b', 'a')", "''.join(sorted(<text>))",
        "''.join('a' if <test> else 'b' for <head>)", "(<text> if <test> else <text>)",
    ]),
    ("items", 3, &[
        "a", "range(len(a))", "s",
        "<row>", "<row>", "<set>", "range(<int>)", "range(<int>, <int>)", "range(<int>, <int>, -1)",
        "range(<int>, <int>, 2)", "(<int> for <head>)", "sorted(<items>)", "set(a)", "b", "(1, 2)", "{1, 3}",
        "filter(None, <items>)", "takewhile(lambda x: <test>, <row>)",
    ]),
    ("head", 4, &[
        "i, x in enumerate(a)", "i in range(len(a))", "x in a", "y in range(x)",
        "<name> in <items>", "<name> in <items>", "j, y in enumerate(<row>)", "x, y in zip(<row>, <row>)",
        "j in range(i + 1, len(a))", "i, j in combinations(range(len(a)), 2)", "x in s",
    ]),
    ("simple", 3, &[
        "yield <option>", "yield <option>", "<name> = <int>",
        "<name> += <int>", "<name> -= 1", "<name> ^= <int>", "<name> = min(<name>, <int>)",
        "<name> = <name> or <test>", "<name> = not <name>", "b = list(<row>)", "b[<name>] = <int>",
        "b[i] -= <int>", "b[<small>] += 1", "b.append(<int>)", "b.insert(<int>, <int>)", "b.pop()",
        "del b[<name>]", "b.remove(<int>)", "b.sort()", "b.reverse()", "b[<end>:<end>] = <row>",
        "b += <items>", "t = <row>", "t += (<int>,)", "t = t[1:]", "u.add(<int>)", "u.discard(<int>)",
        "x, *b = <row>", "x, y = y, x", "o = <int>", "yield from (<option> for <head> if <test>)",
        "if <test>: return", "if o is None or <name> < o: o = x", "if x > y: y, j = x, i",
        "if a[i] > a[j]: j = i", "if <test>: <name> = <int>",
    ]),
    ("jump", 3, &["if <test>: break", "if <test>: continue", "if <test>: <name> = <int>; yield <option>; break"]),
    ("while", 5, &[
        "while <name> < <int>:", "while i < len(a) and <test>:", "while b and <test>:",
        "while t and <test>:", "while x in s:",
    ]),
    ("step", 5, &["i += 1", "x += 1", "<name> += 2", "b.pop()", "t = t[1:]"]),
    ("subsets", 3, &[
        "for t in combinations(range(len(a)), k):", "for t in product(*[range(<small>, x % 3) for x in a]):",
        "for t in (tuple(i for i in range(len(a)) if m >> i & 1) for m in range(1, 1 << len(a))):",
    ]),
];

/// The kinds of the arguments, their names, what else they are read as, and the form of an option.
const GAMES: [(&str, &str, &str, &str); 3] = [
    ("ti", "a, k", "s, w = frozenset(a), 'ba'", "(<row>, <int>)"),
    ("fi", "s, k", "a, w = tuple(sorted(s)), 'b'", "(<set>, <int>)"),
    ("sti", "w, a, k", "s = frozenset(range(k))", "(<text>, <row>, k)"),
];

struct Writer {
    random: Rng,
    option: &'static str,
    text: String,
}

impl Writer {
    fn expand(&mut self, form: &str, depth: usize) -> String {
        let names = GRAMMAR.iter().map(|rule| rule.0).chain(["option"]);
        let first = names.filter_map(|name| Some((form.find(&format!("<{name}>"))?, name))).min();
        let Some((at, name)) = first else { return form.into() };
        let own = match GRAMMAR.iter().find(|rule| rule.0 == name) {
            None => self.expand(self.option, depth),
            Some((_, shallow, forms)) => {
                let is_shallow = depth == 0 || self.random.u8(..4) == 0;
                let own =
                    forms[self.random.usize(..if is_shallow { *shallow } else { forms.len() })];
                self.expand(own, depth.saturating_sub(1))
            }
        };
        format!("{}{own}{}", &form[..at], self.expand(&form[at + name.len() + 2..], depth))
    }

    fn line(&mut self, indent: usize, form: &str) {
        let depth = self.random.usize(1..=3);
        let line = self.expand(form, depth);
        self.text += &format!("{}{line}\n", " ".repeat(indent));
    }

    fn block(&mut self, indent: usize, is_in_loop: bool) {
        for _ in 0..self.random.usize(1..=2) {
            match self.random.u8(..if indent < 4 { 16 } else { 8 }) {
                0 | 1 if is_in_loop => self.line(indent, "<jump>"),
                ..8 => self.line(indent, "<simple>"),
                8 | 9 => self.nested(indent, "if <test>:", is_in_loop, is_in_loop),
                10 => {
                    self.line(indent, "<while>");
                    self.line(indent + 1, "<step>");
                    self.block(indent + 1, true);
                }
                11 if indent == 1 => self.nested(indent, "<subsets>", true, is_in_loop),
                _ => self.nested(indent, "for <head>:", true, is_in_loop),
            }
        }
    }

    fn nested(&mut self, indent: usize, head: &str, is_in_loop: bool, was_in_loop: bool) {
        self.line(indent, head);
        self.block(indent + 1, is_in_loop);
        if self.random.u8(..6) == 0 {
            self.line(indent, "else:");
            self.block(indent + 1, was_in_loop);
        }
    }
}

/// The kinds of its arguments, and its text.
pub(super) fn rule_file(seed: u64) -> (&'static str, String) {
    let mut random = Rng::with_seed(seed);
    let (kinds, names, others, option) = GAMES[[0, 0, 1, 2][random.usize(..4)]];
    let text = format!(
        "def helper(row, k):\n for x in row:\n  if x == k: return\n  yield x - 1\n\
         def moves({names}):\n {others}\n b, t, u, o = list(a), a, set(s), None\n i, j, x, y = 0, 0, k, 1\n"
    );
    let mut writer = Writer { random, option, text };
    writer.block(1, false);
    writer.line(1, "yield <option>");
    let seen = ["tuple(b)", "t", "(i, j)", "(x, y)", "tuple(sorted(u))", "(o or 0,)"];
    if kinds == "ti" {
        let seen = seen[writer.random.usize(..seen.len())];
        writer.line(1, &format!("yield {seen}, 0"));
    }
    (kinds, writer.text)
}
