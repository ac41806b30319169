//! The first and last items of a long collection, and what is left without them.
//!
//! Such an item is guessed to come from the first or the last turn of a loop. The guess is then
//! presumed: the model has a fault wherever it is wrong.

use grundy_model::expr::{Binary, Expr};
use grundy_model::model::{Region, Step};
use itertools::Itertools;

use super::algebra::{FALSE, TRUE, and, at, binary, less, not, or};
use super::divisors;
use super::runner::{Run, Runner};
use super::value::{Kind, Many, Order, Piece, Value};

/// Every variable has this value when an end is guessed. It has many divisors, and is no square.
const TYPICAL: i64 = 120;

/// An item, with what puts it in order.
struct Ranked {
    piece: Piece,
    rank: Expr,
}

/// The item of one turn.
struct End {
    is_there: Expr,
    rank: Expr,
    value: Value,
}

impl Ranked {
    fn at(&self, var: usize, turn: &Expr) -> End {
        let tests = Region { line: 0, steps: self.piece.steps.clone() }.conditions();
        End {
            is_there: tests.iter().rev().fold(TRUE, |rest, test| and(at(test, var, turn), rest)),
            rank: at(&self.rank, var, turn),
            value: self.piece.value.at(var, turn),
        }
    }

    fn ends(&self) -> Vec<End> {
        match self.piece.counters().collect_vec()[..] {
            [] => vec![self.at(usize::MAX, &FALSE)],
            [only] => [&only.low]
                .into_iter()
                .chain(&only.high)
                .map(|turn| self.at(only.var, turn))
                .collect(),
            _ => Vec::new(),
        }
    }
}

fn has_rank(ends: &[End], rank: &Expr) -> Expr {
    let is_it = |end: &End| {
        and(end.is_there.clone(), binary(Binary::Equal, end.rank.clone(), rank.clone()))
    };
    ends.iter().map(is_it).fold(FALSE, or)
}

impl Runner<'_> {
    fn by_value(&mut self, items: &Value) -> Run<Vec<Ranked>> {
        let pieces = self.pieces(items)?.0.into_iter();
        pieces.map(|piece| Ok(Ranked { rank: self.int(&piece.value)?, piece })).collect()
    }

    /// In the order that it has, and whether no two items have one rank.
    fn by_place(&mut self, items: &Value) -> Run<(Vec<Ranked>, bool)> {
        match items {
            Value::Many(many) if let Order::Sorted { is_distinct } = many.order.get() => {
                Ok((self.by_value(items)?, is_distinct))
            }
            _ => match self.pieces(items)? {
                (ref pieces, false)
                    if let [piece] = &pieces[..]
                        && let Ok(counter) = piece.counters().exactly_one() =>
                {
                    Ok((vec![Ranked { rank: Expr::Var(counter.var), piece: piece.clone() }], true))
                }
                _ => self.refuse("a collection whose length varies"),
            },
        }
    }

    /// The item of the least or the greatest rank. It is there if any is.
    fn end(&mut self, items: &[Ranked], is_last: bool) -> Run<End> {
        let typical = vec![TYPICAL; self.vars];
        let score = |end: &End| {
            let rank = end
                .is_there
                .value(&typical)
                .filter(|&truth| truth != 0)
                .and(end.rank.value(&typical))?;
            if is_last { Some(rank) } else { rank.checked_neg() }
        };
        let ends = items.iter().flat_map(Ranked::ends).collect_vec();
        let best = ends.iter().filter(|end| score(end).is_some()).max_by_key(|end| score(end));
        let best = best.ok_or_else(|| self.obstacle("a search through a long loop"))?;
        let is_there = self.sized(has_rank(&ends, &best.rank))?;
        let end = End { is_there, rank: best.rank.clone(), value: best.value.clone() };
        for Ranked { piece, rank } in items {
            let [low, high] = if is_last { [&end.rank, rank] } else { [rank, &end.rank] };
            self.presume_in(
                &piece.steps,
                and(end.is_there.clone(), not(less(low.clone(), high.clone()))),
            )?;
        }
        Ok(end)
    }

    /// The least or the greatest item, or with `is_by_place` the first or the last.
    pub(super) fn extreme(
        &mut self,
        items: &Value,
        is_last: bool,
        is_by_place: bool,
    ) -> Run<Value> {
        let items = if is_by_place { self.by_place(items)?.0 } else { self.by_value(items)? };
        let end = match &items[..] {
            [only]
                if !is_last
                    && let [Step::Count(counter), Step::Test(test)] = &only.piece.steps[..]
                    && divisors::rises(&only.rank, counter)
                    && let Some((turn, needs)) = divisors::first_turn(test, counter) =>
            {
                self.presume(needs)?;
                only.at(counter.var, &turn)
            }
            _ => self.end(&items, is_last)?,
        };
        self.fault_if(not(end.is_there)).map(|()| end.value)
    }

    /// Without its first item, its last, or both.
    pub(super) fn trimmed(&mut self, items: &Value, drops: [bool; 2]) -> Run<Value> {
        let (mut ranked, is_distinct) = self.by_place(items)?;
        let mut ends = Vec::new();
        for is_last in [false, true].into_iter().filter(|&is_last| drops[usize::from(is_last)]) {
            let end = ends.push_mut(self.end(&ranked, is_last)?.rank).clone();
            if !is_distinct {
                self.presume_once(items, &end)?;
            }
        }
        for (Ranked { piece, rank }, end) in ranked.iter_mut().map(|item| (item, &ends)) {
            let differs =
                |end: &Expr| Step::Test(binary(Binary::Unequal, rank.clone(), end.clone()));
            piece.steps.extend(end.iter().map(differs));
        }
        let Value::Many(many) = items else { return self.refuse("a slice whose ends vary") };
        Ok(Many::sealed(
            many.kind,
            ranked.into_iter().map(|item| item.piece).collect(),
            many.order.get(),
        ))
    }

    fn presume_once(&mut self, items: &Value, item: &Expr) -> Run<()> {
        let is_it =
            |value: &Value| Some(binary(Binary::Equal, value.as_int()?.clone(), item.clone()));
        self.presume_apart(items, &|a, b| Some(and(is_it(a)?, is_it(b)?)))
    }

    /// Presumes that no two of its items clash.
    pub(super) fn presume_apart(
        &mut self,
        items: &Value,
        clash: &dyn Fn(&Value, &Value) -> Option<Expr>,
    ) -> Run<()> {
        let (firsts, seconds) = (self.peek(items)?.0, self.peek(items)?.0);
        for (place, first) in firsts.iter().enumerate() {
            for (gap, second) in seconds[place..].iter().enumerate() {
                let turns = first.counters().zip(second.counters());
                let differs =
                    turns.map(|(a, b)| binary(Binary::Unequal, Expr::Var(a.var), Expr::Var(b.var)));
                let are_two = if gap > 0 { TRUE } else { differs.fold(FALSE, or) };
                let clashes = clash(&first.value, &second.value);
                let clashes =
                    clashes.ok_or_else(|| self.obstacle("arithmetic on what may not be an int"))?;
                self.presume_in(
                    &[&first.steps[..], &second.steps].concat(),
                    not(and(are_two, clashes)),
                )?;
            }
        }
        Ok(())
    }

    /// The items of a set that are not among a few ints.
    pub(super) fn without(&mut self, items: &Value, gone: &Value) -> Run<Value> {
        let (mut pieces, _) = self.pieces(items)?;
        for (test, gone) in self.options(gone)?.0 {
            self.leave_out(&mut pieces, &test, &gone)?;
        }
        Ok(Many::sealed(Kind::Set, pieces, Order::Loose))
    }

    fn leave_out(&self, pieces: &mut [Piece], test: &Expr, gone: &Value) -> Run<()> {
        for piece in pieces {
            let is_it = binary(Binary::Equal, self.int(&piece.value)?, self.int(gone)?);
            piece.steps.push(Step::Test(not(and(test.clone(), is_it))));
        }
        Ok(())
    }

    /// `remove`, which must find the item, or else `discard`.
    pub(super) fn remove(&mut self, items: &Value, gone: &Value, must_find: bool) -> Run<()> {
        let (Value::Many(many), item) = (items, self.int(gone)?) else {
            return self.refuse("a list that is both read and changed");
        };
        let taken = self.change_of(many)?;
        match many.kind {
            Kind::Set => {}
            Kind::List if must_find => self.presume_once(items, &item)?,
            _ => return self.refuse("a call of `discard`"),
        }
        if must_find {
            let mut ends = Vec::new();
            for piece in self.peek(items)?.0 {
                ends.extend(Ranked { rank: self.int(&piece.value)?, piece }.ends());
            }
            self.sized(has_rank(&ends, &item)).and_then(|is_found| self.presume(is_found))?;
        }
        self.leave_out(&mut many.pieces.borrow_mut(), &taken, gone)
    }

    pub(super) fn sort(&mut self, many: &Many) -> Run<()> {
        let is_sure = self.change_of(many)? == TRUE;
        (many.kind == Kind::List).then_some(()).ok_or_else(|| self.obstacle("a call of `sort`"))?;
        many.order.set(if is_sure { Order::Sorted { is_distinct: false } } else { Order::Loose });
        Ok(())
    }

    /// The test under which a collection is changed here, which must be outside any loop.
    pub(super) fn change_of(&self, many: &Many) -> Run<Expr> {
        let is_open = !many.is_sealed.get() && self.steps.starts_with(&many.made_in);
        Self::condition(&self.steps, many.made_in.len())
            .filter(|_| is_open && self.loose == many.loose_loops)
            .ok_or_else(|| self.obstacle("a list that is both read and changed"))
    }
}
