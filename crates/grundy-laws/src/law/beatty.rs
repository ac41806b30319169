//! A law of two heaps whose P-positions follow a line of quadratic slope, as in Wythoff's game.

use crate::expr::{Binary, Expr, Formula, Names, Number, Unary};

/// The P-positions are `(low(n), low(n) + step n + gap)` for each n from `first` up, the pairs in
/// `extras`, and the mirror images of all these.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Beatty {
    pairs: Pairs,
    formula: Formula,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Pairs {
    pub(crate) low: Sequence,
    pub(crate) step: i64,
    /// From 0 to `step - 1`.
    pub(crate) gap: i64,
    pub(crate) first: i64,
    /// The smaller heap first.
    pub(crate) extras: Vec<[i64; 2]>,
}

/// `floor((whole(n) + |surd(n)| √square) / divisor)`, where `[a, b]` stands for `a n + b`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Sequence {
    pub(crate) whole: [i64; 2],
    pub(crate) surd: [i64; 2],
    pub(crate) square: i64,
    pub(crate) divisor: i64,
}

impl Beatty {
    pub(crate) fn pairs(&self) -> &Pairs {
        &self.pairs
    }

    /// 0 at a P-position, and else 1. `None` if the arithmetic does not fit `N`.
    pub fn value<N: Number>(&self, heaps: &[N]) -> Option<N> {
        self.formula.value(heaps, &[])
    }

    /// The same law, which finds n from the difference of the heaps.
    pub fn formula(&self) -> Formula {
        self.formula.clone()
    }

    /// As [`Expr::size`], of what a person must remember.
    pub fn cost(&self) -> usize {
        let Pairs { low, gap, first, extras, .. } = &self.pairs;
        let offsets = [low.whole[1], low.surd[1], *gap, *first];
        9 + 2 * offsets.iter().filter(|&&offset| offset != 0).count() + 3 * extras.len()
    }

    pub fn text(&self, names: &[&str]) -> String {
        let Pairs { low, step, gap, first, extras } = &self.pairs;
        let unused = |choices: [&'static str; 3]| {
            choices.into_iter().find(|name| !names.contains(name)).unwrap_or(choices[0])
        };
        let (n, x) = (unused(["n", "k", "i"]), unused(["x", "u", "v"]));
        let text = |expr: &Expr| Names::of(vec![n]).text(expr);
        let distance = text(&line([*step, *gap], Expr::Var(0)));
        let heaps = names.join(", ");
        let mut law = format!(
            "P exactly when {{{heaps}}} == {{{x}, {x} + {distance}}} with {x} = {} for some {n} >= {first}",
            text(&low.expr(Expr::Var(0)))
        );
        if !extras.is_empty() {
            let pairs: Vec<String> = extras.iter().map(|[a, b]| format!("{{{a}, {b}}}")).collect();
            law += &format!(", or is {}", pairs.join(" or "));
        }
        law + &format!("  (slope {})", low.slope_text())
    }
}

impl Sequence {
    pub(crate) fn expr(&self, n: Expr) -> Expr {
        let square = Expr::binary(Binary::Pow, line(self.surd, n.clone()), Expr::Int(2));
        let root =
            Expr::unary(Unary::Isqrt, Expr::binary(Binary::Mul, Expr::Int(self.square), square));
        // A whole multiple of the divisor reads better outside the fraction.
        let outside = if self.whole[1] % self.divisor.max(1) == 0 { self.whole[1] } else { 0 };
        let sum = plus(plus_multiple(root, self.whole[0], n), self.whole[1] - outside);
        plus(divided(sum, self.divisor), outside / self.divisor.max(1))
    }

    fn slope_text(&self) -> String {
        let factor = if self.surd[0] == 1 { String::new() } else { format!("{} * ", self.surd[0]) };
        let root = format!("{factor}sqrt({})", self.square);
        let sum = match self.whole[0] {
            0 => root,
            whole @ 1.. => format!("{whole} + {root}"),
            whole => format!("{root} - {}", whole.unsigned_abs()),
        };
        if self.divisor == 1 { sum } else { format!("({sum}) / {}", self.divisor) }
    }
}

impl From<Pairs> for Beatty {
    fn from(pairs: Pairs) -> Self {
        let of_heaps = |op| Expr::binary(op, Expr::Var(0), Expr::Var(1));
        let distance = Expr::unary(Unary::Abs, of_heaps(Binary::Sub));
        let n = Expr::Var(2);
        let differs = |a, b| Expr::binary(Binary::Unequal, a, b);
        let either = |a, b| Expr::binary(Binary::Or, a, b);
        let mut wins = differs(of_heaps(Binary::Min), pairs.low.expr(n.clone()));
        if pairs.first > 0 {
            wins = either(Expr::binary(Binary::Less, n, Expr::Int(pairs.first)), wins);
        }
        if pairs.step != 1 {
            let rest = Expr::binary(Binary::Mod, distance.clone(), Expr::Int(pairs.step));
            wins = either(differs(rest, Expr::Int(pairs.gap)), wins);
        }
        for &[low, high] in &pairs.extras {
            let low = differs(of_heaps(Binary::Min), Expr::Int(low));
            let high = differs(of_heaps(Binary::Max), Expr::Int(high));
            wins = Expr::binary(Binary::And, wins, either(low, high));
        }
        let named = vec![("index".to_owned(), divided(distance, pairs.step))];
        Self { pairs, formula: Formula { named, body: wins } }
    }
}

fn line([slope, offset]: [i64; 2], n: Expr) -> Expr {
    plus(times(slope, n), offset)
}

fn times(factor: i64, n: Expr) -> Expr {
    if factor == 1 { n } else { Expr::binary(Binary::Mul, Expr::Int(factor), n) }
}

fn divided(sum: Expr, divisor: i64) -> Expr {
    if divisor == 1 { sum } else { Expr::binary(Binary::Div, sum, Expr::Int(divisor)) }
}

fn plus_multiple(sum: Expr, factor: i64, n: Expr) -> Expr {
    match factor {
        0 => sum,
        1.. => Expr::binary(Binary::Add, times(factor, n), sum),
        _ => Expr::binary(Binary::Sub, sum, times(factor.saturating_neg(), n)),
    }
}

fn plus(sum: Expr, offset: i64) -> Expr {
    match offset {
        0 => sum,
        1.. => Expr::binary(Binary::Add, sum, Expr::Int(offset)),
        _ => Expr::binary(Binary::Sub, sum, Expr::Int(offset.saturating_neg())),
    }
}
