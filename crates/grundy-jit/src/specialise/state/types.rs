//! Types: what all the values that may reach one place have in common.

use std::rc::Rc;

use super::hints::{Elements, Hints};
use crate::ir::Interval;
use crate::runtime::Kind;
use crate::runtime::word::LETTERS;

#[derive(Clone, Debug, PartialEq)]
pub(crate) enum Ty {
    /// No value has been seen to get here.
    Never,
    None,
    Bool,
    Int(Interval),
    /// An int of any size.
    Wide,
    Float,
    Letter(Interval),
    /// A string that may be stored as a lone letter.
    Text,
    /// A tuple or frozen list of known length.
    Fixed(Kind, Rc<[Ty]>),
    Seq(Kind, Rc<Ty>),
    /// A container in the arena. What it holds is only ever a guess, as it may be changed unseen.
    Heap(Kind, Elements),
    /// A guess, to be checked when the word is read.
    Likely(Rc<Ty>),
    Any,
}

/// Types nested deeper than this are not tracked, so that trees settle.
const MAX_DEPTH: usize = 3;

impl Ty {
    pub(crate) const LETTER: Ty = Ty::Letter(LETTERS);

    pub(crate) fn seq(kind: Kind, item: Ty) -> Ty {
        Ty::Seq(kind, Rc::new(item))
    }

    pub(crate) fn likely(&self) -> Ty {
        match self {
            Ty::Likely(_) | Ty::Any => self.clone(),
            _ => Ty::Likely(Rc::new(self.clone())),
        }
    }

    /// A value of this type points at nothing in the arena.
    pub(crate) fn is_immediate(&self) -> bool {
        match self {
            Ty::Int(range) => range.is_within(crate::runtime::word::SMALL),
            _ => matches!(self, Ty::Never | Ty::None | Ty::Bool | Ty::Letter(_)),
        }
    }

    pub(crate) fn shallow(&self) -> Ty {
        self.cut(MAX_DEPTH)
    }

    fn cut(&self, depth: usize) -> Ty {
        match self {
            Ty::Seq(Kind::Str, _) => self.clone(),
            Ty::Fixed(..) | Ty::Seq(..) if depth == 0 => Ty::Any,
            Ty::Fixed(kind, items) => {
                Ty::Fixed(*kind, items.iter().map(|item| item.cut(depth - 1)).collect())
            }
            Ty::Seq(kind, item) => Ty::seq(*kind, item.cut(depth - 1)),
            Ty::Likely(guess) => guess.cut(depth).likely(),
            _ => self.clone(),
        }
    }
}

type Bounds = fn(Interval, Interval) -> Interval;

impl Hints {
    pub(crate) fn join(&mut self, a: &Ty, b: &Ty) -> Ty {
        self.combine(a, b, Interval::hull)
    }

    pub(crate) fn join_all<'a>(&mut self, types: impl IntoIterator<Item = &'a Ty>) -> Ty {
        types.into_iter().fold(Ty::Never, |all, ty| self.join(&all, ty))
    }

    /// A join that can change only a few times over.
    pub(crate) fn widen(&mut self, old: &Ty, new: &Ty) -> Ty {
        self.combine(old, &new.shallow(), Interval::widen)
    }

    fn combine(&mut self, a: &Ty, b: &Ty, bounds: Bounds) -> Ty {
        use Ty::*;
        match (a, b) {
            (Never, other) | (other, Never) => other.clone(),
            _ if a == b => a.clone(),
            (Likely(x), Likely(y)) => self.combine(x, y, bounds).likely(),
            (Likely(x), y) => self.combine(x, y, bounds).likely(),
            (x, Likely(y)) => self.combine(x, y, bounds).likely(),
            (Int(x), Int(y)) => Int(bounds(*x, *y)),
            (Int(_) | Wide, Int(_) | Wide) => Wide,
            (Letter(x), Letter(y)) => Letter(bounds(*x, *y).meet(LETTERS).unwrap_or(LETTERS)),
            (Fixed(x, xs), Fixed(y, ys)) if x == y && xs.len() == ys.len() => Fixed(
                *x,
                xs.iter().zip(ys.iter()).map(|(x, y)| self.combine(x, y, bounds)).collect(),
            ),
            (Fixed(x, _) | Seq(x, _), Fixed(y, _) | Seq(y, _)) if x == y => {
                let (first, second) = (self.item_of(a), self.item_of(b));
                Ty::seq(*x, self.combine(&first, &second, bounds))
            }
            (Letter(_) | Text | Seq(Kind::Str, _), Letter(_) | Text | Seq(Kind::Str, _)) => Text,
            (Heap(x, first), Heap(y, second)) if x == y => {
                self.unite(*first, *second);
                a.clone()
            }
            _ => Any,
        }
    }

    pub(crate) fn item_of(&mut self, ty: &Ty) -> Ty {
        match ty {
            Ty::Fixed(_, items) => self.join_all(items.iter()),
            Ty::Seq(_, item) => Ty::clone(item),
            Ty::Text => Ty::LETTER,
            _ => Ty::Any,
        }
    }
}
