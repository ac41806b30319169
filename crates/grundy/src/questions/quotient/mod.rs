//! The misère quotient of some positions, or of all heaps; and a table of the genus.

pub(crate) mod saved;

use std::sync::Arc;

use grundy_core::{Domain, Limit, Part, Work};
use grundy_misere::{Addition, Element, Presentation};

use self::saved::Checkpoint;
use super::table::split;
use crate::methods::laws::law_allowance;
use crate::methods::misere::{Study, Theory, genus};
use crate::methods::{Context, TableQuery};
use crate::types::quotient::Facts;
use crate::types::signature::Hint;
use crate::{Error, Game, Genus, Position, Quotient, Range, Result, Status};

/// The percentage of the time that building may take, and of the rest that the checker may. If that
/// is too little, it gets the quotient of fewer positions.
const BUILDING_SHARE: u32 = 70;
const CHECKING_SHARE: u32 = 60;
/// A checkpoint is saved after so much work, and later less often.
const FIRST_TURN: Work = Work::millions(2000);
/// Where no theorem applies, heaps are taken until a cycle has held so many times over, and so far.
const LAPS_SEEN: usize = 8;
const HEAPS_SEEN: usize = 2000;

/// What a quotient is to be of.
enum Scope {
    /// The heaps from 0, up to this one if any.
    Heaps(Option<usize>),
    Cells(Domain),
}

impl Scope {
    fn new(game: &Game, ranges: &[Range], context: &Context) -> Result<Self> {
        let signature = game.signature();
        let is_one_heap = !signature.is_spread() && signature.hint(0) == Hint::Any;
        if let Some((low, high)) = ranges.first().and_then(Range::bounds)
            && is_one_heap
            && ranges.len() == 1
            && ranges[0].constant().is_none()
            && low.to_u64() == Some(0)
            && let Some(high) = high.0.to_biguint()
        {
            return Ok(Scope::Heaps(Some(high.try_into().unwrap_or(usize::MAX))));
        } else if ranges.is_empty() && is_one_heap {
            return Ok(Scope::Heaps(None));
        }
        cells(game, ranges, context).map(Scope::Cells)
    }

    /// The typed positions, in order.
    fn positions(&self) -> Box<dyn Iterator<Item = grundy_core::Position> + '_> {
        match self {
            Scope::Heaps(top) => {
                Box::new((0..=top.unwrap_or(usize::MAX)).map(|n| Position::from(n as u64).0))
            }
            Scope::Cells(cells) => {
                Box::new((0..cells.count().unwrap_or(0)).map(|it| cells.get(it)))
            }
        }
    }
}

fn cells(game: &Game, ranges: &[Range], context: &Context) -> Result<Domain> {
    if !split(game, ranges, false)?.1.is_empty() {
        return Err(Error::input("this takes one choice of constants").help("give it with `--set`"));
    }
    let query = TableQuery { game, ranges, arguments: ranges.len() };
    query.afford(&context.budget)?;
    query.domain(&context.budget)
}

pub(crate) fn quotient(game: &Game, ranges: &[Range], context: &mut Context) -> Result<Quotient> {
    let (scope, budget) = (Scope::new(game, ranges, context)?, context.budget.clone());
    let mut study = Study::new(vec![game.clone()], Theory::Quotient, &context.options, &budget)?;
    let path = context.options.checkpoint.clone();
    let open = |path| Checkpoint::open(path, &mut study, scope.positions(), &budget);
    let mut checkpoint = path.map(open).transpose()?;
    let is_bounded = !ranges.is_empty() || context.options.time.is_some();
    let start = budget.spent();
    let end = if is_bounded { Work::UNLIMITED } else { start + law_allowance(&context.options) };
    let mut reached = Vec::new();
    let ended = context.with_share(BUILDING_SHARE, |_| {
        loop {
            let turn = (FIRST_TURN + (budget.spent() - start) / 2).min(end - budget.spent());
            let ended = budget.within(turn, || build(&mut study, &scope, &mut reached));
            checkpoint.iter_mut().try_for_each(|checkpoint| checkpoint.save(&study))?;
            if !ended.as_ref().is_err_and(grundy_core::Error::is_pause) || budget.spent() >= end {
                return Ok(ended);
            }
        }
    })?;
    let mut is_whole = match ended {
        Ok(()) => true,
        Err(grundy_core::Error::Limit(Limit::Time | Limit::Memory | Limit::Work(_))) => false,
        Err(error) if ranges.is_empty() && study.walk.atoms().count() == 0 => {
            return Err(
                Error::from_rules(error).note("with no RANGE, the rules were tried on heaps")
            );
        }
        Err(error) => return Err(Error::from_rules(error)),
    };
    study.builder.rest();
    budget.recover_memory();
    while let Err(error) = context.with_share(CHECKING_SHARE, |_| study.prove()) {
        budget.recover_memory();
        let is_limit = matches!(error, grundy_core::Error::Limit(Limit::Time | Limit::Memory));
        let fewer = if is_limit { study.builder.halve(&budget) } else { Err(error) };
        fewer.and(budget.check()).map_err(Error::from_rules)?;
        is_whole = false;
    }
    Ok(report(game, &mut study, &scope, &reached, is_whole))
}

/// `reached` has the parts of each cell so far.
fn build(
    study: &mut Study,
    scope: &Scope,
    reached: &mut Vec<Option<Vec<Part>>>,
) -> grundy_core::Result<()> {
    loop {
        study.evaluate()?;
        match scope {
            Scope::Cells(cells) if Some(reached.len() as u64) == cells.count() => return Ok(()),
            Scope::Cells(cells) => {
                let parts = study.enter(0, &cells.get(reached.len() as u64))?;
                parts.iter().flatten().try_for_each(|part| study.atom(part).map(drop))?;
                reached.push(parts);
            }
            Scope::Heaps(top) => {
                study.find_cycles();
                let (row, count) = (&study.rows[0], study.rows[0].heaps.len());
                let is_plain = row.tail.is_none()
                    && row.cycle.is_some_and(|it| count >= HEAPS_SEEN.max(it.end() * LAPS_SEEN));
                if row.proof.is_some() || top.map_or(is_plain, |top| count > top) {
                    return Ok(());
                }
                study.lengthen(0, top.unwrap_or(usize::MAX))?;
            }
        }
    }
}

fn report(
    game: &Game,
    study: &mut Study,
    scope: &Scope,
    reached: &[Option<Vec<Part>>],
    is_whole: bool,
) -> Quotient {
    study.find_cycles();
    let (row, monoid) = (&study.rows[0], study.builder.quotient().clone());
    let theorem = row.proof.as_ref().map(|proof| proof.method);
    let is_open = matches!(scope, Scope::Heaps(None)) && is_whole;
    let cycle = row.cycle.filter(|_| theorem.is_some() || is_open);
    let mut images: Vec<Option<Element>> = row.images(&monoid);
    if let Some((cycle, _)) = cycle.zip(theorem) {
        images.truncate(cycle.end());
    }
    let atoms = |parts: &Vec<Part>| -> Option<Vec<_>> {
        let known = |part| study.walk.known(part).filter(|&it| (it as usize) < monoid.atom_count());
        parts.iter().map(known).collect()
    };
    images.extend(reached.iter().map_while(|parts| match parts {
        Some(parts) => Some(Some(monoid.image(&atoms(parts)?))),
        None => Some(None),
    }));
    let images = scope.positions().zip(images);
    let images: Vec<_> =
        images.filter_map(|(typed, image)| Some((Position(typed), image?))).collect();
    let parts = study.walk.parts().iter().take(monoid.atom_count());
    Quotient(Arc::new(Facts {
        obstacle: study.obstacle().cloned().map(Position),
        game: game.name().into(),
        presentation: Presentation::of(&monoid),
        parts: parts.map(|part| Position(part.position.clone())).collect(),
        monoid,
        growth: study.builder.growth().into(),
        by_position: images.iter().cloned().collect(),
        images,
        cycle,
        theorem,
        status: match () {
            () if theorem.is_some() || is_whole && !is_open => Status::Proved,
            () if is_whole => Status::Checked,
            () => Status::Partial,
        },
    }))
}

pub(crate) fn genus_table(
    game: &Game,
    ranges: &[Range],
    context: &mut Context,
) -> Result<Vec<(Position, Genus)>> {
    let mut table = Vec::new();
    for typed in Scope::Cells(cells(game, ranges, context)?).positions() {
        context.budget.check().map_err(Error::from_rules)?;
        if context.engines.enter(game, &typed)?.is_some() {
            let sum = [(game, Position(typed))];
            table.push((sum[0].1.clone(), genus(&sum, context)?));
        }
    }
    Ok(table)
}
