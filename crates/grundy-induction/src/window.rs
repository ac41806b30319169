//! Laws of games in which a move takes any amount up to a width that grows slowly with the heap.
//!
//! Let the moves from n be to n - 1, ..., n - w(n), where w(n) - w(n - 1) is 0 or 1. Then the nimbers
//! of n - w(n), ..., n are 0, ..., w(n) in some order. For by induction the window of n - 1 holds
//! just the options of n if w grew, so that g(n) = w(n); and else it holds those and n - w(n) - 1,
//! whose nimber is thus the mex (Levine, 2006). It remains to show that the law obeys that recurrence.

use grundy_core::Budget;
use grundy_model::expr::{Binary, Expr, Unary};
use grundy_model::model::{self, Counter, Family, Part, Region};
use itertools::Itertools;

use crate::conditions::{Game, Shown};
use crate::linear::{Formula, Poly};
use crate::supposition::{Supposition, are_equal};
use crate::{Halt, Step};

/// The recurrence may be shown apart for the heaps of each residue, up to this modulus.
const LARGEST_MODULUS: i64 = 3;
/// Every argument has this value when the slope of a test is guessed.
const TYPICAL: i64 = 12;

pub(crate) struct Window {
    /// The argument that moves.
    pub(crate) heap: usize,
    pub(crate) width: Expr,
}

/// Shows every condition but those on the domain.
pub(crate) fn establish(game: &Game, budget: &Budget) -> Step<(Window, Vec<Shown>)> {
    let misfit = || Halt::Unproved("the moves are no window".into());
    let ([family], true) = (&game.claim.model.moves[..], game.claim.is_of_nimbers) else {
        return Err(misfit());
    };
    let [low, high] = &ends(&family.region).ok_or_else(misfit)?;
    let [Part { arguments, copies: Expr::Int(1) }] = &family.parts[..] else {
        return Err(misfit());
    };
    let mut arguments = arguments.iter().enumerate();
    let heap =
        arguments.position(|(index, argument)| *argument != Expr::Var(index)).ok_or_else(misfit)?;
    let width = match low {
        Expr::Int(1) => high.clone(),
        _ => Expr::binary(
            Binary::Add,
            Expr::binary(Binary::Sub, high.clone(), low.clone()),
            Expr::Int(1),
        ),
    };
    let window = Window { heap, width };
    let mut shown = window.describe(game, family, low, budget)?;
    for modulus in 1..=LARGEST_MODULUS {
        match (0..modulus)
            .map(|rest| window.recur(game, modulus, rest, budget))
            .collect::<Step<Vec<_>>>()
        {
            Err(Halt::Unproved(_)) => {}
            all => {
                shown.extend(all?.into_iter().flatten());
                return Ok((window, shown));
            }
        }
    }
    Err(Halt::Unproved("the law is not seen to obey the recurrence of its window".into()))
}

/// Guesses the first and the last turn of the one loop that pass its tests, where those are bounds.
fn ends(region: &Region) -> Option<[Expr; 2]> {
    let Counter { var, low, high, .. } = region.counters().exactly_one().ok()?;
    let ([mut low, mut high], vars) = ([low.clone(), high.clone()?], (0..*var).map(Expr::Var));
    for step in &region.steps {
        let model::Step::Test(Expr::Binary(op @ (Binary::Less | Binary::AtMost), a, b)) = step
        else {
            continue;
        };
        let gap = Expr::binary(Binary::Sub, (**b).clone(), (**a).clone());
        let slack = Expr::binary(Binary::Sub, gap, Expr::Int((*op == Binary::Less).into()));
        let at = |turn| slack.substitute(&vars.clone().chain([Expr::Int(turn)]).collect_vec());
        let slope = Expr::binary(Binary::Sub, at(1), at(0)).value::<i64>(&vec![TYPICAL; *var])?;
        let turns = Expr::binary(Binary::Div, at(0), Expr::Int(slope.checked_abs()?));
        match slope {
            ..0 => high = Expr::binary(Binary::Min, high, turns),
            1.. => low = Expr::binary(Binary::Max, low, Expr::unary(Unary::Neg, turns)),
            0 => {}
        }
    }
    Some([plain(&low), plain(&high)])
}

/// Without the steps that change nothing, since a width is shown in the proof.
fn plain(expr: &Expr) -> Expr {
    match expr.map_operands(plain) {
        Expr::Binary(Binary::Add | Binary::Sub, a, b) if *b == Expr::Int(0) => *a,
        Expr::Binary(Binary::Div, a, b) if *b == Expr::Int(1) => *a,
        Expr::Binary(Binary::Mul, _, b) if *b == Expr::Int(0) => *b,
        other => other,
    }
}

impl Window {
    /// The position with so much less in the heap.
    fn less(&self, position: &[Poly], amount: &Poly) -> Step<Vec<Poly>> {
        let mut position = position.to_vec();
        position[self.heap] = position[self.heap].plus(-1, amount)?;
        Ok(position)
    }

    /// The width at the position, and how much it exceeds that of a heap of one less.
    fn growth(&self, it: &mut Supposition) -> Step<(Poly, Poly)> {
        let width = it.encoding.int(&self.width, &it.position)?;
        let before = it.encoding.int(&self.width, &self.less(&it.position, &Poly::int(1))?)?;
        let growth = width.plus(-1, &before)?;
        Ok((width, growth))
    }

    /// That each move is in the window, that each place in it is a move, and that it grows slowly.
    fn describe(
        &self,
        game: &Game,
        family: &Family,
        low: &Expr,
        budget: &Budget,
    ) -> Step<Vec<Shown>> {
        let (zero, one, option) = (Poly::int(0), Poly::int(1), &family.parts[0].arguments);
        let is_taken = |amount: &Poly, width: &Poly| {
            Step::Ok(Formula::all([one.at_most(amount)?, amount.at_most(width)?]))
        };
        let mut shown = game.refute("Window", budget, &|it| {
            let vars = it.enter(&family.region)?;
            let (option, width) =
                (it.encoding.ints(option, &vars)?, it.encoding.int(&self.width, &vars)?);
            let amount = it.position[self.heap].plus(-1, &option[self.heap])?;
            let is_there = are_equal(&option, &self.less(&it.position, &amount)?)?;
            Ok(Formula::all([is_taken(&amount, &width)?, is_there]).negated())
        })?;
        shown.extend(game.refute("Window", budget, &|it| {
            let (amount, width) = (it.encoding.free(), it.encoding.int(&self.width, &it.position)?);
            let (low, mut lacks) =
                (it.encoding.int(low, &it.position)?, vec![is_taken(&amount, &width)?]);
            // The loop may run through the window either way.
            for turns in [amount.plus(-1, &one)?, width.plus(-1, &amount)?] {
                let vars = [it.position.clone(), vec![low.plus(1, &turns)?]].concat();
                let is_there = are_equal(
                    &it.encoding.ints(option, &vars)?,
                    &self.less(&it.position, &amount)?,
                )?;
                lacks.push(Formula::all([it.region(&family.region, &vars)?, is_there]).negated());
            }
            Ok(Formula::all(lacks))
        })?);
        shown.extend(game.refute("Growth", budget, &|it| {
            let (width, growth) = self.growth(it)?;
            let is_slow =
                Formula::all([one.at_most(&width)?, zero.at_most(&growth)?, growth.at_most(&one)?]);
            Ok(Formula::any([width.equal(&zero)?, is_slow]).negated())
        })?);
        Ok(shown)
    }

    /// That the law obeys the recurrence at the heaps of one residue.
    fn recur(&self, game: &Game, modulus: i64, rest: i64, budget: &Budget) -> Step<Vec<Shown>> {
        game.refute_anywhere("Recurrence", budget, &|it| {
            it.position[self.heap] =
                Poly::int(rest).plus(modulus.into(), &it.position[self.heap])?;
            let (position, zero, one) = (it.position.clone(), Poly::int(0), Poly::int(1));
            let (width, growth) = self.growth(it)?;
            let earlier = self.less(&position, &width.plus(1, &one)?)?;
            // With no move the nimber is 0, as it is one below if that has none either.
            let is_like_earlier = Formula::all([it.is_in_domain(&earlier)?, growth.equal(&zero)?]);
            let earlier = match game.claim.is_recurrence() {
                true => it.encoding.call(&earlier)?,
                false => it.value(&earlier)?,
            };
            let value = it.value(&position)?;
            let is_new = Formula::any([width.equal(&zero)?, growth.equal(&one)?]);
            let obeys = Formula::any([
                value.equal(&width)?.when(&is_new, value.equal(&earlier)?),
                Formula::all([is_like_earlier, width.equal(&zero)?, value.equal(&earlier)?]),
            ]);
            Ok(Formula::all([it.is_in_domain(&position)?, obeys.negated()]))
        })
    }
}
