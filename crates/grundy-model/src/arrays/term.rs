//! Terms over ints and arrays, with folds over a range of places. A truth is 1 or 0.
//!
//! The variable of a fold has no name, so terms that differ only in such names are equal. Parts are
//! shared, and each knows its hash, so a copy or a comparison takes little time.

use std::fmt;
use std::hash::{Hash, Hasher};
use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use grundy_core::fingerprint;
use rustc_hash::{FxHashMap, FxHashSet};

use crate::expr::{Binary, Gather, Unary};

/// Of a variable or an array. Those from 2^32 up are kept for [`Lambda::new`].
pub type Name = u64;

/// The operands are listed in each comment.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Op {
    /// The constant, plus each operand times its factor.
    Linear {
        factors: Vec<i64>,
        constant: i64,
    },
    Var(Name),
    /// The place of a fold around it, counted outwards from 0.
    Bound(u32),
    /// An index.
    Entry(Name),
    AtMostZero,
    IsZero,
    /// A truth.
    Not,
    /// Truths.
    All,
    /// A truth, the value where it holds, and the other.
    If,
    Xor,
    Unary(Unary),
    Binary(Binary),
    /// `low`, `high` and a body, of which it gathers the values from `low` to before `high`. Only
    /// inversions, or a gather that takes no notice of order or of zeros, are used so.
    Total(Gather),
    /// `low`, `high` and a body: how many of those values are left once equal neighbours are struck out.
    Unpaired,
    /// `end` and a body: its sum or xor from 0 to before `end`. Below 0, it is the inverse of the
    /// total from `end` to before 0.
    Prefix(Gather),
    /// `low`, `high`, a test and a key: the first place with the least key among those from `low` to
    /// before `high` that pass the test. If none does, it is `high`.
    Best,
    /// `low`, `high`, a place and a body: the body at that place, once Moore's strategy has lowered
    /// some of its values so that the modulus divides each column of bits.
    Balanced(u32),
    /// `end` and a body. From the state 0, each value of the body from 0 to before `end` gives the next
    /// state by this step, in which the variable 0 is the state and 1 the value. It is the last state.
    Carry(Term),
}

#[derive(Clone)]
pub struct Term(Arc<Node>);

struct Node {
    op: Op,
    operands: Vec<Term>,
    hash: u64,
    /// How many folds around it are needed to bind its places.
    loose: u32,
    /// A bit for each name in it, modulo 64.
    names: u64,
    size: u32,
    is_truth: bool,
}

/// A term of one place.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Lambda(pub(super) Term);

impl Op {
    /// Whether this operand sees the place of the fold.
    pub fn binds(&self, operand: usize) -> bool {
        match self {
            Op::Prefix(_) | Op::Carry(_) => operand >= 1,
            Op::Total(_) | Op::Unpaired | Op::Best => operand >= 2,
            Op::Balanced(_) => operand >= 3,
            _ => false,
        }
    }

    pub fn is_fold(&self) -> bool {
        self.binds(usize::MAX)
    }
}

fn bit(name: Name) -> u64 {
    1 << (name % 64)
}

impl Term {
    /// Just as it is given. [`Term::new`] puts it in normal form.
    pub(super) fn raw(op: Op, operands: Vec<Term>) -> Self {
        let hash = fingerprint((&op, &operands));
        let (mut loose, mut names, mut size) = match op {
            Op::Bound(depth) => (depth + 1, 0, 1_u32),
            Op::Var(name) | Op::Entry(name) => (0, bit(name), 1),
            _ => (0, 0, 1),
        };
        for (index, Term(operand)) in operands.iter().enumerate() {
            loose = loose.max(operand.loose.saturating_sub(op.binds(index).into()));
            names |= operand.names;
            size = size.saturating_add(operand.size);
        }
        let is_truth = match op {
            Op::AtMostZero | Op::IsZero | Op::Not | Op::All => true,
            Op::Linear { constant: 0 | 1, .. } => operands.is_empty(),
            Op::If => operands.iter().all(Term::is_truth),
            Op::Binary(Binary::Mod) => operands[1].is(2),
            _ => false,
        };
        Term(Arc::new(Node { op, operands, hash, loose, names, size, is_truth }))
    }

    pub fn var(name: Name) -> Self {
        Self::raw(Op::Var(name), Vec::new())
    }

    /// A variable that no other term has.
    pub fn fresh() -> (Name, Self) {
        static NEXT: AtomicU64 = AtomicU64::new(1 << 32);
        let name = NEXT.fetch_add(1, Ordering::Relaxed);
        (name, Self::var(name))
    }

    pub fn entry(array: Name, index: &Term) -> Self {
        Self::raw(Op::Entry(array), vec![index.clone()])
    }

    pub fn op(&self) -> &Op {
        &self.0.op
    }

    /// Those that [`Op::binds`] are better read with [`Term::body`].
    pub fn operands(&self) -> &[Term] {
        &self.0.operands
    }

    pub fn body(&self, operand: usize) -> Lambda {
        Lambda(self.operands()[operand].clone())
    }

    /// Whether its form shows that it is 0 or 1.
    pub fn is_truth(&self) -> bool {
        self.0.is_truth
    }

    /// Whether it uses no place of a fold around it.
    pub fn is_closed(&self) -> bool {
        self.0.loose == 0
    }

    /// Whether it uses no place but that of the nearest fold.
    pub(super) fn is_closed_body(&self) -> bool {
        self.0.loose <= 1
    }

    /// As [`Term::mentions`], but at once, and now and then true when that is not.
    pub(super) fn may_mention(&self, name: Name) -> bool {
        self.0.names & bit(name) != 0
    }

    /// How many nodes it would have as a tree.
    pub fn size(&self) -> u32 {
        self.0.size
    }

    pub(super) fn rank(&self) -> u64 {
        self.0.hash
    }

    /// Whether it has the variable, or the array, of this name.
    pub fn mentions(&self, name: Name) -> bool {
        let mut seen = FxHashSet::default();
        let mut left = vec![self];
        while let Some(term) = left.pop() {
            if matches!(term.op(), Op::Var(own) | Op::Entry(own) if *own == name) {
                return true;
            } else if term.may_mention(name) && seen.insert(term) {
                left.extend(term.operands());
            }
        }
        false
    }

    /// Each of its parts once, itself first, with those in the bodies of folds.
    pub fn parts(&self) -> Vec<&Term> {
        let (mut parts, mut seen, mut done) = (vec![self], FxHashSet::default(), 0);
        while let Some(&part) = parts.get(done) {
            parts.extend(part.operands().iter().filter(|&operand| seen.insert(operand)));
            done += 1;
        }
        parts
    }

    /// With what `change` gives in place of each outermost part for which it gives something. It is
    /// told how many folds lie around the part.
    fn rewritten(&self, change: &dyn Fn(&Term, u32) -> Option<Term>) -> Self {
        type Done<'a> = FxHashMap<(&'a Term, u32), Term>;
        fn walk<'a>(
            term: &'a Term,
            depth: u32,
            change: &dyn Fn(&Term, u32) -> Option<Term>,
            done: &mut Done<'a>,
        ) -> Term {
            if let Some(new) = change(term, depth).or_else(|| done.get(&(term, depth)).cloned()) {
                return new;
            }
            let inner = |(index, operand)| {
                walk(operand, depth + u32::from(term.op().binds(index)), change, done)
            };
            let operands: Vec<_> = term.operands().iter().enumerate().map(inner).collect();
            let is_same = operands == term.operands();
            let new = if is_same { term.clone() } else { Term::new(term.op().clone(), operands) };
            done.insert((term, depth), new.clone());
            new
        }
        walk(self, 0, change, &mut Done::default())
    }

    /// With `new` in place of each `old`. Both must be closed.
    #[must_use]
    pub fn replace(&self, old: &Term, new: &Term) -> Self {
        self.rewritten(&|part, _| match () {
            () if part == old => Some(new.clone()),
            () => (old.0.names & !part.0.names != 0).then(|| part.clone()),
        })
    }

    /// With these values for the variables and the arrays that have one, all at once.
    #[must_use]
    pub fn substitute(&self, vars: &[(Name, Term)], arrays: &[(Name, Lambda)]) -> Self {
        let names = vars.iter().map(|(name, _)| name).chain(arrays.iter().map(|(name, _)| name));
        let names = names.fold(0, |all, &name| all | bit(name));
        if self.0.names & names == 0 {
            return self.clone();
        }
        match self.op() {
            Op::Var(name) => vars.iter().find(|it| it.0 == *name).map_or(self, |it| &it.1).clone(),
            Op::Entry(name) if let Some((_, array)) = arrays.iter().find(|it| it.0 == *name) => {
                array.at(&self.operands()[0].substitute(vars, arrays))
            }
            _ => self.map(|operand, _| operand.substitute(vars, arrays)),
        }
    }

    /// The same operation on what `change` makes of each operand. A body is given at a fresh variable,
    /// which comes with it. The term must be closed.
    #[must_use]
    pub fn map(&self, mut change: impl FnMut(&Term, Option<&Term>) -> Term) -> Self {
        let changed = |(index, operand)| match self.op().binds(index) {
            true => Lambda::new(|place| change(&self.body(index).at(place), Some(place))).0,
            false => change(operand, None),
        };
        let operands: Vec<_> = self.operands().iter().enumerate().map(changed).collect();
        if operands == self.operands() {
            self.clone()
        } else {
            Term::new(self.op().clone(), operands)
        }
    }
}

impl Lambda {
    pub fn new(body: impl FnOnce(&Term) -> Term) -> Self {
        let (name, place) = Term::fresh();
        Self::bind(name, &body(&place))
    }

    /// The closed term, as a function of this variable.
    pub fn bind(name: Name, body: &Term) -> Self {
        Lambda(body.rewritten(&|part, depth| match part.op() {
            Op::Var(own) if *own == name => Some(Term::raw(Op::Bound(depth), Vec::new())),
            _ => (!part.may_mention(name)).then(|| part.clone()),
        }))
    }

    /// The same at every place.
    pub fn constant(value: impl Into<Term>) -> Self {
        Lambda(value.into())
    }

    /// Its value, if it does not use the place.
    pub fn as_constant(&self) -> Option<&Term> {
        self.0.is_closed().then_some(&self.0)
    }

    /// The place must be closed.
    pub fn at(&self, place: &Term) -> Term {
        self.0.rewritten(&|part, depth| match part.op() {
            Op::Bound(own) if *own == depth => Some(place.clone()),
            _ => (part.0.loose <= depth).then(|| part.clone()),
        })
    }

    pub fn is_truth(&self) -> bool {
        self.0.is_truth()
    }

    pub fn mentions(&self, name: Name) -> bool {
        self.0.mentions(name)
    }
}

impl PartialEq for Term {
    fn eq(&self, Term(other): &Self) -> bool {
        let own = &self.0;
        Arc::ptr_eq(own, other)
            || own.hash == other.hash && own.op == other.op && own.operands == other.operands
    }
}

impl Eq for Term {}

impl Hash for Term {
    fn hash<H: Hasher>(&self, state: &mut H) {
        state.write_u64(self.0.hash);
    }
}

impl fmt::Debug for Term {
    fn fmt(&self, out: &mut fmt::Formatter) -> fmt::Result {
        match (self.op(), self.operands()) {
            (Op::Linear { constant, .. }, []) => write!(out, "{constant}"),
            (Op::Linear { factors, constant }, operands) => {
                write!(out, "({constant}")?;
                for (factor, operand) in factors.iter().zip(operands) {
                    write!(out, " {factor:+}*{operand:?}")?;
                }
                write!(out, ")")
            }
            (Op::Var(name), _) => write!(out, "x{name}"),
            (Op::Bound(depth), _) => write!(out, "#{depth}"),
            (Op::Entry(name), index) => write!(out, "a{name}{index:?}"),
            (op, operands) => write!(out, "{op:?}{operands:?}"),
        }
    }
}
