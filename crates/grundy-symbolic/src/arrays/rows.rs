//! Rows of choices: `combinations`, `product`, and a loop over the masks of a list.

use grundy_model::arrays::{Choice, Family, Lambda, Name, Op, Region, Term};
use grundy_model::expr::{Binary, Gather, Unary};

use super::calls::Args;
use super::runner::{Run, Runner, Step};
use super::value::{Node, Order, Seq, Type, Value};

/// So many members are chosen by a counter each.
const MOST_COUNTERS: i64 = 3;
const MOST_FACTORS: i64 = 8;

impl Runner<'_> {
    /// Each member lies at least `gap` places after the one before.
    pub(super) fn combinations(&mut self, values: &Value, count: &Term, gap: i64) -> Run<Seq> {
        let seq = self.items(values)?;
        if seq.order == Order::Unknown && count.is(2) && gap == 1 {
            return self.loose_pairs(&self.counted(&seq)?);
        }
        let seq = self.ordered(&seq)?;
        let span = self.span(&seq.nodes)?;
        self.raise_if(&count.less(0))?;
        if let Some(count @ ..=MOST_COUNTERS) = count.as_int() {
            return Ok(Seq::new(Type::Iterator, self.subsets(&seq, &0.into(), count, gap, &[])?));
        } else if gap == 0 {
            return self.refuse("many choices with replacement");
        }
        let name = Term::fresh().0;
        let (own, place) = Term::fresh();
        let spot = self.spot(&seq.nodes, &place)?;
        let row =
            Choice::Row { name, span: span.clone(), count: Lambda::bind(own, &(spot.test + 1)) };
        let is_taken = Term::entry(name, &place).at_least(1);
        let counter = Choice::Counter { name: own, low: 0.into(), high: span.clone() };
        let taken = Node::For(counter, Node::when(is_taken, vec![Node::One(spot.member)]));
        let size = Term::total(Gather::Sum, 0, span, Lambda::new(|at| Term::entry(name, at)));
        let body = Node::when(
            size.equal(count),
            vec![Node::One(Seq::new(Type::Tuple, vec![taken]).into())],
        );
        Ok(Seq { order: Order::Unknown, ..Seq::new(Type::Iterator, vec![Node::For(row, body)]) })
    }

    /// Which of each pair comes first is left to an unknown array, which no model may have.
    fn loose_pairs(&mut self, seq: &Seq) -> Run<Seq> {
        let ([orders, rows], span) = ([(); 2].map(|()| Term::fresh().0), self.span(&seq.nodes)?);
        self.orders.push(orders);
        let pairs = |first: &Term, second: &Term| {
            let (a, b) = (self.spot(&seq.nodes, first)?, self.spot(&seq.nodes, second)?);
            let is_swapped = Term::entry(orders, &(Term::entry(rows, first) + second)).equal(0);
            let [x, y] = [self.int(&a.member)?, self.int(&b.member)?];
            let pair =
                Value::tuple([is_swapped.choose(&y, &x), is_swapped.choose(x, y)].map(Value::Int));
            Ok(Node::when(a.test.and(b.test), vec![Node::One(pair)]))
        };
        let all = Node::counted(0, &span, |first| {
            Ok(vec![Node::counted(first + 1, &span, |second| pairs(first, second))?])
        })?;
        Ok(Seq { order: Order::Unknown, ..Seq::new(Type::Iterator, vec![all]) })
    }

    /// Without the order of each pair that makes no difference to it.
    pub(super) fn symmetric(&self, mut term: Term) -> Term {
        for &orders in
            self.orders.iter().filter(|&&orders| term.mentions(orders)).collect::<Vec<_>>()
        {
            let is_order = |part: &&Term| {
                *part.op() == Op::IsZero
                    && part.is_closed()
                    && *part.operands()[0].op() == Op::Entry(orders)
            };
            if let Some(order) = term.parts().into_iter().find(is_order) {
                let [a, b] =
                    [false, true].map(|truth| self.tidy(&term.replace(order, &truth.into())));
                term = if a == b { a } else { term };
            }
        }
        term
    }

    /// Refuses a part of a model that depends on the order of a pair.
    pub(super) fn definite(&self, term: &Term) -> Run<()> {
        match self.orders.iter().any(|&orders| term.mentions(orders)) {
            true => self.refuse("a use of the order in which a set gives a pair"),
            false => Ok(()),
        }
    }

    fn subsets(
        &self,
        seq: &Seq,
        low: &Term,
        count: i64,
        gap: i64,
        taken: &[Value],
    ) -> Run<Vec<Node>> {
        if count <= 0 {
            return Ok(vec![Node::One(Value::tuple(taken.to_vec()))]);
        }
        let node = Node::counted(low, self.span(&seq.nodes)?, |at| {
            let spot = self.spot(&seq.nodes, at)?;
            let taken = [taken, &[spot.member]].concat();
            Ok(Node::when(spot.test, self.subsets(seq, &(at + gap), count - 1, gap, &taken)?))
        })?;
        Ok(vec![node])
    }

    pub(super) fn product(&mut self, mut args: Args) -> Run<Seq> {
        let repeat = args.take("repeat").map_or(Ok(1.into()), |repeat| self.int(&repeat))?;
        self.raise_if(&repeat.less(0))?;
        let mut pools = Vec::new();
        for values in &args.values {
            pools.push(self.items(values)?.cast(Type::Tuple).into());
        }
        let pools =
            args.rest.iter().fold(Seq::of(Type::Tuple, pools), |all, rest| all.joined(rest));
        let pools = self.repeated(&self.ordered(&pools)?, &repeat)?;
        match pools.written().filter(|pools| pools.len() as i64 <= MOST_FACTORS) {
            _ if !args.keywords.is_empty() => self.refuse("this use of `product`"),
            Some(pools) => self.tuples(&pools, &[]),
            None => self.rows(&pools),
        }
    }

    /// Each way to take a member of each pool, after those taken.
    fn tuples(&mut self, pools: &[Value], taken: &[Value]) -> Run<Seq> {
        let Some((pool, rest)) = pools.split_first() else {
            return Ok(Seq::of(Type::Iterator, [Value::tuple(taken.to_vec())]));
        };
        let cell = self.cell(Seq::new(Type::Iterator, Vec::new()).into());
        self.for_each(pool, &mut |this, member| {
            let more = this.tuples(rest, &[taken, std::slice::from_ref(member)].concat())?;
            this.extend(cell, &more.into())
        })?;
        self.items(&Value::Object(cell)).map(|seq| (*seq).clone())
    }

    /// The row has the place in each pool of the member that is taken.
    fn rows(&mut self, pools: &Seq) -> Run<Seq> {
        let (name, (own, place)) = (Term::fresh().0, Term::fresh());
        let outer = self.spot(&pools.nodes, &place)?;
        let counter = Choice::Counter { name: own, low: 0.into(), high: outer.span.clone() };
        let depth = self.path.len();
        self.path.extend([counter.clone(), Choice::Test(outer.test.clone())].map(Step::Chosen));
        let pool = self.items(&outer.member)?;
        let inner = self.spot(&pool.nodes, &Term::entry(name, &place))?;
        self.path.truncate(depth);
        let count = Lambda::bind(own, &outer.test.choose(inner.span, 1));
        let is_kept = self.always(&outer.span, |at| {
            Ok(Lambda::bind(own, &outer.test.implies(inner.test)).at(at))
        })?;
        let taken = Node::For(counter, Node::when(outer.test, vec![Node::One(inner.member)]));
        let body = Node::when(is_kept, vec![Node::One(Seq::new(Type::Tuple, vec![taken]).into())]);
        let mut all = Seq::new(
            Type::Iterator,
            vec![Node::For(Choice::Row { name, span: outer.span, count }, body)],
        );
        all.blur(Order::Unknown, pool.repeats);
        Ok(all)
    }
}

/// With a row of bits for each counter that runs through the masks of a width, and is used only by
/// its bits.
pub(super) fn with_masks_as_rows(mut family: Family) -> Family {
    for at in (0..family.region.0.len()).rev() {
        let Choice::Counter { name, low, high } = &family.region.0[at] else { continue };
        let (Op::Binary(Binary::Shl), [one, width], Some(low @ (0 | 1))) =
            (high.op(), high.operands(), low.as_int())
        else {
            continue;
        };
        let (name, span) = (*name, width.clone());
        let change = |term: &Term| bits(term, name, &span);
        let mut new = Family {
            region: Region(family.region.0.iter().map(|it| it.map_terms(change)).collect()),
            option: family.option.iter().map(|part| part.map_terms(change)).collect(),
        };
        let mut is_used = false;
        let mut note = |term: &Term| {
            is_used |= term.parts().contains(&&Term::var(name));
            term.clone()
        };
        new.region.0.iter().for_each(|choice| _ = choice.map_terms(&mut note));
        new.option.iter().for_each(|part| _ = part.map_terms(&mut note));
        if one.is(1) && !is_used {
            let some = Choice::Test(ones(name, &span).at_least(1));
            let row = Choice::Row { name, span, count: Lambda::constant(2) };
            new.region.0.splice(at..=at, [row, some].into_iter().take(1 + low as usize));
            family = new;
        }
    }
    family
}

fn ones(row: Name, span: &Term) -> Term {
    Term::total(Gather::Sum, 0, span, Lambda::new(|at| Term::entry(row, at)))
}

/// With each bit of the variable read from the array of its name.
fn bits(term: &Term, name: Name, span: &Term) -> Term {
    let (mask, inner) = (Term::var(name), |term: &Term| bits(term, name, span));
    let bit = |index: &Term| {
        let index = inner(index);
        index.is_within(0, span).and(Term::entry(name, &index).at_least(1))
    };
    let shifted = |term: &Term| match (term.op(), term.operands()) {
        (Op::Binary(Binary::Shr), [own, index]) if *own == mask => Some(index.clone()),
        _ => (*term == mask).then(|| 0.into()),
    };
    let masked = |term: &Term| match (term.op(), term.operands()) {
        (Op::Binary(Binary::BitAnd), [a, b]) if *a == mask || *b == mask => {
            let power = if *a == mask { b } else { a };
            let is_power = *power.op() == Op::Binary(Binary::Shl) && power.operands()[0].is(1);
            is_power.then(|| power.operands()[1].clone())
        }
        _ => None,
    };
    match (term.op(), term.operands()) {
        _ if !term.mentions(name) => term.clone(),
        (Op::Binary(Binary::Mod), [own, two])
            if two.is(2)
                && let Some(index) = shifted(own) =>
        {
            bit(&index)
        }
        (Op::IsZero, [own]) if let Some(index) = masked(own) => !bit(&index),
        (Op::IsZero, [own]) if *own == mask => ones(name, span).at_most(0),
        (Op::Unary(Unary::Popcount), [own]) if *own == mask => ones(name, span),
        _ => term.map(|operand, _| inner(operand)),
    }
}
