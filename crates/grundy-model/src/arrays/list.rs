//! A list of ints of any length, as a function of the place.

use super::{Lambda, Name, Term, Values};
use crate::expr::{Gather, Number};

/// The members at the places from 0 to before `span` that pass the test.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct List {
    /// It is never negative.
    pub span: Term,
    pub member: Lambda,
    /// A truth. If it is the constant 1, the list is dense.
    pub test: Lambda,
    pub order: Order,
}

/// How the members are arranged.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Order {
    ByPlace,
    Ascending,
    Descending,
}

impl List {
    pub fn dense(span: Term, member: impl FnOnce(&Term) -> Term) -> Self {
        Self { span, member: Lambda::new(member), test: Lambda::constant(1), order: Order::ByPlace }
    }

    /// The sequence that is this argument.
    pub fn argument(name: Name) -> Self {
        Self::dense(Term::var(name), |place| Term::entry(name, place))
    }

    pub fn is_dense(&self) -> bool {
        self.test == Lambda::constant(1)
    }

    /// Whether the member at each index is the one at that place.
    pub fn is_plain(&self) -> bool {
        self.is_dense() && self.order == Order::ByPlace
    }

    /// Of a term of each member.
    pub fn total(&self, gather: Gather, term: impl FnOnce(&Term) -> Term) -> Term {
        let body = Lambda::new(|at| self.test.at(at).choose(term(&self.member.at(at)), 0));
        Term::total(gather, 0, &self.span, body)
    }

    pub fn length(&self) -> Term {
        if self.is_dense() { self.span.clone() } else { self.total(Gather::Sum, |_| 1.into()) }
    }

    /// That some member passes the test.
    pub fn any(&self, test: impl FnOnce(&Term) -> Term) -> Term {
        Term::exists(0, &self.span, |at| self.test.at(at).and(test(&self.member.at(at))))
    }

    /// The place of the member with the least key, of its place and itself. If the list is empty, it
    /// is the span.
    pub fn best(&self, key: impl FnOnce(&Term, &Term) -> Term) -> Term {
        Term::best(0, &self.span, self.test.clone(), Lambda::new(|at| key(at, &self.member.at(at))))
    }

    /// The members of both lists by place, this one's first.
    #[must_use]
    pub fn joined(&self, other: &Self) -> Self {
        let either = |own: &Lambda, others: &Lambda| {
            Lambda::new(|at| at.less(&self.span).choose(own.at(at), others.at(&(at - &self.span))))
        };
        let (member, test) = (either(&self.member, &other.member), either(&self.test, &other.test));
        Self { span: &self.span + &other.span, member, test, order: Order::ByPlace }
    }

    #[must_use]
    pub fn reversed(&self) -> Self {
        let flip = |own: &Lambda| Lambda::new(|at| own.at(&(&self.span - 1 - at)));
        match self.order {
            Order::ByPlace => {
                Self { member: flip(&self.member), test: flip(&self.test), ..self.clone() }
            }
            Order::Ascending => Self { order: Order::Descending, ..self.clone() },
            Order::Descending => Self { order: Order::Ascending, ..self.clone() },
        }
    }

    /// With `change` applied to each of its terms.
    #[must_use]
    pub fn map_terms(&self, mut change: impl FnMut(&Term) -> Term) -> Self {
        let mut each = |own: &Lambda| Lambda::new(|at| change(&own.at(at)));
        let (member, test) = (each(&self.member), each(&self.test));
        Self { span: change(&self.span), member, test, order: self.order }
    }

    pub fn members<N: Number>(&self, values: &mut Values<N>) -> Option<Vec<N>> {
        let mut members = Vec::new();
        for place in 0..values.small(&self.span)? {
            if values.at(&self.test, place)?.is_true() {
                members.push(values.at(&self.member, place)?);
            }
        }
        match self.order {
            Order::ByPlace => {}
            Order::Ascending => members.sort_unstable(),
            Order::Descending => members.sort_unstable_by(|a, b| b.cmp(a)),
        }
        Some(members)
    }
}
