//! However a loop is spelled, all of its moves get a shape.

use super::{checked, checked_shapes};

const HEAD: &str = "import math\nfrom bisect import bisect_right\nfrom functools import cache\nfrom itertools import count, takewhile\n\
    STEPS = [k for k in range(1, 99) if k % 7 in (1, 3, 4)]\nIS_STEP = [k in STEPS for k in range(300)]\n";

/// Each spelling is the body of `moves`, and may end with helpers.
fn assert_all_shaped(arguments: &str, spellings: &[&str]) {
    let highs: &[u64] = if arguments.contains(',') { &[9, 12] } else { &[90] };
    let mut modelled = 0;
    let fault = |body| {
        let (shapes, has_model) =
            checked(&format!("{HEAD}def moves({arguments}):\n {body}\n"), highs);
        modelled += usize::from(has_model);
        (!shapes.left_opaque.is_empty() || shapes.families.is_empty())
            .then(|| format!("{body}\n{:?}\n", shapes.left_opaque))
    };
    let faults: String = spellings.iter().filter_map(fault).collect();
    assert!(faults.is_empty(), "{faults}");
    assert!(3 * modelled >= spellings.len(), "only {modelled} spellings have a model");
}

#[test]
fn windows() {
    assert_all_shaped(
        "n",
        &[
            "for k in range(1, n // 2 + 1): yield n - k",
            "for m in range(n - n // 2, n): yield m",
            "for m in range(n - 1, (n - 1) // 2, -1): yield m",
            "for m in reversed(range((n + 1) // 2, n)): yield m",
            "k = 1\n while 2 * k <= n:\n  yield n - k\n  k += 1",
            "k = n >> 1\n while k:\n  yield n - k\n  k -= 1",
            "m = n\n while True:\n  m -= 1\n  if 2 * m < n: return\n  yield m",
            "for k in count(1):\n  if k > n // 2: break\n  yield n - k",
            "for k in range(1, n):\n  if k + k > n: continue\n  yield n - k",
            "for k in takewhile(lambda k: k <= n // 2, count(1)): yield n - k",
            "return [n - k for k in range(1, n // 2 + 1)]",
            "return (n - k for k in range(1, n + 1) if 2 * k <= n)",
            "return {n - k for k in range(1, n // 2 + 1)}",
            "return range((n + 1) // 2, n)",
            "return list(range((n + 1) // 2, n)) if n else []",
            "return list(map(lambda k: n - k, range(1, n // 2 + 1)))",
            "yield from range((n + 1) // 2, n)",
            "yield from [n - k for k in range(1, n // 2 + 1)]",
            "if n < 2: return []\n out = []\n for k in range(1, n // 2 + 1): out.append(n - k)\n return out",
            "out = set()\n for k in range(1, n // 2 + 1): out.add(n - k)\n return out",
            "for k in takes(n): yield n - k\ndef takes(n): return [k for k in range(1, n // 2 + 1)]",
            "return [n - k for k in takes(n)]\ndef takes(n): return list(range(1, n // 2 + 1))",
            "return below(n, n // 2)\ndef below(n, most):\n for k in range(most): yield n - k - 1",
            "for k in range(1, n + 1):\n  if k <= n / 2: yield n - k",
            "k = 1\n while k < (n + 1) / 2:\n  yield n - k\n  k += 1",
            "return [n - k for k in range(n + 1) if allowed(n, k)]\ndef allowed(n, k): return 1 <= k <= n // 2",
            "if n:\n  for k in range(3, 40): yield max(0, n - k)",
            "return sorted(n - k for k in range(1, n // 2 + 1))",
            "return list(set(range((n + 1) // 2, n)))",
            "for k in range(1, min(n, sum(map(int, str(n)))) + 1): yield n - k",
        ],
    );
}

#[test]
fn rays() {
    assert_all_shaped(
        "a, b",
        &[
            "for k in range(1, a + 1): yield a - k, b\n for k in range(1, min(a, b) + 1): yield a - k, b - k",
            "return [(x, b) for x in range(a)] + [(a, y) for y in range(b)]",
            "for dx, dy in (1, 0), (0, 1), (1, 1):\n  x, y = a - dx, b - dy\n  while x >= 0 and y >= 0:\n   yield x, y\n   x -= dx\n   y -= dy",
            "for k in range(1, max(a, b) + 1):\n  if k <= a: yield a - k, b\n  if k <= b: yield a, b - k\n  if k <= a and k <= b: yield a - k, b - k",
            "yield from zip(range(a - 1, -1, -1), range(b - 1, -1, -1))",
            "for k in range(1, a // 2 + 1): yield a - 2 * k, b + k",
            "out = [(x, b) for x in range(a)]\n out += [(a, y) for y in range(b)]\n return out",
            "for dx, dy in (1, 0), (1, 1):\n  k = 1\n  while inside(a - k * dx, b - k * dy):\n   yield a - k * dx, b - k * dy\n   k += 1\ndef inside(x, y): return x >= 0 and y >= 0",
            "for dx, dy in (-1, 0), (-2, 1):\n  x, y = a + dx, b + dy\n  while inside(x, y):\n   yield x, y\n   x, y = x + dx, y + dy\ndef inside(x, y): return 0 <= x < 10 and 0 <= y < 13",
            "for k in count(1):\n  if off(a - k, b - k): break\n  yield a - k, b - k\ndef off(x, y): return x < 0 or y < 0",
            "for k in count(1):\n  if not fits(a - k, b - k): break\n  yield a - k, b - k\ndef fits(x, y):\n if x < 0: return False\n if y < 0: return False\n return True",
            "p = a - 1, b - 1\n while all(x >= 0 for x in p):\n  yield p\n  p = tuple(x - 1 for x in p)",
            "return [(a - k * x, b - k * y) for k in range(1, a + b) for x, y in [(1, 0), (1, 2)] if ok(a - k * x, b - k * y)]\ndef ok(x, y): return x >= 0 and y >= 0",
            "for dx, dy in DIRS:\n  k = 1\n  while k * dx <= a and k * dy <= b:\n   yield a - k * dx, b - k * dy\n   k += 1\nDIRS = [(x, y) for x in range(4) for y in range(3) if x or y]",
            "for dx, dy in DIRS.values():\n  k = 1\n  while k * dx <= a and k * dy <= b:\n   yield a - k * dx, b - k * dy\n   k += 1\nDIRS = {'left': (1, 0), 'across': (1, 1)}",
            "return {(x, b) for x in range(a)} | {(a, y) for y in range(b)}",
            "out = set()\n out.update((x, b) for x in range(a))\n out |= {(a, y) for y in range(b)}\n return sorted(out)",
            "rows = [(x, b) for x in range(a)]\n return [*rows, *((a, y) for y in range(b))]",
            "for k in range(1, a + 1): yield tuple(sorted((a - k, b)))",
            "for y in range(b): yield norm(a, y)\ndef norm(x, y): return (x, y) if x <= y else (y, x)",
            "for k in range(1, a + 1):\n  for j in range(max(1, k - 1), min(b, k + 1) + 1): yield a - k, b - j",
            "while a < 9 and b < 12:\n  a, b = a + 1, b + 1\n  yield a, b",
            "for i in range(2):\n  for k in range(1, (a, b)[i] + 1):\n   p = [a, b]\n   p[i] -= k\n   yield tuple(p)",
        ],
    );
}

#[test]
fn fixed_sets() {
    assert_all_shaped(
        "n",
        &[
            "for k in range(1, math.isqrt(n) + 1): yield n - k * k",
            "return [n - k**2 for k in range(1, int(n**0.5) + 1)]",
            "for k in range(1, int(math.sqrt(n)) + 1): yield n - k * k",
            "k = 1\n while k * k <= n:\n  yield n - k * k\n  k += 1",
            "for k in range(math.isqrt(n), 0, -1): yield n - k * k",
            "for k in count(1):\n  if k * k > n: return\n  yield n - k * k",
            "for m in range(n):\n  if math.isqrt(n - m) ** 2 == n - m: yield m",
            "k = 1\n while k <= n:\n  yield n - k\n  k *= 2",
            "for k in STEPS[:bisect_right(STEPS, n)]: yield n - k",
            "return [n - STEPS[i] for i in range(bisect_right(STEPS, n))]",
            "for k in range(1, round(n ** (1 / 3)) + 2):\n  if k ** 3 <= n: yield n - k ** 3",
            "left, gap = n - 1, 3\n while left >= 0:\n  yield left\n  left -= gap\n  gap += 2",
            "k = 1\n while n >= k:\n  n -= k\n  yield n\n  k += 1",
            "k = 1\n while k <= n ** 0.5:\n  yield n - k * k\n  k += 1",
            "k = 1\n while n + k * k <= 90:\n  yield n + k * k\n  k += 1",
            "return [n - k for k in STEPS if legal(n, k)]\ndef legal(n, k): return k > 0 and n - k >= 0",
            "for k in STEPS:\n  if k > n: break\n  yield n - k",
            "for k in reversed(STEPS):\n  if k <= n: yield n - k",
            "i = 0\n while i < len(STEPS) and STEPS[i] <= n:\n  yield n - STEPS[i]\n  i += 1",
            "return (n - k for k in takewhile(lambda k: k <= n, STEPS))",
            "for k in SET:\n  if k <= n: yield n - k\nSET = set(STEPS)",
            "return [n - k for k in range(1, n + 1) if IS_STEP[k]]",
            "return [m for m in range(n) if n - m in SET]\nSET = set(STEPS)",
            "for k in range(2, n + 1):\n  if all(k % d for d in range(2, k)): yield n - k",
            "for k in range(1, n + 1):\n  if k != 6 and odd(k): yield n - k\n@cache\ndef odd(k): return k % 2",
        ],
    );
}

#[test]
fn splits() {
    assert_all_shaped(
        "n",
        &[
            "for k in range(1, (n + 1) // 2): yield [k, n - k]",
            "for k in range(1, n):\n  if k != n - k: yield [k, n - k]",
            "return [[n - k, k] for k in range(n - 1, n // 2, -1)]",
            "a, b = 1, n - 1\n while a < b:\n  yield [a, b]\n  a, b = a + 1, b - 1",
            "for k in range(n): yield [max(0, k - 2), max(0, n - k - 3)]",
            "for k in range(n):\n  left = k - 2 if k > 2 else 0\n  yield [left, n - k - 1]",
            "for k in range(n - 2): yield [x for x in (k, n - 3 - k) if x > 0]",
            "for k in range(n):\n  parts = []\n  if k: parts.append(k)\n  if n - 1 - k: parts.append(n - 1 - k)\n  yield parts",
            "for k in range(1, n):\n  if 2 * k != n: yield sorted([k, n - k])",
            "for k in range(1, n):\n  if abs(k - (n - k)) > 2: yield [k, n - k]",
            "for take in range(3, 14):\n  for k in range(n - take + 1): yield [k, n - take - k]",
            "for i in range(n):\n  for j in range(i + 1, min(i + 2, n) + 1): yield [i, n - j]",
            "if n > 1: yield n - 1\n for k in range(1, n - 1): yield [k, n - 1 - k]",
            "for k in range(n - 1): yield [k, n - 1 - k] if k else [n - 1]",
        ],
    );
}

#[test]
fn a_fault_or_a_second_loop_keeps_a_yield_opaque() {
    for body in [
        "for k in range(1, n + 1): yield n - k + 0 * (1 // abs(k - 40))",
        "for k in range(1, n + 1):\n  if n % k == 0: yield n - k",
        "for k in range(n):\n  for j in range(k): yield j",
    ] {
        let shapes = checked_shapes(&format!("def moves(n):\n {body}\n"), &[60]);
        assert!(
            shapes.families.is_empty() && shapes.has_rest && !shapes.left_opaque.is_empty(),
            "{body}"
        );
    }
}

#[test]
fn a_loop_with_no_shape_leaves_the_others_theirs() {
    let source = "def moves(a, b):\n for k in range(1, min(a, b) + 1):\n  if a % k == b % k: yield a - k, b - k\n \
        for x in range(a): yield x, b\n for y in range(b): yield [(a, y), (a, y // 2), (0, y)][: y % 4]\n";
    let shapes = checked_shapes(source, &[9, 70]);
    assert_eq!((shapes.families.len(), shapes.left_opaque.len()), (1, 2));
}

#[test]
fn moves_that_cannot_be_sorted_still_raise() {
    let source =
        "def moves(n):\n return sorted([m for m in range(n)] + [[1, 1] for _ in range(n - 9)])\n";
    assert!(checked_shapes(source, &[12]).has_rest);
}
