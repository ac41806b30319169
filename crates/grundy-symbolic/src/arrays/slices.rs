//! Sequences that are made from the places of others: slices, ranges, `zip` and `enumerate`.

use std::rc::Rc;

use grundy_core::saturate;
use grundy_model::arrays::{Choice, Op, Term};
use grundy_model::expr::{Binary, Gather};

use super::lines::UNPLACED;
use super::runner::{Run, Runner};
use super::value::{Node, Order, Repeats, Seq, Type, Value, put};

impl Runner<'_> {
    /// The places at which a slice with a step of 1 starts and stops, and the sequence that has them.
    /// The second may be the less.
    fn window(
        &self,
        seq: &Seq,
        [start, stop]: &[Option<Term>; 2],
    ) -> Run<Option<(Seq, [Term; 2])>> {
        let plain = self.as_plain(seq)?;
        let span = self.span(&plain.as_ref().unwrap_or(seq).nodes)?;
        let place = |index: &Option<Term>, default: Term| {
            Ok(match index {
                None => Some(default),
                Some(index) if plain.is_some() => {
                    let from_end = self.greatest(&(index + &span), &0.into());
                    Some(self.tidy(&index.less(0)).choose(from_end, self.least(index, &span)))
                }
                Some(index) => self
                    .ranked(seq, index)?
                    .filter(|it| matches!(it.1, 0 | 1))
                    .map(|(at, more)| at + more),
            })
        };
        let ends = place(start, 0.into())?.zip(place(stop, span.clone())?);
        Ok(ends.map(|(low, high)| (plain.unwrap_or_else(|| seq.clone()), [low, high])))
    }

    pub(super) fn slice(&self, seq: &Seq, ends: &[Option<Term>; 2], step: i64) -> Run<Seq> {
        if step < 0 {
            let flipped = ends.clone().map(|end| end.map(|index| -index - 1));
            return self.slice(&self.reversed(seq)?, &flipped, -step);
        } else if step == 1 && *ends == [None, None] {
            return Ok(seq.clone());
        }
        let whole = if step == 1 { seq } else { &self.plain(seq)? };
        let Some((seq, [low, high])) = self.window(whole, ends)? else {
            let index = match ends.each_ref().map(|end| end.as_ref().map(Term::as_int)) {
                [Some(Some(1)), None] => 0,
                [None | Some(Some(0)), Some(Some(-1))] => -1,
                _ => return self.refuse(UNPLACED),
            };
            return self
                .end(seq, &index.into())
                .and_then(|(seq, place)| self.without(&seq, &place));
        };

        let nodes = match (seq.written(), low.as_int().zip(high.as_int())) {
            (Some(items), Some((low, high))) => {
                let items =
                    items.into_iter().take(saturate(high as u64)).skip(saturate(low as u64));
                items.step_by(saturate(step as u64)).map(Node::One).collect()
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
        let (seq, [low, high]) = self.window(seq, ends)?.ok_or_else(|| self.obstacle(UNPLACED))?;
        let span = self.span(&seq.nodes)?;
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
            Some(count @ ..=16) if self.is_literal() => {
                (0..count).map(|at| Node::One((start + Term::from(at) * step).into())).collect()
            }
            // The indices of a filtered list, in the form that can be traced to their places.
            _ if self.is_literal()
                && step == 1
                && start.is(0)
                && *stop.op() == Op::Total(Gather::Sum)
                && stop.body(2).is_truth() =>
            {
                let ([low, high], tests) = ([0, 1].map(|at| &stop.operands()[at]), stop.body(2));
                let rank = |at: &Term| one(Term::total(Gather::Sum, low, at, tests.clone()));
                vec![Node::counted(low, high, |at| Ok(Node::when(tests.at(at), rank(at)?)))?]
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
