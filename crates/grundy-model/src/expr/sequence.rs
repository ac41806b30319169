//! Terms over sequences, and the ways to make one number of them.
//!
//! Whatever an argument's type, a term sees it through views that are each a list of ints: a grid as
//! its cells, their rows and their columns, and a tree as each vertex's parent. A fold never sees the
//! members of a fold around it, so each is worked out once, and a law takes n log n time.

use super::{Binary, Expr, Gather, Step};

/// One number from sequences.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Fold {
    Reduce(Gather, Seq),
    /// From the state 0, each member in turn gives the next state, by a term of [`Expr::State`] and
    /// item 0. It is worth the last state.
    Carry(Seq, Expr),
    /// A vertex's state gathers a term for each child: of the child's state, its label as item 0, and
    /// the vertex's own label as item 1. It is worth the root's state.
    FromLeaves {
        parents: Seq,
        labels: Option<Seq>,
        gather: Gather,
        term: Expr,
    },
}

/// A list of ints.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub enum Seq {
    /// By its index among the arguments that are not ints.
    Argument(usize, View),
    /// Those of the number's primes.
    Exponents(Box<Expr>),
    Step(Step, Box<Seq>),
    Each(Box<Each>),
    /// For each key, ascending, one number from the values beside it. The keys come first.
    Groups(Gather, Box<[Seq; 2]>),
    /// The parents in a tree with these ends of edges, from this root. Its least vertex becomes 0.
    Rooted(Box<Seq>, Box<Expr>),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum View {
    /// Every int or letter, row after row.
    Entries,
    /// For each of those, its row, and its place in that.
    Rows,
    Columns,
    /// Of each row: its length, and its entry at this place.
    Lengths,
    Field(u8),
    /// With each tuple as a vertex, in preorder, the one that holds it.
    Parents,
}

/// A comprehension over lists side by side, whose members are [`Expr::Item`].
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub struct Each {
    pub over: Vec<Seq>,
    pub term: Expr,
    pub test: Option<Expr>,
}

impl Each {
    pub const MOST_LISTS: usize = 3;

    pub fn exprs(&self) -> impl Iterator<Item = &Expr> {
        [&self.term].into_iter().chain(&self.test)
    }

    pub fn has_place(&self) -> bool {
        self.exprs().any(|expr| expr.mentions(&Expr::Place))
    }
}

impl Seq {
    pub fn entries(argument: usize) -> Self {
        Self::Argument(argument, View::Entries)
    }

    #[must_use]
    pub fn then(self, step: Step) -> Self {
        Self::Step(step, self.into())
    }

    /// A term of each member.
    #[must_use]
    pub fn each(self, term: Expr) -> Self {
        match term {
            Expr::Item(0) => self,
            term => Self::Each(Each { over: vec![self], term, test: None }.into()),
        }
    }

    /// Of a tree's parents: for each vertex, whether it has children. Where `()` stands for no node, only
    /// those are nodes.
    #[must_use]
    pub fn nodes(self) -> Self {
        self.then(Step::Children).each(Expr::binary(Binary::Less, Expr::Int(0), Expr::Item(0)))
    }

    pub fn reduce(self, gather: Gather) -> Expr {
        Fold::Reduce(gather, self).into()
    }

    /// Its member at this place, from 0, or else 0. The place may use no member.
    pub fn at(self, place: Expr) -> Expr {
        let test = Some(Expr::binary(Binary::Equal, Expr::Place, place));
        Self::Each(Each { over: vec![self], term: Expr::Item(0), test }.into())
            .reduce(Gather::First)
    }

    /// The lists that it is made from, and its own expressions.
    fn parts(&self) -> (&[Seq], Vec<&Expr>) {
        use std::slice::from_ref;
        match self {
            Self::Argument(..) => (&[], Vec::new()),
            Self::Exponents(number) => (&[], vec![number]),
            Self::Step(_, of) => (from_ref(of), Vec::new()),
            Self::Each(each) => (&each.over, each.exprs().collect()),
            Self::Groups(_, both) => (&both[..], Vec::new()),
            Self::Rooted(ends, root) => (from_ref(ends), vec![root]),
        }
    }

    fn map(&self, change: &mut dyn FnMut(&Expr) -> Expr) -> Self {
        match self {
            Self::Argument(..) => self.clone(),
            Self::Exponents(number) => Self::Exponents(change(number).into()),
            Self::Step(step, of) => of.map(change).then(*step),
            Self::Each(each) => {
                let over = each.over.iter().map(|list| list.map(change)).collect();
                let (term, test) = (change(&each.term), each.test.as_ref().map(change));
                Self::Each(Each { over, term, test }.into())
            }
            Self::Groups(gather, both) => {
                Self::Groups(*gather, both.each_ref().map(|list| list.map(change)).into())
            }
            Self::Rooted(ends, root) => Self::Rooted(ends.map(change).into(), change(root).into()),
        }
    }
}

impl Fold {
    /// Every list in it, but for those of the folds in its expressions.
    pub fn lists(&self) -> Vec<&Seq> {
        let mut lists = match self {
            Self::Reduce(_, of) | Self::Carry(of, _) => vec![of],
            Self::FromLeaves { parents, labels, .. } => {
                [parents].into_iter().chain(labels).collect()
            }
        };
        let mut done = 0;
        while let Some(&list) = lists.get(done) {
            lists.extend(list.parts().0);
            done += 1;
        }
        lists
    }

    pub(super) fn exprs(&self) -> Vec<&Expr> {
        let own = match self {
            Self::Reduce(..) => None,
            Self::Carry(_, term) | Self::FromLeaves { term, .. } => Some(term),
        };
        self.lists().into_iter().flat_map(|list| list.parts().1).chain(own).collect()
    }

    pub(super) fn map(&self, change: &mut dyn FnMut(&Expr) -> Expr) -> Self {
        match self {
            Self::Reduce(gather, of) => Self::Reduce(*gather, of.map(change)),
            Self::Carry(of, step) => Self::Carry(of.map(change), change(step)),
            Self::FromLeaves { parents, labels, gather, term } => Self::FromLeaves {
                parents: parents.map(change),
                labels: labels.as_ref().map(|labels| labels.map(change)),
                gather: *gather,
                term: change(term),
            },
        }
    }
}

impl From<Fold> for Expr {
    fn from(fold: Fold) -> Self {
        Self::Fold(fold.into())
    }
}

impl Expr {
    /// Whether `part` is in it, outside its folds.
    pub fn mentions(&self, part: &Expr) -> bool {
        self == part
            || !matches!(self, Self::Fold(_))
                && self.operands().into_iter().any(|operand| operand.mentions(part))
    }

    /// With `items[i]` in place of each `Item(i)` outside its folds.
    #[must_use]
    pub fn with_items(&self, items: &[Expr]) -> Expr {
        match self {
            Self::Item(index) => items[usize::from(*index)].clone(),
            Self::Fold(_) => self.clone(),
            _ => self.map_operands(|operand| operand.with_items(items)),
        }
    }
}
