//! A law's value at a position whose arguments are terms and lists.

use grundy_model::arrays::{Lambda, List, Op, Order, Part, Term};
use grundy_model::expr::{Binary, Each, Expr, Fold, Gather, Seq, Step as Rearrangement, View};

use crate::{Halt, Step};

/// How far into a sorted list a law may look.
const DEEPEST_RANK: i64 = 3;
const LARGEST_TERM: u32 = 200_000;

/// `is_ascending` says of each argument whether it is known to be so.
pub(super) fn value(law: &Expr, position: &[Part], is_ascending: &[bool]) -> Step<Term> {
    let mut scope = Scope::default();
    for (part, &is_ascending) in position.iter().zip(is_ascending) {
        match part {
            Part::Int(term) => scope.ints.push(term.clone()),
            Part::List(list) => scope.lists.push((Members::of(list), is_ascending)),
        }
    }
    scope.int(law, &Turn::default())
}

#[derive(Default)]
struct Scope {
    ints: Vec<Term>,
    lists: Vec<(Members, bool)>,
}

/// What a term over lists sees.
#[derive(Default)]
struct Turn {
    items: Vec<Term>,
    place: Option<Term>,
    state: Option<Term>,
}

/// A list that is sorted or filtered is kept by its old places, since folds need no others.
#[derive(Clone)]
struct Members {
    /// Its own order is by place.
    list: List,
    /// The members stand in the order of this, and are equal where it is.
    key: Option<Lambda>,
    /// Whether the places with one key make one member.
    is_distinct: bool,
    /// The same members with no gaps between them, if `list` has some.
    packed: Option<List>,
}

fn unknown(what: &str) -> Halt {
    Halt::Unproved(format!("no lemma on sequences speaks of {what}"))
}

fn lambda(body: impl FnOnce(&Term) -> Step<Term>) -> Step<Lambda> {
    let (name, place) = Term::fresh();
    Ok(Lambda::bind(name, &body(&place)?))
}

impl Scope {
    fn int(&self, expr: &Expr, turn: &Turn) -> Step<Term> {
        let int = |expr| self.int(expr, turn);
        let term = match expr {
            Expr::Int(value) => Some((*value).into()),
            Expr::Letter(letter) => Some(i64::from(u32::from(*letter)).into()),
            Expr::Var(index) => self.ints.get(*index).cloned(),
            Expr::Item(index) => turn.items.get(usize::from(*index)).cloned(),
            Expr::Place => turn.place.clone(),
            Expr::State => turn.state.clone(),
            Expr::Unary(op, operand) => Some(int(operand)?.unary(*op)),
            Expr::Binary(op, left, right) if let Some(low) = low_bits(*op, left, right) => {
                Some(self.int(&low, turn)?)
            }
            Expr::Binary(op, left, right) => Some(int(left)?.binary(*op, int(right)?)),
            Expr::If(parts) => Some(int(&parts[0])?.choose(int(&parts[1])?, int(&parts[2])?)),
            Expr::Pick(table, index) => {
                let (index, entries) = (int(index)?, (0..).zip(table.iter()));
                let pick = |rest, (place, &entry): (i64, _)| index.equal(place).choose(entry, rest);
                (table.len() <= 64).then(|| entries.fold(Term::from(0), pick))
            }
            Expr::Recur(_) => None,
            Expr::Fold(fold) => Some(self.fold(fold)?),
        };
        term.filter(|term| term.size() <= LARGEST_TERM).ok_or_else(|| unknown("such a formula"))
    }

    fn fold(&self, fold: &Fold) -> Step<Term> {
        match fold {
            Fold::Reduce(Gather::First, Seq::Each(each)) if let Some(index) = index_of(each) => {
                self.list(&each.over[0])?.at(&self.int(index, &Turn::default())?)
            }
            Fold::Reduce(Gather::Len, Seq::Step(Rearrangement::Unpaired, of)) => {
                self.list(of)?.plain().map(|list| Term::unpaired(0, list.span, list.member))
            }
            Fold::Reduce(gather, list) => self.list(list)?.reduce(*gather),
            Fold::Carry(list, step) => {
                let turn =
                    Turn { items: vec![Term::var(1)], place: None, state: Some(Term::var(0)) };
                let (step, list) = (Scope::default().int(step, &turn)?, self.list(list)?.plain()?);
                Ok(Term::up_to(Op::Carry(step), list.span, list.member))
            }
            Fold::FromLeaves { .. } => Err(unknown("trees")),
        }
    }

    fn list(&self, list: &Seq) -> Step<Members> {
        let argument =
            |index: usize| self.lists.get(index).ok_or_else(|| unknown("such arguments"));
        match list {
            Seq::Argument(index, View::Entries) => Ok(argument(*index)?.0.clone()),
            Seq::Step(Rearrangement::Sorted, of)
                if let Seq::Argument(index, View::Entries) = **of
                    && argument(index)?.1 =>
            {
                self.list(of)
            }
            Seq::Step(step, of) => self.list(of)?.step(*step),
            Seq::Each(each) => self.each(each),
            _ => Err(unknown("rows, groups or primes")),
        }
    }

    fn each(&self, each: &Each) -> Step<Members> {
        let lists = each.over.iter().map(|list| self.list(list)).collect::<Step<Vec<_>>>()?;
        // The lists have the first one's places.
        let over = |lists: &[List], span: Term| {
            let turn = |at: &Term| Turn {
                items: lists.iter().map(|list| list.member.at(at)).collect(),
                place: Some(at.clone()),
                state: None,
            };
            let test = lambda(|at| {
                let own = each.test.as_ref().map(|test| self.int(test, &turn(at))).transpose()?;
                Ok(lists[0].test.at(at).and(own.unwrap_or(true.into())))
            })?;
            let member = lambda(|at| self.int(&each.term, &turn(at)))?;
            Step::Ok(List { span, member, test, order: Order::ByPlace })
        };
        if let ([only], false) = (&lists[..], each.has_place()) {
            let alone = |list: &List| over(std::slice::from_ref(list), list.span.clone());
            let packed = only.packed.as_ref().filter(|_| each.test.is_none()).map(alone);
            return Ok(Members {
                list: alone(&only.list)?,
                packed: packed.transpose()?,
                ..only.clone()
            });
        }
        let lists = lists.iter().map(Members::plain).collect::<Step<Vec<_>>>()?;
        let span = lists.iter().map(|list| list.span.clone()).reduce(|a, b| a.min(b));
        Ok(Members::of(&over(&lists, span.ok_or_else(|| unknown("no list"))?)?))
    }
}

/// The lowest bits of an xor or an `or` of members, as that of the lowest bits of each.
fn low_bits(op: Binary, total: &Expr, by: &Expr) -> Option<Expr> {
    let modulus = match (op, by) {
        (Binary::Mod, &Expr::Int(modulus)) => modulus,
        (Binary::BitAnd, Expr::Int(mask)) => mask.checked_add(1)?,
        _ => return None,
    };
    let Expr::Fold(fold) = total else { return None };
    let Fold::Reduce(gather @ (Gather::Xor | Gather::Or), list) = &**fold else { return None };
    let low = Expr::binary(Binary::Mod, Expr::Item(0), Expr::Int(modulus));
    (modulus > 0 && modulus.count_ones() == 1).then(|| list.clone().each(low).reduce(*gather))
}

/// The index, if it keeps only the member at one.
fn index_of(each: &Each) -> Option<&Expr> {
    let Some(Expr::Binary(Binary::Equal, place, index)) = &each.test else { return None };
    let is_fixed = !index.mentions(&Expr::Place) && !index.mentions(&Expr::Item(0));
    (**place == Expr::Place && is_fixed && each.over.len() == 1 && each.term == Expr::Item(0))
        .then_some(index)
}

impl Members {
    fn of(list: &List) -> Self {
        let key = match list.order {
            Order::ByPlace => None,
            Order::Ascending => Some(list.member.clone()),
            Order::Descending => Some(Lambda::new(|at| -list.member.at(at))),
        };
        let list = List { order: Order::ByPlace, ..list.clone() };
        Self { list, key, is_distinct: false, packed: None }
    }

    fn plain(&self) -> Step<List> {
        let own = (self.key.is_none() && self.list.is_dense()).then_some(&self.list);
        let lack = || unknown("the places in a list that is sorted or filtered");
        own.or(self.packed.as_ref()).cloned().ok_or_else(lack)
    }

    fn key(&self, at: &Term) -> Term {
        self.key.as_ref().map_or(at.clone(), |key| key.at(at))
    }

    fn keeping(&self, test: impl FnOnce(&Term) -> Term) -> Self {
        let test = Lambda::new(|at| self.list.test.at(at).and(test(at)));
        Self { list: List { test, ..self.list.clone() }, packed: None, ..self.clone() }
    }

    /// With one place for each member.
    fn once_each(&self) -> List {
        let is_same = |a: &Term, b: &Term| self.list.test.at(a).and(self.key(a).equal(self.key(b)));
        match self.is_distinct {
            true => self.keeping(|at| !Term::exists(0, at, |earlier| is_same(earlier, at))).list,
            false => self.list.clone(),
        }
    }

    fn first_place(&self) -> Term {
        self.list.best(|at, _| self.key(at))
    }

    /// The member at a place that [`List::best`] gave, or 0 if there was none.
    fn or_zero(&self, place: &Term) -> Term {
        place.less(&self.list.span).choose(self.list.member.at(place), 0)
    }

    fn at(&self, index: &Term) -> Step<Term> {
        match (self.plain(), index.as_int()) {
            (Ok(list), _) => Ok(index.is_within(0, &list.span).choose(list.member.at(index), 0)),
            (_, Some(0)) => Ok(self.or_zero(&self.first_place())),
            (_, Some(1..=DEEPEST_RANK)) => self.step(Rearrangement::Rest)?.at(&(index - 1)),
            (Err(lack), _) => Err(lack),
        }
    }

    fn reduce(&self, gather: Gather) -> Step<Term> {
        let list = &self.list;
        Ok(match gather {
            Gather::Xor | Gather::Sum | Gather::Columns(_) => {
                self.once_each().total(gather, Term::clone)
            }
            Gather::Gcd | Gather::Or => list.total(gather, Term::clone),
            Gather::Len => self.once_each().length(),
            Gather::Any => list.any(Term::truth),
            Gather::Min => self.or_zero(&list.best(|_, member| member.clone())),
            Gather::Max => self.or_zero(&list.best(|_, member| -member)),
            Gather::First => self.at(&0.into())?,
            Gather::Last => self.step(Rearrangement::Reversed)?.at(&0.into())?,
            Gather::Mex => {
                let beyond = (self.reduce(Gather::Max)? + 1).max(0);
                Term::first(0, beyond, |value| !list.any(|member| member.equal(value)))
            }
            Gather::Inversions => {
                self.plain().map(|it| Term::total(gather, 0, it.span, it.member))?
            }
            Gather::Leading => {
                let list = self.plain()?;
                Term::first(0, &list.span, |at| list.member.at(at).equal(0))
            }
        })
    }

    fn step(&self, step: Rearrangement) -> Step<Self> {
        use Rearrangement::*;
        let by_member = |list: List| Self::of(&List { order: Order::Ascending, ..list });
        Ok(match step {
            Sorted if self.key.as_ref() == Some(&self.list.member) => self.clone(),
            Sorted => by_member(self.once_each()),
            Distinct => Self { is_distinct: true, ..by_member(self.list.clone()) },
            Counts => {
                let (all, mut counts) = (self.once_each(), self.step(Distinct)?);
                let count = |at: &Term| all.total(Gather::Sum, |it| it.equal(all.member.at(at)));
                counts.list.member = Lambda::new(count);
                counts
            }
            Reversed if self.key.is_some() => {
                Self { key: Some(Lambda::new(|at| -self.key(at))), ..self.clone() }
            }
            Reversed => {
                let packed = self.packed.as_ref().map(List::reversed);
                Self { list: self.list.reversed(), packed, ..self.clone() }
            }
            Rest if self.plain().is_err() => {
                let first = self.first_place();
                self.keeping(|at| match self.is_distinct {
                    true => !self.key(at).equal(self.key(&first)),
                    false => !at.equal(&first),
                })
            }
            Front if self.plain().is_err() => self.step(Reversed)?.step(Rest)?.step(Reversed)?,
            _ => Self::by_places(&self.plain()?, step)?,
        })
    }

    fn by_places(list: &List, step: Rearrangement) -> Step<Self> {
        use Rearrangement::*;
        let (span, member) = (&list.span, |at: &Term| list.member.at(at));
        let with =
            |span: Term, member: &dyn Fn(&Term) -> Term| Self::of(&List::dense(span, member));
        let is_head = |at: &Term| at.at_most(0).or(!member(at).equal(member(&(at - 1))));
        let stride = |list: &List, first: i64| {
            let span = (span + 1 - first).binary(Binary::Div, 2);
            let packed = Some(List::dense(span, |at| list.member.at(&(at * 2 + first))));
            Self { packed, ..Self::of(list).keeping(|at| at.modulo(2).equal(first)) }
        };
        let running = |sign: i64| {
            let key = Lambda::new(|at| member(at) * sign);
            with(span.clone(), &|at| member(&Term::best(0, at + 1, list.test.clone(), key.clone())))
        };
        Ok(match step {
            Gaps => {
                with(span.clone(), &|at| member(at) - at.at_most(0).choose(0, member(&(at - 1))))
            }
            Rest => with((span - 1).max(0), &|at| member(&(at + 1))),
            Front => with((span - 1).max(0), &member),
            Evens => stride(list, 0),
            Odds => stride(list, 1),
            EvensBack => stride(&list.reversed(), 0),
            OddsBack => stride(&list.reversed(), 1),
            RunHeads => Self::of(list).keeping(is_head),
            RunLengths => {
                with(span.clone(), &|at| Term::first(at + 1, span, is_head) - at).keeping(is_head)
            }
            RunningSums => {
                with(span.clone(), &|at| Term::total(Gather::Sum, 0, at + 1, list.member.clone()))
            }
            RunningLeast => running(1),
            RunningGreatest => running(-1),
            Digits => with(span.clone(), &|at| member(at) - i64::from(b'0')),
            _ => return Err(unknown(&format!("`{}`", step.operator().name))),
        })
    }
}
