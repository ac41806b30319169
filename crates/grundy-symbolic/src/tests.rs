//! Models, thinned loops and doubts, each against the plain interpreter.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::{Budget, Position, Rng, Rules, Work};
use grundy_model::LoopSampler;
use grundy_model::far::{Checked, FarRules};
use grundy_model::{Argument, ArgumentKind, Domain, Packing, Span};
use grundy_rules::{Interpreted, Module};
use itertools::Itertools;
use num_bigint::BigInt;

use crate::model::positions;
use crate::{Far, model, model_with_runs};

/// The body of `moves(a, b)`, with `;` and spaces for a line break and its indent.
fn load(body: &str) -> Arc<Module> {
    let (top, body) = body.rsplit_once("\n").unwrap_or(("", body));
    let text = format!(
        "import collections, itertools, math\n{top}\ndef moves(a, b):\n {}\n",
        body.replace(';', "\n")
    );
    Arc::new(Module::load("test.py", &text, &[], &Budget::unlimited(), None).expect(&text))
}

fn real_moves(module: &Arc<Module>, position: &Position) -> Option<BTreeSet<Vec<Position>>> {
    let mut moves = BTreeSet::new();
    let listed =
        Interpreted::new(module.clone(), true, Budget::unlimited()).options(position, &mut |sum| {
            moves.insert(sum.iter().cloned().sorted().collect());
            ControlFlow::Continue(())
        });
    listed.ok().map(|()| moves)
}

fn pair(a: i64, b: i64) -> Position {
    Position::tuple([a.into(), b.into()])
}

const MODELLED: &[&str] = &[
    "for k in range(1, min(a, b) + 1): yield a - k, b - k",
    "return [(i, b) for i in range(a - 1, -1, -3) if i % 2] + [(a, b // 2)] * (b > 0)",
    "k = 1; while k <= a:;  yield a - k, b;  k *= 2",
    "k = 1; while k * k <= a:;  yield a - k * k, b;  k += 1",
    "k = 0; while True:;  k += 2;  if k > a: break;  yield a - k, b",
    "for k in range(1, 100):;  yield a // k, b;  if k > a or k + 3 > b: break",
    "for k in range(1, a):;  if k > b: return;  yield k, b; yield 0, 0",
    "if a > b: a, b = b, a; if a == 0: return; while b >= a:;  b -= a;  yield a, b",
    "step = 1 if a < b else -1; for c in range(a + step, b, step): yield c, b",
    "for k in range(1, a):;  count, rest = divmod(a, k);  yield [(k, b)] * count + ([(rest, b)] if rest else [])",
    "out = []; for k in range(a):;  if k == b: continue;  out.append((k, b)); if b: out += [(a, 0)]; return out",
    "for i, j in itertools.product(range(a), range(min(b, 3))): yield tuple(sorted((i, j)))",
    "for d in (1, 2, 5):;  if d > a: break;  yield a - d, b; else:;  yield 0, 0",
    "STEPS = {(1, 0), (2, 3)}\nreturn {(a - x, b - y) for x, y in STEPS if x <= a and y <= b}",
    "def less(n):\n for k in range(n): yield k\nyield from ((x, b) for x in less(a)); yield from [(a, y) for y in less(b)]",
    "p = [a, b]; for i in range(2):;  for k in range(1, p[i] + 1):;   q = list(p);   q[i] -= k;   yield tuple(q)",
    "def cap(n):\n if n > 9: return 9\n return n or 1\nfor k in range(cap(a)): yield k, [3, 1, 2][b % 3]",
    "if a in (3, 4) or b not in range(2, a): yield a >> 1, b & 3",
    "for k in range(-12, a): yield len(str(k)), len(str(b))",
    "yield (a // b, 0) if a < 7 else [(1, 1), (2, 2)]",
    "for i in range(a): yield [(max(i - 1, 0), b), (a - i - 1, b)]",
    "for n in range(3):;  for c in itertools.combinations(range(b % 5, min(a, 20), 3), n): yield [(k, b) for k in c]",
    "return list(itertools.combinations([k for k in range(a, 0, -1) if k % 9 == b], 2))",
    "return list(itertools.combinations_with_replacement(range(a % 8), 2))",
    "for n in (0, 2): yield from ([(k, 0) for k in c] for c in itertools.combinations_with_replacement((a, b, 1), n))",
    "yield a, b; yield from itertools.combinations((a, b), 2**32 + 2)",
    "assert a != 5; for k in range(0, a, b): yield k, b",
];

const RUNS: &[&str] = &[
    "for k in range(a % 20): yield [(i, b) for i in range(k, a)]",
    "yield 0, 0; for k in range(min(a, 3)): yield [(k, k)] + [(i // 2, j) for i in range(k + 2) for j in range(b) if i != j]",
    "yield [(a, 0)] if a < b else [(i, 1) for i in range(b, a, 3)] * 2",
];

/// Their models presume something, which holds wherever both arguments are positive.
const PRESUMED: &[&str] = &[
    "if all(a % d for d in range(2, math.isqrt(a) + 1)): yield 0, b",
    "for k in range(2, a):;  if not [d for d in range(2, k) if k % d == 0]: yield k, b",
    "def least(n):\n for d in range(2, n // 3):\n  if n % d == 0: return d\n return 1\nyield least(a), least(b)",
    "n = 2 * a + 1; d = 3; while d * d <= n:;  if n % d == 0: break;  yield d, 1;  d += 2; else:;  yield 0, 0",
    "ok = True; for d in range(2, min(a, b)):;  if a % d == 0:;   ok = False;   break; yield int(ok), b",
    "for d in range(2, min(a, b)):;  yield d, 1;  if a % d == 0: return; yield 0, 0",
    "d = 2; while (a + 1) % d: d += 1; yield d, min(k for k in range(2, b + 2) if (b + 1) % k == 0)",
    "t = 0; while a % (b + 1) == 0:;  a //= b + 1;  t += 2;  yield a, 0; yield a, t",
    "q = b + 1; while a % q == 0:;  yield a // q, 0;  q *= b + 1",
    "f = {}; p = 2; while p * p <= a:;  while a % p == 0:;   f[p] = f.get(p, 0) + 1;   a //= p;  p += 1; if a > 1: f[a] = 1; yield from f.items(); yield a, 0",
    "out = []; p = 2; while a > 1:;  while a % p == 0:;   out.append(p);   a //= p;  p += 1; yield from collections.Counter(out).items(); yield p, a",
    "f = collections.defaultdict(int); m = 2 * a + 1; for p in range(3, m + 1, 2):;  if p * p > m: break;  if m % p == 0:;   while m % p == 0:;    f[p] += 3;    m //= p; for p in f: yield p, m; for e in f.values(): yield 0, e",
    "m = a; for p in range(2, math.isqrt(a) + 1):;  e = 0;  while not m % p:;   m //= p;   e += 1;  yield p, e; yield m, 0",
    "ds = set(); for d in range(1, math.isqrt(a) + 1):;  if a % d == 0: ds |= {d, a // d}; return [(d, max(ds)) for d in sorted(ds)[1:-1]]",
    "ds = [d for d in range(1, a + 1) if a % d == 0]; return [(d, ds[0]) for d in ds[:-1]] + [(d, 0) for d in ds[::-1]]",
    "ds = [d for d in range(1, a + 1) if a % d == 0]; if b > 3: ds.remove(a); ds.sort(); return [(d, b) for d in ds]",
    "ds = {d // 2 for d in range(a)}; ds.discard(b); return [(d, b) for d in ds - {1, a // 3}]",
    "s = a; while s:;  yield a ^ s, b;  s = (s - 1) & a; yield s, 0",
    "m = a - 1; s = m & (m - 1); while b > 2:;  yield s, b;  if s == 0: break;  s = m & (s - 1)",
    "return [(d, b) for d in range(1, a) if all(d % (i * i) for i in range(2, d + 1))]",
    "def free(n):\n i = 2\n while i ** 3 <= n:\n  if n % i ** 3 == 0: return 0\n  i += 1\n return 1\nyield free(a), free(a * b)",
    "ok = 1; n = 2 * a + 1; for i in range(3, n, 2):;  if n % (i * i) == 0:;   ok = 0;   break; yield ok, b",
    "for k in [k for k in range(a) if k % 3 != b]:;  if 2 * k > a + b: break;  yield k, b",
    "out = []; p = 2; while p * p <= a:;  if a % p == 0:;   out.append(p);   a //= p;  else: p += 1; if a > 1: out.append(a); yield from collections.Counter(out).items(); yield a, 0",
    "f = {}; p = 3; m = 2 * a + 1; while m != 1:;  if m % p: p += 2;  else:;   m //= p;   f[p] = f.get(p, 0) + b; yield from f.items(); yield m, 0",
    "def least(n):\n for d in range(2, n + 1):\n  if n % d == 0: return d\n return 1\nf = {}; if b > 3: f[a] = 2; if b % 2: f[a] = f.get(a, 0) + 1; yield from f.items(); yield least(a), 0",
];

/// As those, with sieves or floats, which only a prover is given.
const LIMITED: &[&str] = &[
    "T = [all(k % d for d in range(2, k)) for k in range(300)]\nreturn [(k, b) for k in range(a) if T[k]]",
    "T = bytes(k < 2 or any(k % d == 0 for d in range(2, k)) for k in range(99))\nyield T[a], T[b] + T[a - 1]",
    "T = [sum(k % p == 0 and all(p % d for d in range(2, p)) for p in range(2, k + 1)) for k in range(80)]\nyield T[a + b], 0",
    "T = [min([d for d in range(2, k + 1) if k % d == 0] or [0]) for k in range(300)]\nwhile a > 1:;  yield T[a], b;  a //= T[a]; yield a, 0",
    "T = [min([d for d in range(2, k + 1) if k % d == 0] or [k]) for k in range(300)]\nwhile a != 1:;  p = T[a];  e = 0;  while a % p == 0:;   a //= p;   e += 1;  yield p, e",
    "P = [k for k in range(2, 2000) if all(k % d for d in range(2, k))]\nfor p in P:;  if p * p > a * b: break;  yield p, int(a in P)",
    "yield int(a ** 0.5), math.ceil(math.sqrt(a * b)); if b <= a ** (1 / 2) or pow(a, 0.5).is_integer(): yield 0, b",
    "yield int((b - a) / 3), math.floor(-a / b); yield from ((k, 1) for k in range(a) if a * 0.5 < k or k == a / b or k <= 2.5)",
    "m = a; while m % (b + 1) == 0:;  m //= b + 1;  yield m, b",
];

/// What their models presume is false somewhere.
const MISPRESUMED: &[&str] = &[
    "return [(d, 0) for d in sorted(k * (b - k) for k in range(a))[:-1]]",
    "return [(d, 0) for d in sorted([k // 2 for k in range(a)])[1:]]",
    "ds = [k % 7 for k in range(a + 1)]; ds.remove(0); return [(d, 0) for d in ds]",
    "f = {}; for k in range(a): f[k // 2] = k; yield from f.items()",
    "yield from collections.Counter({a for _ in range(b)}).items()",
    "d = 3; for d in range(3, a, 2):;  if a % d == 0: break;  yield d, 0",
    "m = a; for p in range(2, b):;  while m % p == 0: m //= p; yield m, 0",
    "yield int(any(a % (i * i) == 0 for i in range(2, b))), 0",
    "p = 3; while p * p <= a:;  if a % p == 0:;   yield p, 0;   a //= p;  else: p += 2",
];

const UNMODELLED: &[&str] = &[
    "s = a; t = 0; while s:;  yield s, t;  s = (s - 1) & a;  t += 1",
    "s = a; while s != b and s:;  yield s, b;  s = (s - 1) & a",
    "for i in range(2, a):;  if a % (i * i) == 0: break;  yield i, b",
    "def f(n):\n for i in range(2, n):\n  if n % (i * i) == 0: return i\n return 0\nyield f(a), b",
    "for k in [k for k in range(2, a) if k > b]:;  if a % k == 0: break;  yield k, b",
    "p = 2; while a > 1:;  if a % p == 0: a //= p;  else:;   yield p, b;   p += 1",
    "p = 2; while a > 1:;  if a % p == 0:;   yield a, b;   a //= p;  else: p += 1",
    "yield int(any(k // 2 == k for k in range(b, a))), b",
    "t = 0; for k in range(a):;  t += k;  yield t % 5, b",
    "for k in range(a):;  if k % 7 == b: break;  yield k, b",
    "out = []; for k in range(a):;  out.append((len(out) // 2, b)); return out",
    "out = [(0, 0)]; for k in range(a):;  if (k, 0) not in out: out.append((k + 1, 0)); return out",
    "k = 0; for k in range(a): pass; yield k, b",
    "yield sum(range(a)) % 3, b",
    "yield [(k, b) for k in range(a)]",
    "all = [(k, b) for k in range(a)]; return all[::2]",
    "for i, k in enumerate(range(b, a)): yield i, k",
    "seen = set(); for k in range(a):;  if k // 2 not in seen: yield k, b;  seen.add(k // 2)",
    "def f(n, out):\n for k in range(n): out.append((k, 0))\n return out\nx = []; yield from f(a, x); yield len(x), b",
    "g = ((k, b) for k in range(a)); b = 0; yield from g",
    "p = 2; while a > 1:;  yield a, p;  while a % p == 0: a //= p;  p += 1",
    "for i in (1, 2):;  for k in (3, 4):;   if k == a: break;  else:;   break;  yield i, b",
    "t = 0; def bump():;  nonlocal t;  t += 1; for k in range(a):;  bump();  yield t // 2, b",
];

/// The interpreter must thin these, as they have no model.
const THINNED: &[&str] = &[
    "for k in range(a):;  if str(k)[-1] != '3': yield k, b",
    "return sorted({(k, len(str(b))) for k in range(a)} - {(1, 1)})",
    "def less(n):\n return list(range(n))\nout = set(); for k in less(a): out.add((k, len(str(k)))); return out",
    "for c in itertools.product(*[range(n + 1) for n in (a, int(str(b)))]): yield c",
];

#[test]
fn a_model_has_the_moves_and_covers_the_faults_of_its_rules() {
    let budget = Budget::unlimited();
    for body in [MODELLED, RUNS].concat() {
        let module = load(body);
        assert_eq!(model(&module, true, None, &budget).is_err(), RUNS.contains(&body), "{body}");
        let model =
            model_with_runs(&module, true, None, &budget).unwrap_or_else(|e| panic!("{body}: {e}"));
        for (a, b) in (0..40).chain([70, 131]).cartesian_product((0..14).chain([66, 120])) {
            let at = [a, b].map(BigInt::from);
            let sums = model
                .options(&at, &mut LoopSampler::whole(), 1 << 20, &budget)
                .map(|(sums, _)| sums);
            let written = |sum| positions(sum, true).into_iter().sorted().collect();
            let moves = sums.map(|sums| sums.into_iter().map(written).collect());
            assert_eq!(moves, real_moves(&module, &pair(a, b)), "{body} at {a}, {b}");
        }
    }
}

#[test]
fn a_model_has_a_fault_wherever_it_presumes_wrongly() {
    let budget = Budget::unlimited();
    for body in [PRESUMED, LIMITED, MISPRESUMED].concat() {
        let module = load(body);
        let model =
            model_with_runs(&module, true, None, &budget).unwrap_or_else(|e| panic!("{body}: {e}"));
        let mut faults = 0;
        // Only in short loops is every fault looked for.
        for (a, b) in (0..39).cartesian_product(0..9) {
            let at = [a, b].map(BigInt::from);
            let Some((sums, _)) = model.options(&at, &mut LoopSampler::whole(), 1 << 20, &budget)
            else {
                faults += usize::from(a > 0 && b > 0);
                continue;
            };
            let moves = sums.into_iter().map(|sum| positions(sum, true)).collect();
            assert_eq!(Some(moves), real_moves(&module, &pair(a, b)), "{body} at {a}, {b}");
        }
        assert_eq!(faults > 0, MISPRESUMED.contains(&body), "{body}");
    }
}

#[test]
fn a_table_with_one_wrong_entry_is_no_sieve() {
    let sieve = "T = [all(k % d for d in range(2, math.isqrt(k) + 1)) for k in range(3000)]\n";
    let primes = "P = [k for k in range(2, 3000) if T[k]]\n";
    for (change, is_read) in [("", true), ("T[2999] = False\n", false), ("T[2809] = True\n", false)]
    {
        for body in ["yield T[a], b", "for p in P: yield p, b"] {
            let is_read = is_read || change.contains("2999") && body.contains('P');
            let module = load(&format!("{sieve}{change}{primes}{body}"));
            let model = model_with_runs(&module, true, None, &Budget::unlimited());
            assert_eq!(model.is_ok(), is_read, "{change}{body}");
        }
    }
}

#[test]
fn a_float_is_exact_up_to_its_limit_and_a_larger_root_is_within_1() {
    let (budget, mut random) = (Budget::unlimited(), Rng::with_seed(1));
    for (float, low) in [("a ** 0.5", -1), ("math.sqrt(a)", 0), ("a / b", 0)] {
        let module = load(&format!("yield math.floor({float}), math.ceil({float})"));
        let model = model_with_runs(&module, true, None, &budget).unwrap();
        for bits in (20..=31).cycle().take(3000) {
            let b = random.i64(1 << (bits - 1)..1 << bits);
            let a = b * b + random.i64(-2..3);
            let real = real_moves(&module, &pair(a, b)).unwrap().pop_first().unwrap();
            match model.small_options(&[a, b]) {
                Some(moves) => {
                    assert_eq!(real, [pair(moves[0][0][0], moves[0][0][1])], "{float} at {a}")
                }
                None => {
                    let floors = (low..=1).map(|error| a.isqrt() + error);
                    let mut near = floors.flat_map(|it| [pair(it, it), pair(it, it + 1)]);
                    assert!(
                        a >= 1 << 50 && (float == "a / b" || near.contains(&real[0])),
                        "{float} at {a}"
                    );
                }
            }
        }
    }
}

#[test]
fn state_that_passes_between_turns_is_an_obstacle() {
    for body in UNMODELLED {
        let obstacle = model(&load(body), true, None, &Budget::unlimited()).expect_err(body);
        assert!(obstacle.line > 0, "{body} was misread");
    }
}

#[test]
fn thinned_loops_make_only_real_moves() {
    let mut random = Rng::with_seed(1);
    for body in [MODELLED, PRESUMED, MISPRESUMED, UNMODELLED, THINNED].concat() {
        let module = load(body);
        // With and without the model.
        for mut far in [
            Far::new(module.clone(), true, Budget::unlimited()),
            Far::new(module.clone(), true, Budget::unlimited()).without_model(),
        ] {
            for position in
                (0..6).map(|_| pair(random.i64(40..90), random.i64(1..50))).collect_vec()
            {
                let real = real_moves(&module, &position).unwrap();
                let mut sampler = LoopSampler::sampling(&mut random, 3);
                let found = far.moves(&position, &mut sampler, 1 << 14).unwrap();
                let moves: BTreeSet<_> =
                    found.moves.into_iter().map(|sum| sum.into_iter().sorted().collect()).collect();
                assert!(
                    moves.is_subset(&real)
                        && (moves == real || !(found.complete && sampler.was_whole())),
                    "{body} at {position}"
                );
            }
        }
    }
}

#[test]
fn the_last_turn_of_a_huge_loop_is_reached() {
    for body in THINNED {
        let mut far = Far::new(load(body), true, Budget::unlimited());
        let sampler = &mut LoopSampler::sampling(&mut Rng::with_seed(1), 3);
        let moves = far.moves(&pair(10_i64.pow(18), 5), sampler, 200).unwrap().moves;
        assert!(moves.iter().any(|sum| sum[0] >= pair(10_i64.pow(18) - 1, 0)), "{body}");
    }
}

fn doubts(body: &str) -> Vec<String> {
    let arguments = ["a", "b"].map(|name| Argument::new(name, ArgumentKind::Int)).to_vec();
    let domain =
        Domain { arguments, spans: vec![Span::from(0); 2], constants: 0, packing: Packing::Tuple };
    let checked = Checked { ranges: vec![(0, 3000); 2], tuple: None };
    let doubts =
        Far::new(load(body), false, Budget::unlimited()).doubts(&domain, &checked, &[]).unwrap();
    doubts.guards.into_iter().map(|guard| guard.text).collect()
}

#[test]
fn a_choice_that_may_go_another_way_is_doubted() {
    for body in [
        "if a and a != 100001: yield a - 1, b",
        "x = 100; if a and a != x * x * x + 7: yield a - 1, b",
        "if a > 0 and a.bit_length() < 40: yield a - 1, b",
        "for k in range(1 + (a >> 20)):;  if k < a: yield a - k - 1, b",
        "BAD = {3, 10 ** 9}\nif a and a not in BAD: yield a - 1, b",
        "BAD = {10 ** 7 + i for i in range(3)}\nif a and a not in BAD: yield a - 1, b",
        "for k in range(math.gcd(a ** 5 + 5, (a + 1) ** 5 + 5)):;  if k < a: yield a - k - 1, b",
        "x = 1000; for k in range(1, min(a, x * x) + 1): yield a - k, b",
        "x = 100; for k in range(x * x * x, a): yield k, b",
        "if a and math.isqrt(a) ** 2 == a: yield 0, b",
        "POWERS = {3 ** i for i in range(40)}\nif b in POWERS: yield a, 0",
    ] {
        assert_ne!(doubts(body), [""; 0], "{body}");
    }
}

#[test]
fn a_bound_of_the_domain_is_not_doubted() {
    for body in [
        "if a < 0: return; for k in range(1, min(a, b) + 1): yield a - k, b - k",
        "POWERS = [2 ** i for i in range(61)]\nreturn [(a - p, b) for p in POWERS if p <= a]",
        "def prime(k):\n return k >= 2 and all(k % d for d in range(2, math.isqrt(k) + 1))\nfor k in range(2, a + 1):;  if prime(k): yield a - k, b",
        "for d in range(1, a):;  if a % d == 0 and math.gcd(d, b) == 1: yield a - d, b",
    ] {
        assert_eq!(doubts(body), [""; 0], "{body}");
    }
}

#[test]
fn an_allowance_cuts_reading_and_listing_short_and_spoils_neither() {
    let text = "def moves(n):\n    k = 1\n    while k <= n:\n        yield n - k\n        k += 1\n";
    let budget = Budget::unlimited();
    let module = Arc::new(Module::load("test.py", text, &[], &budget, None).unwrap());
    let start = budget.spent();
    assert!(model(&module, true, None, &budget).is_ok());
    let reading = budget.spent() - start;
    for allowance in [Work(10), reading / 2, reading - Work(1)] {
        assert!(budget.within(allowance, || model(&module, true, None, &budget)).is_err());
    }
    let mut far = Far::new(module, true, budget.clone());
    let mut list = || far.moves(&Position::Int(3000), &mut LoopSampler::whole(), 4000);
    assert!(budget.within(Work(10), &mut list).is_err());
    assert_eq!(list().unwrap().moves.len(), 3000);
    assert!(budget.within(Work(3000), &mut list).is_err());
}
