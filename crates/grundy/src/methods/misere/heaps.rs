//! The misère outcomes of single heaps, for the search for a law.

use grundy_core::{Budget, Domain, Error, Part, Position, Result, Work};
use grundy_laws::{Grid, MisereCycle};

use super::{Study, Theory};
use crate::{Game, Options};

const FIRST_TURN: Work = Work::millions(1);
/// For a proof, the quotient gets so much, and so many times what it has had.
const FIRST_TRY: Work = Work::millions(20);
const TRY_GROWTH: u64 = 4;

pub(crate) struct MisereHeaps {
    /// Until the study begins.
    game: Option<(Game, Options)>,
    /// Only while it may be of use.
    study: Option<Study>,
    spent: Work,
}

impl MisereHeaps {
    pub(crate) fn new(game: &Game, options: &Options) -> Self {
        MisereHeaps { game: Some((game.clone(), options.clone())), study: None, spent: Work::ZERO }
    }

    /// What `work` gives within a turn, if anything. It fails only as the whole budget does.
    fn turn<T>(
        &mut self,
        turn: Work,
        budget: &Budget,
        work: impl FnOnce(&mut Study) -> Result<Option<T>>,
    ) -> Result<Option<T>> {
        if let Some((game, options)) = &self.game {
            let study = Study::new(vec![game.clone()], Theory::Either, options, budget);
            budget.check()?;
            (self.game, self.study) = (None, study.ok());
        }
        let (Some(study), before) = (&mut self.study, budget.spent()) else { return Ok(None) };
        let result = budget.within(turn, || work(study));
        self.spent += budget.spent() - before;
        if !matches!(result, Ok(Some(_))) && !result.as_ref().is_err_and(Error::is_pause) {
            self.study = None;
            budget.recover_memory();
        }
        budget.check().map(|()| result.ok().flatten())
    }

    /// As a grid holds them. The quotient and `search` take turns, since either may be hopeless.
    pub(crate) fn outcomes(
        &mut self,
        heaps: &Domain,
        mut search: impl FnMut() -> Result<Vec<u32>>,
        budget: &Budget,
    ) -> Result<Vec<u32>> {
        let (mut turn, mut reached, mut values) = (FIRST_TURN, 0, Vec::new());
        loop {
            let by_quotient = |study: &mut Study| {
                if !study.has_sums(heaps)? {
                    return Ok(None);
                }
                study.table(heaps, &mut reached)?;
                for cell in values.len() as u64..reached {
                    values.push(study.is_won(&heaps.get(cell))?.map_or(Grid::BLANK, u32::from));
                }
                Ok(Some(()))
            };
            if self.turn(turn, budget, by_quotient)?.is_some() {
                return Ok(values);
            } else if self.study.is_none() {
                return search();
            }
            match budget.within(turn, &mut search) {
                Err(error) if error.is_pause() => budget.check()?,
                result => return result,
            }
            turn = turn * 2;
        }
    }

    pub(crate) fn cycle(&mut self, budget: &Budget) -> Result<Option<MisereCycle>> {
        let far = Part { game: 0, position: Position::Int(i64::MAX) };
        let found = self.turn(FIRST_TRY + self.spent * TRY_GROWTH, budget, |study| {
            if study.rows[0].is_raw || !study.is_far(&far) || !study.splits(&far)? {
                return Ok(Some(None));
            }
            study.reach(std::slice::from_ref(&far))?;
            study.prove()?;
            let row = &study.rows[0];
            Ok(Some(row.cycle.zip(row.proof.as_ref()).map(|(cycle, proof)| MisereCycle {
                start: proof.start,
                length: cycle.length as u64,
                grounds: study.grounds(),
            })))
        });
        found.map(Option::flatten)
    }
}
