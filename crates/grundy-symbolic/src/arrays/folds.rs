//! Totals and searches over the members of a collection.

use grundy_model::arrays::{Choice, Lambda, Term};
use grundy_model::expr::{Binary, Gather};

use super::runner::{Run, Runner};
use super::value::{Node, Seq, Value, put};

/// Of a member.
pub(super) type Measure<'a> = &'a dyn Fn(&Value) -> Run<Term>;

/// Which member a search takes, of those that pass its test.
#[derive(Clone, Copy)]
pub(super) enum Pick<'a> {
    First,
    Last,
    /// The first with the least key.
    Least(Measure<'a>),
}

impl Runner<'_> {
    pub(super) fn int(&self, value: &Value) -> Run<Term> {
        match value {
            Value::Int(term) => Ok(term.clone()),
            Value::Never => Ok(0.into()),
            _ => self.refuse("arithmetic on what may not be an int"),
        }
    }

    /// A sum or an xor.
    pub(super) fn total(&self, nodes: &[Node], gather: Gather, term: Measure) -> Run<Term> {
        nodes.iter().try_fold(Term::from(0), |total, node| {
            let own = match node {
                Node::One(value) => term(value)?,
                Node::If(test, a, b) => self
                    .tidy(test)
                    .choose(self.total(a, gather, term)?, self.total(b, gather, term)?),
                Node::For(Choice::Counter { name, low, high }, body) => {
                    let (name, body) = Node::opened(*name, body);
                    let body = Lambda::bind(name, &self.total(&body, gather, term)?);
                    self.gathered(gather, low, high, body)
                }
                _ => return self.unreadable(node),
            };
            self.small(if gather == Gather::Sum { total + own } else { Term::xor([total, own]) })
        })
    }

    pub(super) fn gathered(&self, gather: Gather, low: &Term, high: &Term, body: Lambda) -> Term {
        let count = self.greatest(&(high - low), &0.into());
        match body.as_constant() {
            Some(each) if gather == Gather::Sum => count.binary(Binary::Mul, each),
            Some(each) => count.modulo(2).choose(each, 0),
            None => Term::total(gather, low, high, body),
        }
    }

    /// Whether some member passes the test, and if so the one that is picked.
    pub(super) fn search(&self, nodes: &[Node], test: Measure, pick: Pick) -> Run<(Term, Value)> {
        let (mut is_found, mut best) = (Term::from(false), Value::Never);
        for node in nodes {
            let (own, value) = match node {
                Node::One(value) => (test(value)?, value.clone()),
                Node::If(choice, a, b) => {
                    let (a, b) = (self.search(a, test, pick)?, self.search(b, test, pick)?);
                    (choice.choose(a.0, b.0), Value::merged(choice, &a.1, &b.1))
                }
                Node::For(Choice::Counter { name, low, high }, body) => {
                    let (name, body) = Node::opened(*name, body);
                    let (passes, value) = self.search(&body, test, pick)?;
                    let is_last = matches!(pick, Pick::Last);
                    let (own, mut place) = self.find(name, [low, high], &passes, is_last);
                    if let Pick::Least(key) = pick {
                        let [test, key] = [passes, key(&value)?].map(|it| Lambda::bind(name, &it));
                        place = Term::best(low, high, test, key);
                    }
                    (own, value.map(&put(name, &self.small(place)?)))
                }
                _ => return self.unreadable(node),
            };
            let wins = match pick {
                _ if is_found.is(0) => true.into(),
                Pick::First => !&is_found,
                Pick::Last => own.clone(),
                Pick::Least(key) => (!&is_found).or(own.and(key(&value)?.less(key(&best)?))),
            };
            best = self.sized(Value::merged(&wins, &value, &best))?;
            is_found = self.small(is_found.or(own))?;
        }
        Ok((is_found, best))
    }

    /// That some member passes the test.
    pub(super) fn some(&self, nodes: &[Node], test: Measure) -> Run<Term> {
        let each = nodes.iter().map(|node| match node {
            Node::One(value) => test(value),
            Node::If(choice, a, b) => Ok(choice.choose(self.some(a, test)?, self.some(b, test)?)),
            Node::For(Choice::Counter { name, low, high }, body) => {
                let (name, body) = Node::opened(*name, body);
                Ok(self.find(name, [low, high], &self.some(&body, test)?, false).0)
            }
            _ => self.unreadable(node),
        });
        self.small(Term::any(each.collect::<Run<Vec<_>>>()?))
    }

    pub(super) fn is_filled(&self, seq: &Seq) -> Run<Term> {
        match self.spot(&seq.nodes, &Term::fresh().1) {
            Ok(spot) if spot.test.is(1) => Ok(spot.span.at_least(1)),
            _ => self.some(&seq.nodes, &|_| Ok(true.into())),
        }
    }

    pub(super) fn pair(&self, value: &Value) -> Run<[Value; 2]> {
        let items = value.as_seq().filter(|seq| seq.is_as_nodes()).and_then(|seq| seq.written());
        match value {
            Value::Never => Ok([Value::Never, Value::Never]),
            _ => items.and_then(|it| it.try_into().ok()).ok_or_else(|| self.obstacle("no pair")),
        }
    }

    /// Python's `in`, but for a string within a string.
    pub(super) fn has(&self, seq: &Seq, value: &Value) -> Run<Term> {
        self.some(&seq.nodes, &|member| self.equal(member, value))
    }
}
