//! SSA values as terms, and tests as inequalities. A value that is no term is an opaque atom with
//! its own number.

use grundy_core::{Atom, Term};
use rustc_hash::{FxHashMap, FxHashSet};

use super::Study;
use super::paths::Way;
use crate::ir::{Binary, Condition, Function, Inst, Meaning, Unary, Value};

/// No argument, opaque value or count of rounds is larger.
pub(super) const MAX_ATOM: i64 = 1 << 32;
/// Nor any term, so that neither it nor the machine's arithmetic can wrap.
const MAX_TERM: f64 = (1u64 << 54) as f64;
const MAX_CASES: usize = 16;
/// A term is a tree, so one that shares its parts, as the output of a sort does, doubles in length
/// at each step. A longer one than this is opaque.
const MAX_LENGTH: usize = 48;

const MAX_MINIMA: usize = 4;

/// How many rounds of the loop have gone before.
pub(super) const ROUND: Atom = Atom::Opaque(usize::MAX);

/// Any one list of terms that are all at least zero.
pub(super) type Cases = Vec<Vec<Term>>;

#[derive(Clone)]
pub(super) struct Terms<'a> {
    function: &'a Function,
    known: FxHashMap<Value, Term>,
    /// The values that the loop defines.
    own: FxHashSet<Value>,
    /// Choices that are taken to be settled, each with what it comes to.
    chosen: FxHashMap<Value, Value>,
}

pub(super) fn opaque(value: Value) -> Term {
    Atom::Opaque(value.index()).into()
}

/// Whether the term has an opaque atom that passes the test.
pub(super) fn mentions(term: &Term, test: &dyn Fn(usize) -> bool) -> bool {
    term.replace_opaque(&mut |index| (!test(index)).then(|| Atom::Opaque(index).into())).is_none()
}

/// How many of its atoms, at any depth, pass the test.
pub(super) fn count(term: &Term, test: &dyn Fn(&Atom) -> bool) -> usize {
    let inside = |atom: &Atom| match atom {
        Atom::Min(terms) => terms.iter().map(|term| count(term, test)).sum(),
        Atom::Div(term, _) | Atom::Sqrt(term) | Atom::Stairs(term, _) => count(term, test),
        Atom::Arg(_) | Atom::Opaque(_) => 0,
    };
    term.atoms().iter().map(|(atom, _)| usize::from(test(atom)) + inside(atom)).sum()
}

pub(super) fn is_minimum(atom: &Atom) -> bool {
    matches!(atom, Atom::Min(_))
}

pub(super) fn size(term: &Term) -> f64 {
    let atom_size = |atom: &Atom| match atom {
        Atom::Min(terms) => terms.iter().map(size).fold(1.0, f64::max),
        Atom::Div(term, _) | Atom::Sqrt(term) => size(term),
        _ => MAX_ATOM as f64,
    };
    let sum = term.atoms().iter().map(|(atom, factor)| atom_size(atom) * (*factor as f64).abs());
    sum.sum::<f64>() + (term.constant_part() as f64).abs()
}

impl<'a> Terms<'a> {
    pub(super) fn new(study: &Study<'a>, within: Option<usize>) -> Self {
        let function = study.function;
        let known =
            study.probe.args.iter().enumerate().map(|(index, &arg)| (arg, Atom::Arg(index).into()));
        let blocks = function
            .all_blocks()
            .filter(|&block| within.is_some_and(|id| function.is_inside(block, id)));
        let own = blocks.flat_map(|block| {
            function.block(block).params.iter().chain(&function.block(block).body)
        });
        let (known, own) = (known.collect(), own.copied().collect());
        Terms { function, known, own, chosen: FxHashMap::default() }
    }

    /// Spells the loop's counters, which change by a constant, in terms of [`ROUND`].
    pub(super) fn with_counters(study: &Study<'a>, id: usize) -> Self {
        let (mut plain, mut terms) = (Terms::new(study, Some(id)), Terms::new(study, Some(id)));
        for (param, first, next) in study.function.carried(id) {
            let step =
                (plain.of(next) - opaque(param)).as_constant().filter(|step| step.abs() < 1 << 20);
            let counter = step.map(|step| terms.of(first) + Term::from(ROUND) * step);
            terms.known.extend(
                counter.filter(|counter| size(counter) < MAX_TERM).map(|counter| (param, counter)),
            );
        }
        terms
    }

    /// Keeps these values of the loop as atoms, whatever they are made of.
    pub(super) fn with_atoms(
        study: &Study<'a>,
        id: usize,
        is_atom: impl Fn(Value) -> bool,
    ) -> Self {
        let mut terms = Terms::new(study, Some(id));
        terms.known.extend(
            terms.own.iter().filter(|&&value| is_atom(value)).map(|&value| (value, opaque(value))),
        );
        terms
    }

    /// The same, where each of the loop's values that is first in a pair equals the second. Only
    /// counters may have been spelt so far.
    pub(super) fn choosing(&self, chosen: &[(Value, Value)]) -> Self {
        Terms { chosen: chosen.iter().copied().collect(), ..self.clone() }
    }

    pub(super) fn resolve(&self, value: Value) -> Value {
        self.chosen.get(&value).map_or(value, |&same| self.resolve(same))
    }

    /// Whether the term may differ from round to round.
    pub(super) fn varies(&self, term: &Term) -> bool {
        mentions(term, &|index| {
            Atom::Opaque(index) == ROUND || self.own.contains(&Value::at(index))
        })
    }

    pub(super) fn of(&mut self, value: Value) -> Term {
        let value = self.resolve(value);
        if let Some(term) = self.known.get(&value) {
            return term.clone();
        }
        let term = stacker::maybe_grow(64 << 10, 1 << 20, || self.spell(value));
        let term = term
            .filter(|term| size(term) < MAX_TERM && count(term, &|_| true) <= MAX_LENGTH)
            .unwrap_or_else(|| opaque(value));
        self.known.insert(value, term.clone());
        term
    }

    fn spell(&mut self, value: Value) -> Option<Term> {
        let inst = |value| self.function.inst(value);
        match (self.function.meanings.get(&value), inst(value)) {
            (_, &Inst::Const(constant)) => Some(constant.into()),
            (Some(&Meaning::Quotient(dividend, divisor)), _) => {
                Some(self.steady(dividend)?.floor_div(divisor))
            }
            (_, &Inst::Unary(Unary::FloatToInt, root))
                if let Inst::Unary(Unary::Sqrt, square) = *inst(root)
                    && let Inst::Unary(Unary::IntToFloat, int) = *inst(square) =>
            {
                let square = self.steady(int).filter(|square| size(square) < MAX_TERM / 4.0)?;
                Some(Atom::Sqrt(square.into()).into())
            }
            (_, &Inst::Binary(op, a, b)) => {
                let (x, y) = (self.of(a), self.of(b));
                let scaled = |term: Term, by: i64| {
                    (size(&term) * (by as f64).abs() < MAX_TERM).then(|| term * by)
                };
                // The least of two terms is spelt with every choice among their minima.
                let has_few_choices =
                    || count(&x, &is_minimum) + count(&y, &is_minimum) <= MAX_MINIMA;
                match (op, y.as_constant()) {
                    (Binary::Min | Binary::Max, _) if !has_few_choices() => None,
                    (Binary::Add, _) => Some(x + y),
                    (Binary::Sub, _) => Some(x - y),
                    (Binary::Min, _) => Some(x.least(y)),
                    (Binary::Max, _) => Some(x.greatest(y)),
                    (Binary::Mul, Some(by)) => scaled(x, by),
                    (Binary::Shl, Some(count @ 0..32)) => scaled(x, 1 << count),
                    (Binary::Sar, Some(count @ 0..32)) => {
                        Some(self.steady(a)?.floor_div(1 << count))
                    }
                    (Binary::Xor, Some(-1)) => Some(-x - 1),
                    (Binary::And, Some(mask @ 0..MAX_ATOM)) if (mask + 1).count_ones() == 1 => {
                        Some(x - scaled(self.steady(a)?.floor_div(mask + 1), mask + 1)?)
                    }
                    _ => None,
                }
            }
            _ => None,
        }
    }

    /// The term, if it is made of the arguments alone.
    fn steady(&mut self, value: Value) -> Option<Term> {
        Some(self.of(value)).filter(|term| !mentions(term, &|_| true))
    }

    /// A float that is an int, a quotient by a small int or a square root, rounded down and up.
    /// Below 2^52, the float's own rounding cannot take it to or past an int.
    fn rounded(&mut self, float: Value) -> Option<[Option<Term>; 2]> {
        let function = self.function;
        let small = |bits: i64| {
            let float = f64::from_bits(bits.cast_unsigned());
            (float.abs() <= MAX_ATOM as f64 && float.fract() == 0.0).then_some(float as i64)
        };
        let mut int = |float| match *function.inst(float) {
            Inst::Unary(Unary::IntToFloat, int) => {
                Some(self.of(int)).filter(|term| size(term) < MAX_TERM / 4.0)
            }
            Inst::Const(bits) => small(bits).map(Term::from),
            _ => None,
        };
        let is_steady = |term: &Term| !mentions(term, &|_| true);
        match *function.inst(float) {
            Inst::Binary(Binary::FloatDiv, dividend, divisor) => {
                let divisor = int(divisor)?.as_constant().filter(|&divisor| divisor > 0)?;
                let dividend = int(dividend).filter(is_steady)?;
                Some([0, divisor - 1].map(|up| Some((dividend.clone() + up).floor_div(divisor))))
            }
            // The specialiser has guarded against a negative square.
            Inst::Unary(Unary::Sqrt, square) => {
                Some([Some(Atom::Sqrt(int(square).filter(is_steady)?.into()).into()), None])
            }
            _ => int(float).map(|term| [Some(term.clone()), Some(term)]),
        }
    }

    /// The difference of two ints that compare as the floats do, if one of those is an int.
    fn float_gap(&mut self, is_strict: bool, a: Value, b: Value) -> Option<Term> {
        let (a, b) = (self.rounded(a)?, self.rounded(b)?);
        (a[0] == a[1] || b[0] == b[1]).then_some(())?;
        Some(b[usize::from(is_strict)].clone()? - a[usize::from(!is_strict)].clone()?)
    }

    pub(super) fn cases(&mut self, (test, truth): (Value, bool)) -> Cases {
        let test = self.resolve(test);
        let (condition, difference) = match *self.function.inst(test) {
            Inst::Compare(Condition::FloatLt, a, b)
                if let Some(gap) = self.float_gap(true, a, b) =>
            {
                (Condition::Lt, gap)
            }
            Inst::Compare(Condition::FloatLe, a, b)
                if let Some(gap) = self.float_gap(false, a, b) =>
            {
                (Condition::Le, gap)
            }
            Inst::Compare(
                condition @ (Condition::Lt | Condition::Le | Condition::Eq | Condition::Ne),
                a,
                b,
            ) => (condition, self.of(b) - self.of(a)),
            _ => (Condition::Ne, self.of(test)),
        };
        let is_bit =
            matches!(difference.atoms(), [(Atom::Opaque(index), _)] if *index == test.index());
        let cases = match (condition, truth) {
            (Condition::Ne, true) if is_bit => vec![vec![difference - 1]],
            (Condition::Lt, true) => vec![vec![difference - 1]],
            (Condition::Le, true) => vec![vec![difference]],
            (Condition::Lt, false) => vec![vec![-difference]],
            (Condition::Le, false) => vec![vec![-difference - 1]],
            (Condition::Eq, true) | (Condition::Ne, false) => {
                vec![vec![difference.clone(), -difference]]
            }
            _ => vec![vec![difference.clone() - 1], vec![-difference - 1]],
        };
        cases.into_iter().map(|case| case.iter().flat_map(Term::alternatives).collect()).collect()
    }

    /// The cases in which every test of a way is as it says, unless they are too many.
    pub(super) fn cases_of_all(&mut self, way: &Way) -> Option<Cases> {
        way.iter().try_fold(vec![Vec::new()], |all: Cases, &literal| {
            let more = self.cases(literal);
            let both: Cases = all
                .iter()
                .flat_map(|first| more.iter().map(move |second| [&first[..], second].concat()))
                .collect();
            (both.len() <= MAX_CASES).then_some(both)
        })
    }
}
