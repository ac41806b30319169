//! Sets and dicts. A set that is known in ascending order is kept so, with no gaps.

use std::collections::BTreeSet;

use grundy_model::arrays::{Choice, Name, Op, Term};
use grundy_rules::tree::BinaryOp;
use itertools::Itertools;

use super::facts::{linear_in, root};
use super::folds::{Measure, Pick};
use super::runner::{Run, Runner};
use super::value::{Node, Repeats, Seq, Type, Value, put};

/// A set is changed member by member for so many at most.
const MOST_CHANGES: usize = 3;

/// Whether the term is always read from this argument.
fn is_member(term: &Term, set: Name) -> bool {
    match (term.op(), term.operands()) {
        (Op::If, [_, a, b]) => is_member(a, set) && is_member(b, set),
        (op, _) => *op == Op::Entry(set),
    }
}

impl Runner<'_> {
    /// Whether the nodes give ints, each greater than the one before.
    pub(super) fn rises(&self, seq: &Seq) -> bool {
        match &seq.nodes[..] {
            _ if seq.is_rising => true,
            [Node::For(Choice::Counter { name, low, high }, body)] => match self.single(body) {
                Ok((_, Value::Int(member))) => self.grows_with(&member, *name, [low, high]),
                _ => false,
            },
            _ => seq.written().is_some_and(|items| {
                let ints: Option<Vec<Term>> = items.iter().map(|it| self.int(it).ok()).collect();
                ints.is_some_and(|ints| ints.is_sorted_by(|a, b| self.is_sure(&a.less(b))))
            }),
        }
    }

    /// Whether the term is a fixed amount more than the variable, or than a set's member there.
    fn grows_with(&self, term: &Term, name: Name, [low, high]: [&Term; 2]) -> bool {
        let mut moving = term.summands().0;
        moving.retain(|(_, atom)| atom.mentions(name));
        let [(1.., atom)] = &moving[..] else { return false };
        match (atom.op(), atom.operands()) {
            (Op::Var(_), _) => true,
            (Op::Entry(set), [index]) if let Some((1, shift)) = linear_in(index, name) => {
                self.sets.contains(set)
                    && self.is_sure(
                        &(low + &shift).at_least(0).and((high + shift).at_most(Term::var(*set))),
                    )
            }
            _ => false,
        }
    }

    /// The same members, which its nodes give as often as they come.
    pub(super) fn counted(&self, seq: &Seq) -> Run<Seq> {
        let nodes = match seq.repeats {
            Repeats::Unknown => return self.refuse("a count of what a loop over a set gave"),
            Repeats::Once if !self.rises(seq) => {
                self.firsts(&seq.nodes, &|member| Ok(member.clone()))?
            }
            _ => seq.nodes.clone(),
        };
        Ok(Seq { nodes, repeats: Repeats::AsNodes, ..*seq })
    }

    /// The members whose keys no earlier one has.
    pub(super) fn firsts(
        &self,
        nodes: &[Node],
        key: &dyn Fn(&Value) -> Run<Value>,
    ) -> Run<Vec<Node>> {
        let kept = |at: &Term| {
            let (spot, earlier) = (self.spot(nodes, at)?, self.stretch(nodes, &0.into(), at)?);
            let is_old =
                self.some(&earlier, &|other| self.equal(&key(other)?, &key(&spot.member)?))?;
            Ok(Node::when(spot.test.and(!is_old), vec![Node::One(spot.member)]))
        };
        match self.span(nodes)? {
            span if span.is(nodes.len() as i64) => Ok((0..nodes.len() as i64)
                .map(|at| kept(&at.into()))
                .collect::<Run<Vec<_>>>()?
                .concat()),
            span => Ok(vec![Node::counted(0, span, kept)?]),
        }
    }

    /// Python raises at a member or a key that can change.
    pub(super) fn hashable(&self, nodes: &[Node]) -> Run<()> {
        let leaves = Node::leaves(nodes).ok_or_else(|| self.obstacle("a set of a growing list"))?;
        leaves.into_iter().try_for_each(|leaf| match leaf {
            Value::None | Value::Int(_) | Value::Letter(_) | Value::Subtree(_) => Ok(()),
            Value::Seq(seq) if !seq.kind.is_mutable() && seq.kind != Type::Iterator => {
                self.hashable(&seq.nodes)
            }
            _ => self.refuse("a set of what cannot be hashed"),
        })
    }

    pub(super) fn set_of(&self, kind: Type, seq: &Seq) -> Run<Seq> {
        self.hashable(&seq.nodes)?;
        let mut set = seq.cast(kind);
        let constant = |item: &Value| self.int(item).ok()?.as_int();
        if let Some(ints) = seq.written().and_then(|items| items.iter().map(constant).collect()) {
            let ints: BTreeSet<i64> = ints;
            set = Seq { is_rising: true, ..Seq::of(kind, ints.into_iter().map(Value::int)) };
        }
        Ok(set)
    }

    pub(super) fn is_subset(&self, a: &Seq, b: &Seq) -> Run<Term> {
        Ok(!self.some(&a.nodes, &|member| Ok(!self.has(b, member)?))?)
    }

    /// With what `change` makes of each member.
    pub(super) fn flat_map(
        &self,
        nodes: &[Node],
        change: &dyn Fn(&Value) -> Run<Vec<Node>>,
    ) -> Run<Vec<Node>> {
        let each = nodes.iter().map(|node| match node {
            Node::One(value) => change(value),
            Node::If(test, a, b) => Ok(vec![Node::If(
                test.clone(),
                self.flat_map(a, change)?,
                self.flat_map(b, change)?,
            )]),
            Node::For(Choice::Counter { name, low, high }, body) => {
                let body = |at: &Term| self.flat_map(&Node::map(body, &put(*name, at)), change);
                Ok(vec![Node::counted(low, high, body)?])
            }
            _ => self.unreadable(node),
        });
        Ok(each.collect::<Run<Vec<_>>>()?.concat())
    }

    fn filtered(&self, seq: &Seq, test: Measure) -> Run<Seq> {
        let kept = |member: &Value| Ok(Node::when(test(member)?, vec![Node::One(member.clone())]));
        Ok(Seq { nodes: self.flat_map(&seq.nodes, &kept)?, ..*seq })
    }

    pub(super) fn combine(&self, op: BinaryOp, a: &Seq, b: &Seq) -> Run<Seq> {
        self.hashable(&b.nodes)?;
        match op {
            BinaryOp::Or | BinaryOp::Sub | BinaryOp::Xor
                if let Some(set) = self.changed(a, b, op)? =>
            {
                Ok(set)
            }
            BinaryOp::Or if let Some(set) = self.changed(b, a, op)? => Ok(set.cast(a.kind)),
            BinaryOp::Or => Ok(a.joined(b)),
            BinaryOp::Sub => self.filtered(a, &|member| Ok(!self.has(b, member)?)),
            BinaryOp::And => self.filtered(a, &|member| self.has(b, member)),
            BinaryOp::Xor => {
                let only = |a, b| self.combine(BinaryOp::Sub, a, b);
                Ok(only(a, b)?.joined(&only(b, a)?))
            }
            _ => self.refuse("arithmetic on sets"),
        }
    }

    /// With a few ints put in or taken out, if it is a rising set with no gaps.
    fn changed(&self, set: &Seq, few: &Seq, op: BinaryOp) -> Run<Option<Seq>> {
        let ints = few.written().filter(|items| items.len() <= MOST_CHANGES);
        let ints = ints.and_then(|items| items.iter().map(|it| self.int(it).ok()).collect());
        let is_dense = self.spot(&set.nodes, &Term::fresh().1).is_ok_and(|spot| spot.test.is(1));
        let Some(ints): Option<Vec<Term>> =
            ints.filter(|_| is_dense && set.written().is_none() && self.rises(set))
        else {
            return Ok(None);
        };
        let are_apart = ints.iter().array_combinations().all(|[a, b]| self.is_sure(&!a.equal(b)));
        if op == BinaryOp::Xor && !are_apart {
            return Ok(None);
        }
        let mut set = Seq { is_rising: true, ..set.clone() };
        for int in ints {
            let (place, is_there) = self.seat(&set, &int)?;
            let before = self.stretch(&set.nodes, &0.into(), &place)?;
            let is_put = if op == BinaryOp::Xor { !&is_there } else { (op == BinaryOp::Or).into() };
            let own = Node::when(is_put, vec![Node::One(int.into())]);
            let after = self.stretch(&set.nodes, &(place + is_there), &self.span(&set.nodes)?)?;
            set.nodes = [before, own, after].concat();
            self.sized(set.clone().into())?;
        }
        Ok(Some(set))
    }

    /// The first place of a rising set whose member is at least the int, and whether that is the int.
    fn seat(&self, set: &Seq, int: &Term) -> Run<(Term, Term)> {
        let (name, place) = Term::fresh();
        let spot = self.spot(&set.nodes, &place)?;
        let member = self.int(&spot.member)?;
        if let (Op::Entry(_), [index], [own]) = (member.op(), member.operands(), int.operands())
            && member.op() == int.op()
            && let Some(place) = root(&(index - own), name)
            && self.is_sure(&place.is_within(0, &spot.span))
        {
            return Ok((place, true.into()));
        }
        let place =
            self.small(Term::first(0, &spot.span, |at| put(name, at)(&member).at_least(int)))?;
        let is_there = self.tidy(&self.has(set, &int.clone().into())?);
        let is_there = match is_there.as_int() {
            _ if self
                .sets
                .iter()
                .any(|&whole| is_member(&member, whole) && self.lacks(whole, int)) =>
            {
                false.into()
            }
            Some(_) => is_there,
            None => place.less(&spot.span).and(put(name, &place)(&member).equal(int)),
        };
        Ok((place, is_there))
    }

    /// Whether the path shows that the int is not in this argument.
    fn lacks(&self, set: Name, int: &Term) -> bool {
        self.is_sure(&!Term::exists(0, Term::var(set), |at| Term::entry(set, at).equal(int)))
    }

    /// What the method of this name gives.
    pub(super) fn view(&self, dict: &Seq, name: &str) -> Run<Seq> {
        let keys =
            if name == "values" { self.counted(&self.keys(dict)?)? } else { self.keys(dict)? };
        let member = |key: &Value| {
            Ok(vec![Node::One(match name {
                "keys" => key.clone(),
                "values" => self.look_up(dict, key)?.1,
                _ => Value::tuple([key.clone(), self.look_up(dict, key)?.1]),
            })])
        };
        Ok(Seq { nodes: self.flat_map(&keys.nodes, &member)?, ..keys })
    }

    pub(super) fn keys(&self, dict: &Seq) -> Run<Seq> {
        let key = |pair: &Value| self.pair(pair).map(|[key, _]| vec![Node::One(key)]);
        let nodes = self.flat_map(&dict.nodes, &key)?;
        Ok(Seq { kind: Type::Iterator, nodes, repeats: Repeats::Once, ..*dict })
    }

    pub(super) fn dict_of(&self, pairs: &Seq) -> Run<Seq> {
        let dict = self.ordered(pairs)?.cast(Type::Dict);
        self.hashable(&self.keys(&dict)?.nodes).map(|()| dict)
    }

    /// Whether the dict has the key, and if so its value.
    pub(super) fn look_up(&self, dict: &Seq, key: &Value) -> Run<(Term, Value)> {
        self.hashable(&[Node::One(key.clone())])?;
        let is_it = |pair: &Value| self.equal(&self.pair(pair)?[0], key);
        let (is_found, pair) = self.search(&self.ordered(dict)?.nodes, &is_it, Pick::Last)?;
        self.pair(&pair).map(|[_, value]| (is_found, value))
    }
}
