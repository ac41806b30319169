//! The mex rule, which a true law meets at every position: it gives no option the position's own
//! value, and some option each lesser one.

use grundy_core::{Budget, Position, Result, Rng, Work};
use num_bigint::BigInt;
use num_traits::Zero;
use rustc_hash::FxHashSet;

use crate::ValueKind;
use crate::moves::{Effort, Values, move_to, sample_moves};
use grundy_model::far::{FarRules, Moves};

/// For listing a move and valuing it.
const MOVE: Work = Work(1000);
/// The fewest moves that a sample asks for, however costly they are to value.
const FEWEST_MOVES: usize = 4;

/// How a law fared under the mex rule at one position.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct MexTest {
    pub is_failed: bool,
    /// How many different moves were valued.
    pub moves: usize,
    /// They are all there are.
    pub is_whole: bool,
}

/// Tests `value` over all the moves of a position, or over a sample that takes about `effort`
/// simple formulas to value. It fails with the budget: a test that is cut short has not passed.
pub fn test_by_mex(
    rules: &mut dyn FarRules,
    position: &Position,
    (value, values): (&BigInt, &Values),
    effort: usize,
    budget: &Budget,
) -> Result<MexTest> {
    let each = values.law.zip((values.point)(position));
    let each = each.map_or(Some(1), |(law, at)| law.effort(&at, effort as u32));
    let most = each.map_or(0, |each| effort / each as usize).max(FEWEST_MOVES);
    let moves = sample_moves(rules, position, &mut Rng::with_seed(1), most)?;
    let mut test = among(&moves, value, values, budget)?;
    if !test.is_failed && !moves.complete && test.moves > 0 && most > FEWEST_MOVES {
        // A sample would miss the one option that has the same value, but the law can point to it.
        let wanted = (value, values);
        test.is_failed = (values.about == ValueKind::Nimbers || value.is_zero())
            && !move_to(rules, position, wanted, (1, Effort::Glance), budget)?.moves.is_empty();
    }
    budget.check().map(|()| test)
}

pub(super) fn among(
    moves: &Moves,
    value: &BigInt,
    values: &Values,
    budget: &Budget,
) -> Result<MexTest> {
    let (mut worths, mut valued) = (FxHashSet::default(), 0);
    let different: FxHashSet<&Vec<Position>> = moves.moves.iter().collect();
    for sum in &different {
        budget.spend(MOVE)?;
        worths.extend(values.worth(sum).inspect(|_| valued += 1));
    }
    let is_whole = moves.complete && valued == different.len();
    let is_failed = match values.about {
        ValueKind::Nimbers => {
            let mex = (0_u32..).map(BigInt::from).find(|worth| !worths.contains(worth));
            worths.contains(value)
                || is_whole && mex.as_ref() != Some(value)
                || *value < BigInt::ZERO
        }
        ValueKind::Outcomes => {
            let wins = worths.contains(&BigInt::ZERO)
                || values.misere && moves.complete && different.is_empty();
            if value.is_zero() { wins } else { is_whole && !wins }
        }
    };
    Ok(MexTest { is_failed, moves: valued, is_whole })
}
