//! Totals, searches and comparisons over the members of a collection.

use grundy_model::arrays::{Choice, Lambda, Op, Term};
use grundy_model::expr::{Binary, Gather};

use super::runner::{Run, Runner};
use super::value::{Node, Order, Repeats, Seq, Type, Value, put};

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

    /// Of what is no [`Value::Object`].
    pub(super) fn is_true(&self, value: &Value) -> Run<Term> {
        match value {
            Value::None | Value::Never => Ok(false.into()),
            Value::Int(term) => Ok(!self.same_ints(term, &0.into())),
            Value::Seq(seq) => self.is_filled(seq),
            Value::Either(test, sides) => {
                Ok(test.choose(self.is_true(&sides[0])?, self.is_true(&sides[1])?))
            }
            Value::Letter(_) | Value::Lazy(..) | Value::Function(_) => Ok(true.into()),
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
        let is_data = |value: &Value| {
            matches!(value, Value::None | Value::Int(_) | Value::Letter(_) | Value::Seq(_))
        };
        match (a, b) {
            (Value::Either(test, sides), other) | (other, Value::Either(test, sides)) => self
                .small(test.choose(self.equal(&sides[0], other)?, self.equal(&sides[1], other)?)),
            (Value::Never, _) | (_, Value::Never) => Ok(false.into()),
            (Value::Int(a), Value::Int(b)) => Ok(self.same_ints(a, b)),
            (Value::Letter(a), Value::Letter(b)) => Ok(a.equal(b)),
            _ if let Some((a, b)) = a.as_seq().zip(b.as_seq()) => self.same_members(&a, &b),
            _ if is_data(a) && is_data(b) => Ok((*a == Value::None && *b == Value::None).into()),
            _ => self.refuse("a comparison of functions or iterators"),
        }
    }

    fn same_members(&self, a: &Seq, b: &Seq) -> Run<Term> {
        if a.kind.is_set() && b.kind.is_set() {
            return Ok(self.is_subset(a, b)?.and(self.is_subset(b, a)?));
        } else if a.kind != b.kind {
            return Ok(false.into());
        } else if a.kind == Type::Dict {
            return self.refuse("a comparison of dicts");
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
        let member = |at: &Term| self.int(&self.spot(&own.nodes, at)?.member);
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

    /// Of ints, or with no known order of anything else that can be compared.
    pub(super) fn sorted(&self, seq: &Seq) -> Run<Seq> {
        let shape =
            self.shape(&seq.nodes).ok_or_else(|| self.obstacle("a sort of unlike things"))?;
        let seq = seq.cast(Type::List);
        Ok(match () {
            () if self.rises(&seq) && seq.repeats != Repeats::Unknown => {
                Seq { is_rising: true, ..Seq::new(Type::List, seq.nodes) }
            }
            () if shape == "int" => Seq { order: Order::Ascending, ..seq },
            () => Seq { order: Order::Unknown, ..seq },
        })
    }

    /// A name for the one type of the members. Values with the same name can be compared.
    fn shape(&self, nodes: &[Node]) -> Option<String> {
        let own = |value: &Value| match value.as_seq() {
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
