//! Expressions over integers, as claims about natural numbers.
//!
//! An expression becomes a [`Term`]: linear forms, each under a guard. A guard may bring variables
//! of its own, such as a quotient, which the arguments determine. Whoever uses a term hides them.

mod arithmetic;
mod brackets;
mod digits;
mod law;
mod numeral;
mod powers;
mod regions;
mod system;
mod truth;

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use grundy_automata::{Claim, Decider, Limits, Linear, Numeration, Relation, Var};
use grundy_core::Budget;
use num_bigint::BigInt;
use rustc_hash::FxHashMap;

pub(super) use self::powers::Scale;
pub(super) use self::system::{system_of_law, system_of_model};
use super::halt::{Halt, Result};
use crate::expr::{Binary, Expr, Unary};

/// The first variables are a position's arguments.
pub(super) const MOST_ARGUMENTS: usize = 8;
/// A nimber, and a smaller one.
pub(super) const VALUE: Var = MOST_ARGUMENTS;
pub(super) const LESSER: Var = VALUE + 1;
/// The arguments of a second position start here.
pub(super) const NEXT: Var = LESSER + 1;
pub(super) const FIRST_FRESH: Var = NEXT + MOST_ARGUMENTS;

/// A term with more pieces is made into one relation.
const MOST_PIECES: usize = 8;
const TRANSITIONS: usize = 1 << 22;
const STEPS: u64 = 1 << 28;
/// In the system of a recurrence, automata that are not small are far too large.
const RECURRENCE_TRANSITIONS: usize = 1 << 19;
const RECURRENCE_STEPS: u64 = 1 << 26;
/// For a way that seldom succeeds.
const THRIFTY_STEPS: u64 = 1 << 24;

/// A decider, with a supply of variables.
pub(super) struct Reader<'a> {
    pub(super) decider: Decider<'a>,
    pub(super) scale: Scale,
    /// A test that cannot be read leaves its moves in doubt, and is no obstacle.
    is_lenient: bool,
    next: Cell<Var>,
    known: RefCell<FxHashMap<String, Arc<Relation>>>,
}

/// Where its scope's path holds and it is defined, exactly one guard can be met, in one way.
pub(super) type Term = Vec<Piece>;

#[derive(Clone, Debug)]
pub(super) struct Piece {
    pub(super) guard: Claim,
    pub(super) value: Linear,
}

/// What an [`Expr::Var`] stands for.
#[derive(Clone)]
enum Slot {
    Value(Linear),
    /// The exponent of this power of the base.
    Exponent(Linear),
}

/// A place in the rules or in a law. What is read there is exact wherever `path` holds.
#[derive(Clone)]
pub(super) struct Scope<'a> {
    reader: &'a Reader<'a>,
    slots: Vec<Slot>,
    pub(super) path: Claim,
    /// The rules may come here only at some of the path's points.
    pub(super) is_doubtful: bool,
    /// Where something read in this scope, or in one made from it, has no value.
    gaps: Rc<RefCell<Vec<Claim>>>,
}

impl<'a> Reader<'a> {
    pub(super) fn new(numeration: &Numeration, budget: &'a Budget) -> Self {
        Self::resuming(numeration, FIRST_FRESH, budget)
    }

    /// For claims that another reader made, whose variables are all below `next`.
    pub(super) fn resuming(numeration: &Numeration, next: Var, budget: &'a Budget) -> Self {
        // A transition, with the set of states that led to it, takes about this many bytes.
        let affordable = usize::try_from(budget.memory() / 128).unwrap_or(usize::MAX);
        let (transitions, steps) = match numeration.is_recurrence() {
            true => (RECURRENCE_TRANSITIONS, RECURRENCE_STEPS),
            false => (TRANSITIONS, STEPS),
        };
        let transitions = transitions.min(affordable);
        let limits = Limits { transitions, steps: steps.into(), budget: Some(budget) };
        let decider = Decider::new(numeration.clone(), limits);
        let (scale, known) = Default::default();
        Self { decider, scale, is_lenient: false, next: next.into(), known }
    }

    pub(super) fn with(self, scale: Scale) -> Self {
        Self { scale, ..self }
    }

    pub(super) fn thrifty(self) -> Self {
        self.decider.limits().steps.set(THRIFTY_STEPS);
        self
    }

    pub(super) fn lenient(self) -> Self {
        Self { is_lenient: true, ..self.thrifty() }
    }

    pub(super) fn is_lenient(&self) -> bool {
        self.is_lenient
    }

    pub(super) fn scope(&'a self, values: impl IntoIterator<Item = Linear>) -> Scope<'a> {
        let slots = values.into_iter().map(Slot::Value).collect();
        Scope {
            reader: self,
            slots,
            path: Claim::Is(true),
            is_doubtful: false,
            gaps: Rc::default(),
        }
    }

    pub(super) fn fresh(&self) -> Var {
        self.next.replace(self.next.get() + 1)
    }

    /// The first variable that is not yet in use.
    pub(super) fn mark(&self) -> Var {
        self.next.get()
    }

    /// A variable for each value, and the claim that they are equal.
    pub(super) fn bind(&self, values: &[Linear]) -> (Vec<Var>, Claim) {
        let var = |value: &Linear| value.as_var().unwrap_or_else(|| self.fresh());
        let vars: Vec<Var> = values.iter().map(var).collect();
        let equations = vars.iter().zip(values).map(|(&var, v)| Claim::equal(&Linear::var(var), v));
        let claim = Claim::all(equations);
        (vars, claim)
    }

    /// The same claim, decided once however often it is used.
    pub(super) fn settled(&self, name: &str, claim: Claim) -> Result<Claim> {
        if claim.parts().iter().all(|part| matches!(part, Claim::Between(_))) {
            return Ok(claim);
        }
        let vars = claim.free_vars();
        let relation = self.decider.relation_over(name, &vars, &claim)?;
        Ok(match (relation.automaton.is_empty(), vars.is_empty()) {
            (false, false) => relation.of(&vars),
            (is_false, _) => Claim::Is(!is_false),
        })
    }

    fn remembered(
        &self,
        name: &str,
        make: impl FnOnce() -> Result<Arc<Relation>>,
    ) -> Result<Arc<Relation>> {
        if let Some(relation) = self.known.borrow().get(name) {
            return Ok(Arc::clone(relation));
        }
        let relation = make()?;
        self.known.borrow_mut().insert(name.into(), Arc::clone(&relation));
        Ok(relation)
    }

    fn base(&self) -> Option<i64> {
        self.decider.numeration().as_base().map(i64::from)
    }
}

impl Scope<'_> {
    pub(super) fn assuming(&self, claim: Claim) -> Self {
        Self { path: self.path.clone().and(claim), ..self.clone() }
    }

    pub(super) fn mark(&self) -> Var {
        self.reader.mark()
    }

    /// Where anything that has been read has no value, for some values of its variables.
    pub(super) fn gaps(&self) -> Claim {
        Claim::any(self.gaps.borrow().clone())
    }

    pub(super) fn term(&self, expr: &Expr) -> Result<Term> {
        let mark = self.reader.mark();
        let term = match expr {
            Expr::Int(value) => constant(*value),
            Expr::Var(index) => match &self.slots[*index] {
                Slot::Value(value) => plain(value.clone()),
                Slot::Exponent(_) => {
                    return Err(construct("a counter both as an exponent and not"));
                }
            },
            Expr::If(parts) => self.choice(parts, Self::term)?,
            Expr::Pick(list, index) => self.each(self.term(index)?, |s, at| s.entry(list, at))?,
            Expr::Unary(op, a) if *op != Unary::Not => self.unary(*op, a)?,
            Expr::Binary(op, a, b) if !expr.is_truth() => self.binary(*op, a, b)?,
            Expr::Unary(..) | Expr::Binary(..) => {
                let holds = self.reader.settled("test", self.truth(expr)?)?;
                [guarded(!holds.clone(), constant(0)), guarded(holds, constant(1))].concat()
            }
            Expr::Recur(_) => return Err(construct("a call of itself")),
            Expr::Fold(_) | Expr::Letter(_) | Expr::Item(_) | Expr::Place | Expr::State => {
                return Err(construct("a series"));
            }
        };
        self.compact(term, mark)
    }

    /// An `if`, whose sides are read by `read`.
    fn choice(
        &self,
        [test, then, otherwise]: &[Expr; 3],
        read: impl Fn(&Self, &Expr) -> Result<Term>,
    ) -> Result<Term> {
        let holds = self.reader.settled("test", self.truth(test)?)?;
        let then = self.under(holds.clone(), |scope| read(scope, then))?;
        Ok([then, self.under(!holds, |scope| read(scope, otherwise))?].concat())
    }

    /// What `read` gives where the guard holds.
    fn under(&self, guard: Claim, read: impl FnOnce(&Self) -> Result<Term>) -> Result<Term> {
        let inner = self.assuming(guard.clone());
        if inner.path == Claim::Is(false) {
            Ok(Vec::new())
        } else {
            Ok(guarded(guard, read(&inner)?))
        }
    }

    /// What `change` makes of each value of a term.
    fn each(&self, term: Term, change: impl Fn(&Self, &Linear) -> Result<Term>) -> Result<Term> {
        let mut changed = Vec::new();
        for Piece { guard, value } in term {
            changed.extend(self.under(guard, |scope| change(scope, &value))?);
        }
        Ok(changed)
    }

    /// Notes that what is being read has no value here.
    fn undefined(&self) -> Result<Term> {
        self.gaps.borrow_mut().push(self.path.clone());
        Ok(Vec::new())
    }

    /// What `natural` gives from 0 up, and below 0 what `negative` makes of `-1 - value`.
    fn by_sign(
        &self,
        value: &Linear,
        natural: impl FnOnce(&Self, &Linear) -> Result<Term>,
        negative: impl FnOnce(&Self, &Linear) -> Result<Term>,
    ) -> Result<Term> {
        let is_natural = Claim::at_most(&Linear::default(), value);
        let above = self.under(is_natural.clone(), |scope| natural(scope, value))?;
        Ok([above, self.under(!is_natural, |scope| negative(scope, &flipped(value)))?].concat())
    }

    /// With at most two pieces, if it has many. Its own variables are those from `mark` up.
    fn compact(&self, term: Term, mark: Var) -> Result<Term> {
        if term.len() <= MOST_PIECES {
            return Ok(term);
        }
        let size = self.reader.fresh();
        let side = |value: Linear| {
            let claim = some_value(&term, |own| Claim::equal(own, &value));
            let claim = claim.keeping(|var| var < mark || var == size);
            Ok(guarded(self.reader.settled("term", claim)?, plain(value)))
        };
        let sides: Result<Vec<Term>> =
            [Linear::var(size), flipped(&Linear::var(size))].into_iter().map(side).collect();
        Ok(sides?.concat())
    }
}

/// That the term's value passes `test`. The term's variables stay free.
pub(super) fn some_value(term: &Term, test: impl Fn(&Linear) -> Claim) -> Claim {
    Claim::any(term.iter().map(|piece| piece.guard.clone().and(test(&piece.value))))
}

pub(super) fn is(var: Var, value: impl Into<BigInt>) -> Claim {
    Claim::equal(&Linear::var(var), &Linear::constant(value))
}

fn plain(value: Linear) -> Term {
    vec![Piece { guard: Claim::Is(true), value }]
}

fn constant(value: impl Into<BigInt>) -> Term {
    plain(Linear::constant(value))
}

fn guarded(guard: Claim, term: Term) -> Term {
    let narrowed = |piece: Piece| Piece { guard: guard.clone().and(piece.guard), ..piece };
    term.into_iter().map(narrowed).filter(|piece| piece.guard != Claim::Is(false)).collect()
}

/// Python's `~value`.
fn flipped(value: &Linear) -> Linear {
    Linear::constant(-1).minus(value)
}

fn construct(phrase: impl Into<String>) -> Halt {
    Halt::Construct(phrase.into())
}

fn operator(op: Binary) -> Halt {
    construct(match op {
        Binary::Mul => "a product of two variables".into(),
        Binary::Div | Binary::Mod => "a division by a variable".into(),
        Binary::Pow => "a power that is not constant".into(),
        Binary::Shl | Binary::Shr => "a shift by a variable".into(),
        Binary::BitAnd | Binary::BitOr | Binary::Xor => {
            format!("`{}`, though other parts need digits that are not binary", op.name())
        }
        _ => format!("`{}` of a variable", op.name()),
    })
}
