//! The moves of the entries, put back into the tuple, against the moves of the whole.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::{Budget, Position, Rng, Rules};
use grundy_rules::{Interpreted, Module};

use super::Entries;

/// Each is the body of `moves(k, a)`, with `;` and spaces for a line break and its indent.
const INDEPENDENT: &[&str] = &[
    "for i, x in enumerate(a):;  for y in range(x): yield k, a[:i] + (y,) + a[i + 1:]",
    "n = len(a); for i in range(n):;  if a[i] < k: continue;  b = list(a);  b[i] -= k;  yield k, tuple(b)",
    "return [(k, (*a[:i], y, x - y, *a[i + 1:])) for i, x in enumerate(a) for y in range(1, x)]",
    "out = []; for i, x in enumerate(a):;  if x: out.append((k, a[:i] + a[i + 1:] + (x // 2,) * k)); return out",
    "for x in set(a):;  for y in range(x):;   b = list(a);   b.remove(x);   b.append(y);   yield k, tuple(sorted(b))",
    "for x in a:;  i = a.index(x);  if x > 1: yield k, a[:i] + (x - 2,) + a[i + 1:]",
    "for i in range(len(a)):;  for y in range(a[i]): yield k, tuple(y if j == i else z for j, z in enumerate(a))",
    "for i, x in enumerate(a):;  if x > k: yield k, tuple(z for j, z in enumerate(a) if i != j)",
    "def tidy(b):\n b.sort(reverse=True)\n return tuple(z for z in b if z > 0)\nfor i, x in enumerate(a):;  b = [*a];  b[i] = x - 1;  yield k, tidy(b)",
    "def at(k, a, i):\n for y in range(a[i]): yield k, (y,) + a[:i] + a[i + 1:]\nfor i in range(len(a)): yield from at(k, a, i)",
    "for step in (1, k):;  for i, x in enumerate(a):;   if x >= step: yield k, a[:i] + (x - step,) + a[i + 1:]",
    "base = list(a); for i, x in enumerate(base):;  d = 1;  while d < x:;   b = base[:];   b[i] = d;   b += [x - d];   d *= 2;   yield k, tuple(b)",
    "def canonical(k, a): return k, tuple(sorted(a))\nfor i in range(len(a)):;  b = list(a);  x = b.pop(i);  if x > 2: b.extend([1] * (x - 2));  yield k, tuple(b)",
];

const ENTANGLED: &[&str] = &[
    "for i, x in enumerate(a):;  if x > i: yield k, a[:i] + (0,) + a[i + 1:]",
    "for i, x in enumerate(a):;  if x == max(a): yield k, a[:i] + (0,) + a[i + 1:]",
    "for i, x in enumerate(a):;  if x > len(a): yield k, a[:i] + (0,) + a[i + 1:]",
    "for i, x in enumerate(a):;  if x:;   yield k, a[:i] + (0,) + a[i + 1:];   break",
    "for i, x in enumerate(a):;  for y in range(x):;   if y == 3: return;   yield k, a[:i] + (y,) + a[i + 1:]",
    "for i, x in enumerate(a):;  for y in range(x): yield x - y, a[:i] + (y,) + a[i + 1:]",
    "for i, x in enumerate(a):;  if x > k: yield k, a[:i] + (0,) + a[i + 1:];  k = k + 1",
    "for i, x in enumerate(a):;  if x: yield k, a[:i] + (0,)",
    "for i, x in enumerate(a):;  if x: yield k, a[:i] + (0,) + a[i + 2:]",
    "for i, x in enumerate(a):;  if x: yield k, a[:i] + (a[i - 1] // 2,) + a[i + 1:]",
    "for i, x in enumerate(a):;  if x: yield k, a[:i] + a[:i] + a[i + 1:]",
    "for i, x in enumerate(a, 1):;  if x: yield k, a[:i] + (0,) + a[i + 1:]",
    "last = 0; for i, x in enumerate(a):;  if x > last: yield k, a[:i] + (0,) + a[i + 1:];  last = x",
    "seen = {9}; for i, x in enumerate(a):;  if len(seen) < 3: yield k, a[:i] + a[i + 1:];  seen.add(x)",
    "seen = []; for i, x in enumerate(a):;  if not seen: yield k, a[:i] + a[i + 1:];  seen.append(x)",
    "b = list(a); for i, x in enumerate(a):;  b[i] = 0;  if x: yield k, tuple(b)",
    "b = list(a); for i, x in enumerate(a):;  c = b;  c += [0];  if x: yield k, tuple(b)",
    "for i, x in enumerate(a):;  b = list(a);  c = b;  c.sort();  b[i] = 0;  if x: yield k, tuple(b)",
    "for i, x in enumerate(a):;  b = sorted(a);  b[i] = 0;  if x: yield k, tuple(b)",
    "for i, x in enumerate(a):;  b = list(a);  del b[i];  b[i] = 0;  yield k, tuple(b)",
    "for i, x in enumerate(a):;  if x: yield k, tuple(set(a[:i] + (x - 1,) + a[i + 1:]))",
    "for i, x in enumerate(a):;  yield k, tuple(z for z in a[:i] + a[i + 1:] if z != x)",
    "for i, x in enumerate(a):;  yield k, tuple(0 if j == i else z // 2 for j, z in enumerate(a))",
    "for i, x in enumerate(a):;  y = 0;  f = lambda: y;  y = a;  if sum(f()) > 3: yield k, a[:i] + a[i + 1:]",
    "for i, x in enumerate(a):;  y = 0;  for _ in range(2):;   if y: yield k, a[:i] + a[i + 1:];   y = a[i + 1:]",
    "def f():;  nonlocal k;  k += 1; for i, x in enumerate(a):;  f();  if x > k: yield k, a[:i] + a[i + 1:]",
    "for i, x in enumerate(a):;  for j, y in enumerate(a):;   if x > y: yield k, a[:i] + a[i + 1:]",
    "for i, x in enumerate(a):;  yield k, a[:i] + a[i + 1:]; if k: yield k, ()",
];

fn text(body: &str) -> String {
    let (top, body) = body.rsplit_once('\n').unwrap_or(("", body));
    format!("{top}\ndef moves(k, a):\n {}\n", body.replace(';', "\n"))
}

fn load(text: &str) -> Arc<Module> {
    Arc::new(Module::load("test.py", text, &[], &Budget::unlimited(), None).expect(text))
}

fn options(module: &Arc<Module>, position: &Position) -> Vec<Vec<Position>> {
    let (mut all, mut rules) =
        (Vec::new(), Interpreted::new(module.clone(), true, Budget::unlimited()));
    let note = &mut |parts: &[Position]| {
        all.push(parts.to_vec());
        ControlFlow::Continue(())
    };
    rules.options(position, note).unwrap();
    all
}

fn assert_same_moves(text: &str, mut draw: impl FnMut(&mut Rng) -> Position) {
    let (module, random) = (load(text), &mut Rng::with_seed(0));
    let entries = Entries::of(&module).expect(text);
    let of_entry = load(&(text.to_owned() + &entries.entry_rules()));
    assert!(!of_entry.has_canonical());
    for whole in (0..40).map(|_| draw(random)) {
        let mut joined = BTreeSet::new();
        for (place, part) in entries.split(&whole).expect(text).iter().enumerate() {
            let join = |parts: Vec<Position>| entries.join(&whole, place, &parts).unwrap();
            joined.extend(options(&of_entry, part).into_iter().map(join));
        }
        assert_eq!(
            joined,
            options(&module, &whole).concat().into_iter().collect(),
            "{whole}\n{text}"
        );
    }
}

fn heaps(random: &mut Rng) -> Position {
    Position::tuple((0..random.usize(..5)).map(|_| Position::Int(random.i64(1..7))))
}

#[test]
fn the_moves_of_the_entries_are_those_of_the_whole() {
    for body in INDEPENDENT {
        assert_same_moves(&text(body), |random| {
            Position::tuple([random.i64(1..4).into(), heaps(random)])
        });
    }
}

#[test]
fn the_tuple_may_be_the_only_argument_or_all_of_them() {
    for parameters in ["a", "*a"] {
        let body = "for i, x in enumerate(a):\n  for y in range(1, x): yield a[:i] + (y, x - y) + a[i + 1:]";
        assert_same_moves(&format!("def moves({parameters}):\n {body}"), heaps);
    }
}

#[test]
fn an_entry_that_is_unpacked_gives_an_argument_for_each_field() {
    let text = "def moves(a):\n for i, (x, y) in enumerate(a):\n  if x > y: yield a[:i] + ((y, x - y),) + a[i + 1:]";
    assert_same_moves(text, |random| {
        Position::tuple(
            (0..3).map(|_| Position::tuple([random.i64(1..9).into(), random.i64(1..9).into()])),
        )
    });
}

#[test]
fn entries_that_can_see_each_other_are_not_split() {
    for body in ENTANGLED {
        assert!(Entries::of(&load(&text(body))).is_none(), "{body}");
    }
}

#[test]
fn an_entry_that_another_move_would_drop_is_not_split_off() {
    let text =
        "def moves(a):\n for i, x in enumerate(a): yield tuple(y for y in a[:i] + a[i + 1:] if y)";
    let entries = Entries::of(&load(text)).unwrap();
    let pair = |x: i64| Position::tuple([x.into(), 1.into()]);
    assert!(entries.split(&pair(1)).is_some() && entries.split(&pair(0)).is_none());
}
