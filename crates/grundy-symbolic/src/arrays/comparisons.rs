//! Truth, equality and order.

use grundy_model::arrays::{Op, Term};
use grundy_model::expr::Gather;

use super::folds::Pick;
use super::runner::{Attempt, Run, Runner};
use super::value::{Node, Order, Repeats, Seq, Type, Value};

impl Runner<'_> {
    /// Of an int or a letter, among others of its type.
    pub(super) fn rank(&self, value: &Value) -> Run<Term> {
        value.scalar().map_or_else(|| self.int(value), |term| Ok(term.clone()))
    }

    /// Of what is no [`Value::Object`].
    pub(super) fn is_true(&self, value: &Value) -> Run<Term> {
        match value {
            Value::None | Value::Never => Ok(false.into()),
            Value::Int(term) => Ok(!self.same_ints(term, &0.into())),
            Value::Seq(seq) => self.is_filled(seq),
            Value::Either(test, sides) => {
                Ok(test.choose(self.is_true(&sides[0])?, self.is_true(&sides[1])?))
            }
            Value::Subtree(term) if self.has_slots => Ok(!term.equal(0)),
            Value::Letter(_) | Value::Function(_) => Ok(true.into()),
            _ => self.refuse("a test of what is no int and no collection"),
        }
    }

    /// A count that is none or all of its places is put as a search.
    fn same_ints(&self, a: &Term, b: &Term) -> Term {
        for (count, other) in [(a, b), (b, a)] {
            if let (Op::Total(Gather::Sum), [low, high, body]) = (count.op(), count.operands())
                && body.is_truth()
            {
                if other.is(0) {
                    return !Term::exists(low, high, |at| count.body(2).at(at));
                } else if *other == high - low && self.is_sure(&low.at_most(high)) {
                    return Term::every(low, high, |at| count.body(2).at(at));
                }
            }
        }
        a.equal(b)
    }

    /// Python's `==`, on what is no [`Value::Object`].
    pub(super) fn equal(&self, a: &Value, b: &Value) -> Run<Term> {
        self.spend(8)?;
        let is_data = |value: &Value| {
            matches!(value, Value::None | Value::Int(_) | Value::Letter(_) | Value::Seq(_))
        };
        match (a, b) {
            (Value::Either(test, sides), other) | (other, Value::Either(test, sides)) => self
                .small(test.choose(self.equal(&sides[0], other)?, self.equal(&sides[1], other)?)),
            (Value::Never, _) | (_, Value::Never) => Ok(false.into()),
            (Value::Int(a), Value::Int(b)) => Ok(self.same_ints(a, b)),
            (Value::Letter(a), Value::Letter(b)) => Ok(a.equal(b)),
            (Value::Subtree(term), other) | (other, Value::Subtree(term))
                if self.subtree(other).is_some_and(|other| other.is(0)) =>
            {
                Ok(term.equal(0))
            }
            (Value::Int(_), other) | (other, Value::Int(_)) if other.is_infinite() => {
                Ok(false.into())
            }
            _ if a.is_infinite() && b.is_infinite() => Ok(true.into()),
            _ if let Some((a, b)) = a.as_seq().zip(b.as_seq()) => self.same_members(&a, &b),
            _ if is_data(a) && is_data(b) => Ok((*a == Value::None && *b == Value::None).into()),
            _ => self.refuse("a comparison of functions or iterators"),
        }
    }

    fn same_members(&self, a: &Seq, b: &Seq) -> Run<Term> {
        if a.kind.is_set() && b.kind.is_set() {
            return Ok(self.is_subset(a, b)?.and(self.is_subset(b, a)?));
        } else if [a, b].iter().any(|seq| matches!(seq.kind, Type::Dict | Type::Iterator)) {
            return self.refuse("a comparison of dicts");
        } else if a.kind != b.kind {
            return Ok(false.into());
        } else if a.nodes.is_empty() || b.nodes.is_empty() {
            return Ok(!self.is_filled(a)?.or(self.is_filled(b)?));
        }
        for (own, sorted) in [(a, b), (b, a)] {
            if let Some(test) = self.is_own_sort(own, sorted)? {
                return Ok(test);
            }
        }
        let (a, b) = (self.plain(a)?, self.plain(b)?);
        let spans = [self.span(&a.nodes)?, self.span(&b.nodes)?];
        let same = |at: &Term| {
            self.equal(&self.spot(&a.nodes, at)?.member, &self.spot(&b.nodes, at)?.member)
        };
        let are_same = match spans.iter().find_map(Term::as_int) {
            Some(count @ ..=16) => {
                Term::all((0..count).map(|at| same(&at.into())).collect::<Run<Vec<_>>>()?)
            }
            _ => self.always(&spans[0], same)?,
        };
        self.small(spans[0].equal(&spans[1]).and(are_same))
    }

    /// That each place before `span` passes the test.
    pub(super) fn always(&self, span: &Term, test: impl FnOnce(&Term) -> Run<Term>) -> Run<Term> {
        let (name, place) = Term::fresh();
        Ok(!self.find(name, [&0.into(), span], &!test(&place)?, false).0)
    }

    /// That the two are equal, if the second is what sorting makes of the first.
    fn is_own_sort(&self, own: &Seq, sorted: &Seq) -> Run<Option<Term>> {
        let is_sorted = matches!(sorted.order, Order::Ascending | Order::Descending);
        if !own.is_as_nodes() || !is_sorted || sorted.repeats == Repeats::Unknown {
            return Ok(None);
        }
        let place = Term::fresh().1;
        let (a, b) = (self.spot(&own.nodes, &place)?, self.spot(&sorted.nodes, &place)?);
        if !(a.test.is(1) && b.test.is(1) && a.span == b.span && a.member == b.member) {
            return Ok(None);
        }
        let member = |at: &Term| self.rank(&self.spot(&own.nodes, at)?.member);
        let is_in_order = |at: &Term| {
            let rise = member(&(at + 1))? - member(at)?;
            let rise = if sorted.order == Order::Ascending { rise } else { -rise };
            Ok(rise.at_least(sorted.repeats == Repeats::Once))
        };
        self.always(&(a.span - 1), is_in_order).map(Some)
    }

    /// Python's `<`, or `<=`.
    pub(super) fn precedes(&self, a: &Value, b: &Value, may_tie: bool) -> Run<Term> {
        if let (Value::Int(a), Value::Int(b)) | (Value::Letter(a), Value::Letter(b)) = (a, b) {
            return Ok(if may_tie { a.at_most(b) } else { a.less(b) });
        }
        if let (Value::Int(_), other) | (other, Value::Int(_)) = (a, b)
            && other.is_infinite()
        {
            return Ok(b.is_infinite().into());
        }
        let seqs = a.as_seq().zip(b.as_seq());
        let (a, b) = seqs.ok_or_else(|| self.obstacle("a comparison of unlike things"))?;
        if a.kind.is_set() && b.kind.is_set() {
            let is_proper = if may_tie { true.into() } else { !self.is_subset(&b, &a)? };
            return Ok(self.is_subset(&a, &b)?.and(is_proper));
        } else if a.kind != b.kind || !matches!(a.kind, Type::Tuple | Type::List | Type::Text) {
            return self.refuse("a comparison of unlike things");
        }
        let pairs = self.zip(&[self.plain(&a)?.into(), self.plain(&b)?.into()])?;
        let differ = |pair: &Value| self.pair(pair).and_then(|[a, b]| Ok(!self.equal(&a, &b)?));
        let (is_decided, pair) = self.search(&pairs.nodes, &differ, Pick::First)?;
        let by_length =
            self.precedes(&self.length(&a)?.into(), &self.length(&b)?.into(), may_tie)?;
        if is_decided.is(0) {
            return Ok(by_length);
        }
        let [a, b] = self.pair(&pair)?;
        Ok(is_decided.choose(self.precedes(&a, &b, false)?, by_length))
    }

    /// Of ints or letters, or with no known order of anything else that can be compared.
    pub(super) fn sorted(&mut self, seq: &Seq, is_reversed: bool) -> Run<Seq> {
        self.comparable(&seq.nodes)?;
        let are_scalars =
            Node::leaves(&seq.nodes).is_some_and(|all| all.iter().all(|it| it.scalar().is_some()));
        let order = if is_reversed { Order::Descending } else { Order::Ascending };
        let seq = seq.cast(Type::List);
        if self.rises(&seq) && seq.repeats != Repeats::Unknown {
            let rising = Seq { is_rising: true, ..Seq::new(Type::List, seq.nodes) };
            return if is_reversed { self.reversed(&rising) } else { Ok(rising) };
        }
        let sorted = Seq { order: if are_scalars { order } else { Order::Unknown }, ..seq.clone() };
        if self.attempt == Attempt::Presuming
            && seq.is_as_nodes()
            && self.is_part_of_argument(&seq)
            && let Some(is_in_order) = self.is_own_sort(&seq, &sorted)?
        {
            return self.raise_if(&!is_in_order).map(|()| seq);
        }
        Ok(sorted)
    }

    fn is_part_of_argument(&self, seq: &Seq) -> bool {
        let member = self.spot(&seq.nodes, &Term::fresh().1).map(|spot| spot.member);
        member.is_ok_and(|member| {
            member.scalar().is_some_and(|term| matches!(term.op(), Op::Entry(_)))
        })
    }

    pub(super) fn comparable(&self, nodes: &[Node]) -> Run<()> {
        self.shape(nodes).map(drop).ok_or_else(|| self.obstacle("a sort of unlike things"))
    }

    /// A name for the one type of the members. Values with the same name can be compared.
    fn shape(&self, nodes: &[Node]) -> Option<String> {
        let own = |value: &Value| match value.as_seq() {
            None if matches!(value, Value::Subtree(_)) => Some("tree".to_owned()),
            None => matches!(value, Value::Int(_)).then(|| "int".to_owned()),
            Some(seq) if seq.kind == Type::Text || seq.kind.is_set() => {
                Some(format!("{:?}", seq.kind))
            }
            Some(seq) if matches!(seq.kind, Type::Tuple | Type::List) => {
                let fields = || {
                    let each = seq.nodes.chunks(1).map(|node| self.shape(node));
                    seq.written().filter(|_| seq.is_as_nodes())?;
                    Some(each.collect::<Option<Vec<_>>>()?.join(","))
                };
                Some(format!("{:?}({})", seq.kind, self.shape(&seq.nodes).or_else(fields)?))
            }
            Some(_) => None,
        };
        let shapes = Node::leaves(nodes)?.into_iter().map(own).collect::<Option<Vec<_>>>()?;
        let first = shapes.first().map_or("int", String::as_str);
        shapes.iter().all(|shape| shape == first).then(|| first.to_owned())
    }
}
