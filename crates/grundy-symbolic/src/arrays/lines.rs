//! Sequences by place: their lengths, and the member at an index.

use grundy_model::arrays::{Choice, Lambda, Op, Term};
use grundy_model::expr::Gather;
use itertools::Itertools;

use super::runner::{Run, Runner};
use super::value::{Node, Order, Seq, Value, put};

/// So many ints are put in order by `min` and `max`.
const LONGEST_SORTED: usize = 4;
const MOST_JOINED: usize = 256;
pub(super) const UNPLACED: &str = "an index into a sorted or filtered list";

/// One place of some nodes that have `span` places, each with a member if it passes its test.
pub(super) struct Spot {
    pub(super) span: Term,
    pub(super) test: Term,
    pub(super) member: Value,
}

impl Spot {
    pub(super) fn nodes(self) -> Vec<Node> {
        Node::when(self.test, vec![Node::One(self.member)])
    }
}

impl Runner<'_> {
    pub(super) fn spot(&self, nodes: &[Node], place: &Term) -> Run<Spot> {
        let Some((first, rest)) = nodes.split_first() else {
            return Ok(Spot { span: 0.into(), test: true.into(), member: Value::Never });
        };
        let either = |test: &Term, span: Term, a: Spot, b: Spot| {
            let member = self.sized(Value::merged(test, &a.member, &b.member))?;
            Ok(Spot {
                span: self.small(span)?,
                test: self.small(test.choose(a.test, b.test))?,
                member,
            })
        };
        let own = match first {
            _ if rest.len() > MOST_JOINED => return self.refuse("a long table"),
            Node::One(value) => Spot { span: 1.into(), test: true.into(), member: value.clone() },
            Node::If(test, then, otherwise) => {
                let (a, b) = (self.spot(then, place)?, self.spot(otherwise, place)?);
                let test = self.tidy(test);
                either(&test, test.choose(&a.span, &b.span), a, b)?
            }
            Node::For(Choice::Counter { name, low, high }, body) => {
                let (test, member) = self.single(&Node::map(body, &put(*name, &(low + place))))?;
                Spot { span: self.greatest(&(high - low), &0.into()), test, member }
            }
            _ => return self.unreadable(first),
        };
        if rest.is_empty() {
            return Ok(own);
        }
        let rest = self.spot(rest, &(place - &own.span))?;
        let test = if own.span.is(0) { false.into() } else { place.less(&own.span) };
        either(&test, &own.span + &rest.span, own, rest)
    }

    pub(super) fn unreadable<T>(&self, node: &Node) -> Run<T> {
        self.refuse(match node {
            Node::Earlier(_) => "a list that a loop both reads and adds to",
            _ => "a list with many members for each turn of a loop, where their places matter",
        })
    }

    /// Whether the nodes give a member, and which. They must give no more than one.
    pub(super) fn single(&self, nodes: &[Node]) -> Run<(Term, Value)> {
        let (mut is_given, mut member) = (Term::from(false), Value::Never);
        for node in nodes {
            let (own, value) = match node {
                Node::One(value) => (true.into(), value.clone()),
                Node::If(test, then, otherwise) => {
                    let (a, b) = (self.single(then)?, self.single(otherwise)?);
                    (test.choose(a.0, b.0), Value::merged(test, &a.1, &b.1))
                }
                _ => return self.unreadable(node),
            };
            if !is_given.and(&own).is(0) {
                return self.unreadable(node);
            }
            member = self.sized(Value::merged(&is_given, &member, &value))?;
            is_given = self.small(is_given.or(own))?;
        }
        Ok((is_given, member))
    }

    /// Whether the two are plainly the same, as a list is once a change to it is undone.
    pub(super) fn is_same(&self, a: &Value, b: &Value) -> bool {
        let place = Term::fresh().1;
        let view = |value: &Value| {
            let seq = value.as_seq().filter(|seq| !seq.kind.is_set())?;
            let Spot { span, test, member } = self.spot(&seq.nodes, &place).ok()?;
            Some((seq.kind, seq.order, seq.repeats, span, test, member))
        };
        a == b || view(a).is_some_and(|own| Some(own) == view(b))
    }

    pub(super) fn span(&self, nodes: &[Node]) -> Run<Term> {
        Ok(self.spot(nodes, &Term::fresh().1)?.span)
    }

    /// What the nodes give at the places from `low` to before `high`, which must be theirs.
    pub(super) fn stretch(&self, nodes: &[Node], low: &Term, high: &Term) -> Run<Vec<Node>> {
        match self.tidy(&(high - low)).as_int() {
            Some(..=0) => Ok(Vec::new()),
            Some(count @ ..=4) => {
                let each = (0..count).map(|at| Ok(self.spot(nodes, &(low + at))?.nodes()));
                Ok(Node::map(&each.collect::<Run<Vec<_>>>()?.concat(), &|term| self.tidy(term)))
            }
            _ => Ok(vec![Node::counted(low, high, |at| Ok(self.spot(nodes, at)?.nodes()))?]),
        }
    }

    /// The same members, which its nodes give in their order, if that can be had.
    pub(super) fn in_order(&self, seq: &Seq) -> Run<Option<Seq>> {
        let seq = self.counted(seq)?;
        let nodes = match seq.order {
            Order::AsNodes => seq.nodes,
            _ if matches!(seq.nodes[..], [] | [Node::One(_)]) => seq.nodes,
            Order::Unknown => return Ok(None),
            order => {
                let Some(items) = seq.written().filter(|it| it.len() <= LONGEST_SORTED) else {
                    return Ok(None);
                };
                let mut ints = items.iter().map(|it| self.int(it)).collect::<Run<Vec<_>>>()?;
                for [a, b] in (0..ints.len()).array_combinations() {
                    (ints[a], ints[b]) = (ints[a].min(&ints[b]), ints[a].max(&ints[b]));
                }
                if order == Order::Descending {
                    ints.reverse();
                }
                ints.into_iter().map(|int| Node::One(int.into())).collect()
            }
        };
        let is_rising = seq.is_rising && seq.order == Order::AsNodes;
        Ok(Some(Seq { nodes, order: Order::AsNodes, is_rising, ..seq }))
    }

    pub(super) fn ordered(&self, seq: &Seq) -> Run<Seq> {
        self.in_order(seq)?
            .ok_or_else(|| self.obstacle("a use of the places in a set or a sorted list"))
    }

    /// The same members with each at the place that is its index, if that can be had.
    pub(super) fn as_plain(&self, seq: &Seq) -> Run<Option<Seq>> {
        let Some(seq) = self.in_order(seq)? else { return Ok(None) };
        Ok(self.spot(&seq.nodes, &Term::fresh().1)?.test.is(1).then_some(seq))
    }

    pub(super) fn plain(&self, seq: &Seq) -> Run<Seq> {
        self.as_plain(seq)?.ok_or_else(|| self.obstacle(UNPLACED))
    }

    pub(super) fn length(&self, seq: &Seq) -> Run<Term> {
        self.total(&self.counted(seq)?.nodes, Gather::Sum, &|_| Ok(1.into()))
    }

    /// The place of the member at an index, and the sequence to look it up in. Of a sorted or
    /// filtered list, only the ends can be found.
    pub(super) fn locate(&mut self, seq: &Seq, index: &Term) -> Run<(Seq, Term)> {
        if let Some(seq) = self.as_plain(seq)? {
            let span = self.span(&seq.nodes)?;
            let place = self.tidy(&index.less(0).choose(index + &span, index));
            self.raise_if(&index.less(-&span))?;
            self.raise_if(&index.at_least(span))?;
            return Ok((seq, place));
        }
        if let Some((place, 0)) = self.ranked(seq, index)? {
            return Ok((seq.clone(), place));
        }
        let (seq, place) = self.end(seq, index)?;
        self.raise_if(&!self.is_filled(&seq)?)?;
        Ok((seq, place))
    }

    /// If the index counts the members of a filtered list before some member, with a constant added,
    /// the place of that member and the constant.
    pub(super) fn ranked(&self, seq: &Seq, index: &Term) -> Run<Option<(Term, i64)>> {
        let (summands, more) = index.summands();
        let ([(1, count)], true) = (&summands[..], seq.is_as_nodes()) else { return Ok(None) };
        let (Op::Total(Gather::Sum), [low, place, _]) = (count.op(), count.operands()) else {
            return Ok(None);
        };
        let any = Term::fresh().1;
        let (spot, tests) = (self.spot(&seq.nodes, &any)?, count.body(2));
        let is_it = low.is(0)
            && spot.test == tests.at(&any)
            && self.is_sure(&place.is_within(0, spot.span).and(tests.at(place)));
        Ok(is_it.then(|| (place.clone(), more)))
    }

    /// As [`Runner::locate`] for 0 or -1. The place is the span if there is no member.
    pub(super) fn end(&self, seq: &Seq, index: &Term) -> Run<(Seq, Term)> {
        let (seq, (name, place)) = (self.counted(seq)?, Term::fresh());
        let Spot { span, test, member } = self.spot(&seq.nodes, &place)?;
        let key = match seq.order {
            _ if !index.is(0) && !index.is(-1) => None,
            Order::AsNodes => Some(place),
            Order::Ascending => Some(self.rank(&member)?),
            Order::Descending => Some(-self.rank(&member)?),
            Order::Unknown => None,
        };
        let key = key.ok_or_else(|| self.obstacle(UNPLACED))?;
        let key = Lambda::bind(name, &if index.is(0) { key } else { -key });
        Ok((seq, Term::best(0, span, Lambda::bind(name, &test), key)))
    }

    pub(super) fn at(&mut self, seq: &Seq, index: &Term) -> Run<Value> {
        let (seq, place) = self.locate(seq, index)?;
        Ok(self.spot(&seq.nodes, &place)?.member.map(&|term| self.tidy(term)))
    }

    pub(super) fn with_item(&mut self, seq: &Seq, index: &Term, value: &Value) -> Run<Seq> {
        let (seq, place) = self.locate(seq, index)?;
        let nodes = match seq.written().filter(|_| place.as_int().is_some()) {
            Some(items) => {
                let item = |(at, old)| Node::One(Value::merged(&place.equal(at), value, old));
                (0_i64..).zip(&items).map(item).collect()
            }
            None => vec![Node::counted(0, self.span(&seq.nodes)?, |at| {
                let (spot, is_it) = (self.spot(&seq.nodes, at)?, at.equal(&place));
                // What was put at the same place before is gone, and may be put back as it was.
                let old = spot.member.map(&|term| term.replace(&is_it, &false.into()));
                let is_back = match at.op() {
                    Op::Var(name) => old.map(&put(*name, &place)) == *value,
                    _ => false,
                };
                let member = if is_back { old } else { Value::merged(&is_it, value, &old) };
                Ok(Spot { member, ..spot }.nodes())
            })?],
        };
        let mut new = Seq::new(seq.kind, nodes);
        new.blur(seq.order, seq.repeats);
        Ok(new)
    }

    /// Without the member at a place, if the span is more than that.
    pub(super) fn without(&self, seq: &Seq, place: &Term) -> Run<Seq> {
        let span = self.span(&seq.nodes)?;
        let (before, after) = (self.stretch(&seq.nodes, &0.into(), place)?, place + 1);
        Ok(Seq { nodes: [before, self.stretch(&seq.nodes, &after, &span)?].concat(), ..*seq })
    }
}
