//! Sequences by place: lengths, indices and slices, with Python's clamps.

use std::rc::Rc;

use grundy_model::arrays::{Choice, Lambda, Term};
use grundy_model::expr::{Binary, Gather};
use itertools::Itertools;

use super::runner::{Run, Runner};
use super::value::{Node, Order, Repeats, Seq, Type, Value, put};

/// So many ints are put in order by `min` and `max`.
const LONGEST_SORTED: usize = 4;
const MOST_JOINED: usize = 256;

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
            let seq = value.as_seq()?;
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
        self.as_plain(seq)?.ok_or_else(|| self.obstacle("an index into a sorted or filtered list"))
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
        let (seq, place) = self.end(seq, index)?;
        self.raise_if(&!self.is_filled(&seq)?)?;
        Ok((seq, place))
    }

    /// As [`Runner::locate`] for 0 or -1. The place is the span if there is no member.
    fn end(&self, seq: &Seq, index: &Term) -> Run<(Seq, Term)> {
        let (seq, (name, place)) = (self.counted(seq)?, Term::fresh());
        let Spot { span, test, member } = self.spot(&seq.nodes, &place)?;
        let key = match seq.order {
            _ if !index.is(0) && !index.is(-1) => None,
            Order::AsNodes => Some(place),
            Order::Ascending => Some(self.int(&member)?),
            Order::Descending => Some(-self.int(&member)?),
            Order::Unknown => None,
        };
        let key = key.ok_or_else(|| self.obstacle("an index into a sorted or filtered list"))?;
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
                    grundy_model::arrays::Op::Var(name) => old.map(&put(*name, &place)) == *value,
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

    /// Where a slice with a step of 1 starts and stops. The second may be the less.
    pub(super) fn bounds(&self, span: &Term, [start, stop]: &[Option<Term>; 2]) -> [Term; 2] {
        let clamp = |index: &Term| {
            let from_end = self.greatest(&(index + span), &0.into());
            self.tidy(&index.less(0)).choose(from_end, self.least(index, span))
        };
        [start.as_ref().map_or(0.into(), clamp), stop.as_ref().map_or(span.clone(), clamp)]
    }

    pub(super) fn slice(&self, seq: &Seq, ends: &[Option<Term>; 2], step: i64) -> Run<Seq> {
        if step < 0 {
            let flipped = ends.clone().map(|end| end.map(|index| -index - 1));
            return self.slice(&self.reversed(seq)?, &flipped, step.saturating_neg());
        } else if step == 1 && *ends == [None, None] {
            return Ok(seq.clone());
        }
        let Some(seq) = self.as_plain(seq)? else {
            let index = match ends.each_ref().map(|end| end.as_ref().map(Term::as_int)) {
                [Some(Some(1)), None] if step == 1 => 0,
                [None | Some(Some(0)), Some(Some(-1))] if step == 1 => -1,
                _ => return self.refuse("a slice of a sorted or filtered list"),
            };
            return self
                .end(seq, &index.into())
                .and_then(|(seq, place)| self.without(&seq, &place));
        };
        let [low, high] = self.bounds(&self.span(&seq.nodes)?, ends);
        let nodes = match (seq.written(), low.as_int().zip(high.as_int())) {
            (Some(items), Some((low, high))) => {
                let items = items.into_iter().take(high as usize).skip(low as usize);
                items.step_by(step as usize).map(Node::One).collect()
            }
            _ if step == 1 => self.stretch(&seq.nodes, &low, &high)?,
            _ => vec![Node::counted(0, steps(&low, &high, step), |at| {
                Ok(self.spot(&seq.nodes, &(&low + at * step))?.nodes())
            })?],
        };
        Ok(Seq { nodes, ..seq })
    }

    pub(super) fn with_slice(&self, seq: &Seq, ends: &[Option<Term>; 2], new: &Seq) -> Run<Seq> {
        if *ends == [None, None] {
            return Ok(new.cast(seq.kind));
        }
        let seq = self.plain(seq)?;
        let span = self.span(&seq.nodes)?;
        let [low, high] = self.bounds(&span, ends);
        let before = self.stretch(&seq.nodes, &0.into(), &low)?;
        let after = self.stretch(&seq.nodes, &self.greatest(&low, &high), &span)?;
        Ok(Seq::new(seq.kind, before).joined(new).joined(&Seq::new(seq.kind, after)))
    }

    pub(super) fn reversed(&self, seq: &Seq) -> Run<Seq> {
        Ok(match seq.order {
            Order::Ascending => Seq { order: Order::Descending, ..seq.clone() },
            Order::Descending => Seq { order: Order::Ascending, ..seq.clone() },
            Order::Unknown => seq.clone(),
            Order::AsNodes if seq.repeats == Repeats::Once => self.reversed(&self.counted(seq)?)?,
            Order::AsNodes => Seq { nodes: self.backwards(&seq.nodes)?, is_rising: false, ..*seq },
        })
    }

    fn backwards(&self, nodes: &[Node]) -> Run<Vec<Node>> {
        let flipped = |node: &Node| match node {
            Node::One(_) => Ok(node.clone()),
            Node::If(test, a, b) => {
                Ok(Node::If(test.clone(), self.backwards(a)?, self.backwards(b)?))
            }
            Node::For(Choice::Counter { name, low, high }, body) => {
                Node::counted(low, high, |at| {
                    self.backwards(&Node::map(body, &put(*name, &(low + high - 1 - at))))
                })
            }
            _ => self.unreadable(node),
        };
        nodes.iter().rev().map(flipped).collect()
    }

    pub(super) fn range(&self, start: &Term, stop: &Term, step: i64) -> Run<Seq> {
        let count = match step {
            1.. => steps(start, stop, step),
            _ => {
                steps(stop, start, step.checked_neg().ok_or_else(|| self.obstacle("a long step"))?)
            }
        };
        let one = |int: Term| Ok(vec![Node::One(int.into())]);
        let nodes = match count.as_int() {
            Some(count @ ..=16) if self.is_literal => {
                (0..count).map(|at| Node::One((start + Term::from(at) * step).into())).collect()
            }
            _ if step == 1 => vec![Node::counted(start, stop, |at| one(at.clone()))?],
            _ => vec![Node::counted(0, count, |at| one(start + at * step))?],
        };
        Ok(Seq { is_rising: step > 0, ..Seq::new(Type::Range, nodes) })
    }

    /// The members of a sequence that must have so many.
    pub(super) fn exactly(&mut self, seq: &Seq, count: usize) -> Run<Vec<Value>> {
        let seq = self.plain(seq)?;
        self.raise_if(&!self.span(&seq.nodes)?.equal(count as i64))?;
        (0..count as i64).map(|at| Ok(self.spot(&seq.nodes, &at.into())?.member)).collect()
    }

    /// Lists that are filtered alike pair off place by place, as plain ones do.
    pub(super) fn zip(&self, seqs: &[Rc<Seq>]) -> Run<Seq> {
        let seqs = seqs.iter().map(|seq| self.ordered(seq)).collect::<Run<Vec<_>>>()?;
        if let Some(rows) = seqs.iter().map(Seq::written).collect::<Option<Vec<_>>>() {
            let count = rows.iter().map(Vec::len).min().unwrap_or(0);
            let column = |at: usize| Value::tuple(rows.iter().map(|row| row[at].clone()));
            return Ok(Seq::of(Type::Iterator, (0..count).map(column)));
        }
        let (name, place) = Term::fresh();
        let spots =
            seqs.iter().map(|seq| self.spot(&seq.nodes, &place)).collect::<Run<Vec<_>>>()?;
        let (test, mut high) = (spots[0].test.clone(), spots[0].span.clone());
        for spot in &spots {
            if spot.test != test {
                return self.refuse("a `zip` of lists that are not filtered alike");
            }
            high = self.least(&high, &spot.span);
        }
        let member = Node::One(Value::tuple(spots.into_iter().map(|spot| spot.member)));
        let counter = Choice::Counter { name, low: 0.into(), high };
        Ok(Seq::new(Type::Iterator, vec![Node::For(counter, Node::when(test, vec![member]))]))
    }

    pub(super) fn enumerate(&self, seq: &Seq, start: &Term) -> Run<Seq> {
        let seq = self.ordered(seq)?;
        let pair = |index: Term, member| Value::tuple([(start + index).into(), member]);
        if let Some(items) = seq.written() {
            let pairs = (0_i64..).zip(items).map(|(at, item)| pair(at.into(), item));
            return Ok(Seq::of(Type::Iterator, pairs));
        }
        let node = Node::counted(0, self.span(&seq.nodes)?, |at| {
            let spot = self.spot(&seq.nodes, at)?;
            let index = match spot.test.is(1) {
                true => at.clone(),
                false => {
                    self.length(&Seq { nodes: self.stretch(&seq.nodes, &0.into(), at)?, ..seq })?
                }
            };
            Ok(Node::when(spot.test, vec![Node::One(pair(index, spot.member))]))
        })?;
        Ok(Seq::new(Type::Iterator, vec![node]))
    }
}

/// How many steps lie from `low` to before `high`, or at most 0 if none.
fn steps(low: &Term, high: &Term, step: i64) -> Term {
    (high - low + (step - 1)).binary(Binary::Div, step)
}
