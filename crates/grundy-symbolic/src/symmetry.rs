//! Proving that some arguments may be put in any order, as equal heaps may.
//!
//! A swap of two arguments is a symmetry if it maps the model's families of moves onto themselves.
//! That is decided on normal forms, which only use identities that hold for all integers. Swaps
//! that link some arguments generate all their orders.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::Arc;

use grundy_core::{Budget, Position, Work};
use grundy_model::expr::{Binary, Expr, Unary};
use grundy_model::model::Family;
use grundy_rules::Module;
use num_bigint::BigInt;
use num_traits::{Signed, Zero};

use crate::model::sure_model_of;

const MAX_ARGUMENTS: usize = 32;
const NODE_WORK: u64 = 200;

/// The groups of arguments whose order changes no value, in positions that are as many ints as
/// `sample`. It finds none in rules that may raise, or once the budget has run out.
pub fn interchangeable(
    module: &Arc<Module>,
    sample: &Position,
    budget: &Budget,
) -> Vec<Vec<usize>> {
    let Position::Tuple(items) = sample else { return Vec::new() };
    let arity = items.len();
    if !(2..=MAX_ARGUMENTS).contains(&arity) || items.iter().any(|item| item.as_int().is_none()) {
        return Vec::new();
    }
    let length = (module.moves_signature().parameters.len() == 1).then_some(arity);
    // Where there may be a fault, the model says nothing of the moves.
    let model = sure_model_of(module, length, budget).ok();
    let Some(model) =
        model.filter(|model| model.faults.is_empty() && model.arguments.len() == arity)
    else {
        return Vec::new();
    };
    let mut normaliser = Normaliser { heads: Vec::new(), swap: [0, 0], nodes: 0 };
    let mut moves = |swap| {
        normaliser.swap = swap;
        let all: BTreeSet<_> = model.moves.iter().map(|family| normaliser.family(family)).collect();
        budget.spend(Work(NODE_WORK * std::mem::take(&mut normaliser.nodes))).ok().map(|()| all)
    };
    let (own, mut groups) = (moves([0, 0]), Vec::<Vec<usize>>::new());
    for argument in 0..arity {
        if budget.check().is_err() {
            return Vec::new();
        }
        match groups.iter_mut().find(|group| own.is_some() && moves([group[0], argument]) == own) {
            Some(group) => group.push(argument),
            None => groups.push(vec![argument]),
        }
    }
    groups.retain(|group| group.len() > 1);
    groups
}

/// A sum of multiples of atoms, none of them by zero.
type Form = BTreeMap<Atom, BigInt>;

#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Atom {
    One,
    Var(usize),
    /// A place in [`Normaliser::heads`], and the operands.
    Apply(usize, Vec<Form>),
}

/// A family's counters, its conditions, and the copies and arguments of each part.
type Moves = (Vec<usize>, BTreeSet<Form>, Vec<(Form, Vec<Form>)>);

struct Normaliser {
    /// The operators met, as expressions whose operands are all zero.
    heads: Vec<Expr>,
    swap: [usize; 2],
    nodes: u64,
}

impl Normaliser {
    fn swapped(&self, var: usize) -> usize {
        self.swap.iter().position(|&own| own == var).map_or(var, |side| self.swap[1 - side])
    }

    /// The moves from the swapped position, swapped back.
    fn family(&mut self, family: &Family) -> Moves {
        let conditions = family.region.conditions();
        let tests = conditions.iter().flat_map(|test| chain(Binary::And, test));
        let tests = tests.map(|test| self.form(test)).collect();
        let mut parts = Vec::new();
        for part in &family.parts {
            let places = 0..part.arguments.len();
            let arguments = places.map(|place| self.form(&part.arguments[self.swapped(place)]));
            let arguments = arguments.collect();
            parts.push((self.form(&part.copies), arguments));
        }
        parts.sort();
        (family.region.counters().map(|counter| counter.var).collect(), tests, parts)
    }

    fn form(&mut self, expr: &Expr) -> Form {
        use Binary::{
            Add, And, AtMost, BitAnd, BitOr, Equal, Gcd, Less, Max, Min, Mul, Or, Sub, Unequal, Xor,
        };
        self.nodes += 1;
        let (head, operands) = match expr {
            Expr::Int(value) => return plus(Form::new(), (*value).into(), one(Atom::One)),
            Expr::Var(var) => return one(Atom::Var(self.swapped(*var))),
            Expr::Unary(Unary::Neg, a) => return plus(Form::new(), (-1).into(), self.form(a)),
            Expr::Binary(Add, a, b) => return plus(self.form(a), 1.into(), self.form(b)),
            Expr::Binary(Sub, a, b) => return plus(self.form(a), (-1).into(), self.form(b)),
            Expr::Binary(Mul, a, b) if let Expr::Int(factor) = **a => {
                return plus(Form::new(), factor.into(), self.form(b));
            }
            // As `0 <= gap`.
            Expr::Binary(op @ (Less | AtMost), a, b) => {
                let gap = plus(self.form(b), (-1).into(), self.form(a));
                let gap = plus(gap, (-i64::from(*op == Less)).into(), one(Atom::One));
                (Expr::binary(AtMost, Expr::Int(0), Expr::Int(0)), vec![gap])
            }
            Expr::Binary(Equal | Unequal, a, b) => {
                (head(expr), vec![unsigned(plus(self.form(a), (-1).into(), self.form(b)))])
            }
            Expr::Unary(Unary::Abs, a) => (head(expr), vec![unsigned(self.form(a))]),
            // These commute and associate.
            Expr::Binary(op @ (Mul | Min | Max | Xor | BitAnd | BitOr | Gcd | And | Or), ..) => {
                let mut operands: Vec<_> =
                    chain(*op, expr).into_iter().map(|e| self.form(e)).collect();
                operands.sort();
                (head(expr), operands)
            }
            _ => (
                head(expr),
                expr.operands().into_iter().map(|operand| self.form(operand)).collect(),
            ),
        };
        let place = self.heads.iter().position(|known| *known == head).unwrap_or_else(|| {
            self.heads.push(head);
            self.heads.len() - 1
        });
        one(Atom::Apply(place, operands))
    }
}

fn head(expr: &Expr) -> Expr {
    expr.map_operands(|_| Expr::Int(0))
}

/// The operands of nested uses of one operator.
fn chain(op: Binary, expr: &Expr) -> Vec<&Expr> {
    match expr {
        Expr::Binary(own, a, b) if *own == op => [chain(op, a), chain(op, b)].concat(),
        _ => vec![expr],
    }
}

fn one(atom: Atom) -> Form {
    Form::from([(atom, 1.into())])
}

fn plus(mut sum: Form, factor: BigInt, other: Form) -> Form {
    for (atom, times) in other {
        *sum.entry(atom).or_default() += &factor * times;
    }
    sum.retain(|_, times| !times.is_zero());
    sum
}

/// The form or its negation, whichever begins with a positive multiple.
fn unsigned(form: Form) -> Form {
    let sign = form.values().next().map(Signed::signum).unwrap_or_default();
    plus(Form::new(), sign, form)
}

#[cfg(test)]
mod tests {
    use std::ops::ControlFlow;

    use grundy_core::Rules;
    use grundy_rules::Interpreted;
    use itertools::Itertools;

    use super::*;

    fn load(text: &str) -> Arc<Module> {
        Arc::new(Module::load("test.py", text, &[], &Budget::unlimited(), None).expect(text))
    }

    fn groups(module: &Arc<Module>, arity: usize) -> Vec<Vec<usize>> {
        interchangeable(module, &Position::tuple(vec![5.into(); arity]), &Budget::unlimited())
    }

    const PILES: &str = "def moves(a, b, c, last):
    for k in range(1, 2 * last + 1):
        if k <= a and (a + b + c) % 7 != 3: yield a - k, b, c, k
        if (c + b + a) % 7 != 3 and b >= k: yield a, b - k, c, k
        if k < c + 1 and 3 != (b + a + c) % 7: yield a, b, c - k, k
    if min(a, b, c) > 1 and a ^ b ^ c != 2: yield a - 1, b - 1, c - 1, 1
";

    #[test]
    fn equal_heaps_are_found_however_they_are_written() {
        assert_eq!(groups(&load(PILES), 4), [[0, 1, 2]]);
        let tuple = "def moves(heaps):
    for i, heap in enumerate(heaps):
        for k in range(heap // 2, heap): yield heaps[:i] + (k,) + heaps[i + 1:]";
        assert_eq!(groups(&load(tuple), 10), [Vec::from_iter(0..10)]);
        let pairs = "def moves(a, x, b, y):
    if abs(a - b) < x * y:
        for k in range(a): yield k, x, b, y
        for k in range(b): yield a, x, k, y
    if x > 0: yield [(a, x - 1, b, y), (0, 0, 0, 0)]
    if y > 0: yield [(0, 0, 0, 0), (a, x, b, y - 1)]";
        assert_eq!(groups(&load(pairs), 4), [[0, 2], [1, 3]]);
    }

    #[test]
    fn a_difference_at_one_huge_position_is_seen() {
        let rare = format!("{PILES}    if a == 10**15 and b == c: yield 0, 0, 0, 0\n");
        assert_eq!(groups(&load(&rare), 4), [[1, 2]]);
        let raises = format!("{PILES}    assert a != 10**15\n");
        assert!(groups(&load(&raises), 4).is_empty());
    }

    #[test]
    fn what_is_claimed_of_mutated_rules_is_true() {
        let (mut rng, mut broken) = (grundy_core::Rng::with_seed(1), 0);
        let body = PILES.find("for").unwrap();
        for _ in 0..150 {
            let kinds = [
                [" a", " b", " c"],
                [" 1", " 2", " 3"],
                [" + ", " - ", " * "],
                [" <= ", " < ", " >= "],
            ];
            let kind = rng.choice(kinds).unwrap();
            let (from, to) = (rng.choice(kind).unwrap(), rng.choice(kind).unwrap());
            let places = PILES.match_indices(from).map(|(at, _)| at);
            let places = places.filter(|&at| at > body && !PILES[at..].starts_with(" and"));
            let Some(at) = rng.choice(places.collect_vec()) else { continue };
            let text = [&PILES[..at], to, &PILES[at + from.len()..]].concat();
            let module = load(&text);
            let found = groups(&module, 4);
            broken += usize::from(found != [[0, 1, 2]]);
            let mut rules = Interpreted::new(module, true, Budget::unlimited());
            for (group, _) in found.iter().cartesian_product(0..200) {
                let ints = [(); 4].map(|()| Position::Int(rng.i64(-1..7)));
                let (i, j) = (*rng.choice(group).unwrap(), *rng.choice(group).unwrap());
                let [own, mirrored] = [(i, i), (i, j)].map(|(i, j)| {
                    let swap = |items: &[Position]| {
                        let mut items = items.to_vec();
                        items.swap(i, j);
                        Position::tuple(items)
                    };
                    let mut all = BTreeSet::new();
                    let mut visit = |sum: &[Position]| {
                        let [Position::Tuple(option)] = sum else { panic!("{text}") };
                        all.insert(swap(option));
                        ControlFlow::Continue(())
                    };
                    rules.options(&swap(&ints), &mut visit).unwrap();
                    all
                });
                assert_eq!(own, mirrored, "{text}");
            }
        }
        assert!(broken > 50, "{broken}");
    }
}
