//! Laws of the positions that `moves` takes, for where the typed law does not speak of them all.
//!
//! An argument with only a few values in the domain names a kind of part, such as how a row ends.
//! Each kind gets a law of its own, of the other arguments.

use grundy_automata::{Claim, Numeration};
use grundy_core::{Axis, Budget};
use itertools::Itertools;
use num_bigint::BigUint;
use num_traits::ToPrimitive;

use super::frame::Frame;
use super::halt::Result;
use super::reader::{Reader, is, system_of_law};
use crate::{Argument, ArgumentKind, Form, Grid, Law, ValueKind, find};

/// For each table that is learnt from, in turn: its cells, and its longest side, since one heap
/// often has as many moves as counters.
pub(super) const SIZES: [(f64, u64); 2] = [(4096.0, 512), (65536.0, 4096)];
const MOST_VALUES: usize = 5;
const MOST_KINDS: usize = 32;
const MOST_GUESSES: usize = 6;

/// The positions of one kind.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Kind(pub(super) Vec<Range>);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Range {
    Only(i64),
    From(i64),
}

/// For each kind, a law of the arguments that vary in it.
pub(super) type Guess = Vec<(Kind, Law)>;

impl Kind {
    /// Those that the domain holds. An argument that varies is taken from its least value, or 0.
    pub(super) fn all(reader: &Reader, frame: &Frame) -> Result<Vec<Self>> {
        let (inside, offsets) = (frame.domain.has_position(), &frame.rules.offsets);
        let (mut whole, mut few) = (Vec::new(), Vec::new());
        for (var, &offset) in offsets.iter().enumerate() {
            let argument = |track: &BigUint| Some(i64::from(track.to_u32()?) - offset as i64);
            let least = reader.decider.witness(&inside, &[var])?;
            whole
                .push(Range::From(least.and_then(|least| argument(&least[0])).unwrap_or(0).max(0)));
            let values = reader.decider.values(&inside, var, MOST_VALUES)?;
            let only = |track| Some(Range::Only(argument(track)?));
            let values = values.as_ref().and_then(|values| values.iter().map(only).collect());
            few.push(values.unwrap_or(vec![whole[var]]));
        }
        let varies = few.iter().flatten().any(|range| matches!(range, Range::From(_)));
        if !varies || few.iter().map(Vec::len).product::<usize>() > MOST_KINDS {
            return Ok(vec![Self(whole)]);
        }
        let mut kinds = Vec::new();
        for kind in few.into_iter().multi_cartesian_product().map(Self) {
            if reader.decider.is_possible(&inside.clone().and(kind.has_position(offsets)))? {
                kinds.push(kind);
            }
        }
        Ok(kinds)
    }

    /// That the arguments which do not vary have their values.
    pub(super) fn has_position(&self, offsets: &[u64]) -> Claim {
        Claim::all(self.0.iter().zip(offsets).enumerate().map(|(var, pair)| match pair {
            (Range::Only(value), &offset) => is(var, value + offset as i64),
            (Range::From(_), _) => Claim::Is(true),
        }))
    }

    pub(super) fn varying(&self) -> impl Iterator<Item = usize> {
        self.0.iter().positions(|range| matches!(range, Range::From(_)))
    }

    /// Of one of so many tables, which share the size.
    pub(super) fn axes(&self, (cells, longest): (f64, u64), tables: usize) -> Vec<Axis> {
        let side = (cells / tables as f64).powf(1.0 / self.varying().count() as f64);
        let len = (side.round() as u64).min(longest / tables.isqrt() as u64);
        let axis = |range: &Range| match *range {
            Range::Only(low) => Axis { low, len: 1 },
            Range::From(low) => Axis { low, len },
        };
        self.0.iter().map(axis).collect()
    }
}

/// Those that fit each kind's table and can be read in `system`, if one is given. The shortest are first.
pub(super) fn guesses(
    tables: Vec<(&Kind, Grid)>,
    about: ValueKind,
    system: Option<&Numeration>,
    budget: &Budget,
) -> grundy_core::Result<Vec<Guess>> {
    let mut fitting = Vec::new();
    for (kind, Grid { axes, values }) in tables {
        let grid = Grid { axes: kind.varying().map(|var| axes[var]).collect(), values };
        fitting.push((kind, laws(&grid, about, system, budget)?));
    }
    // One kind has the chosen law, and each other its shortest that can be read with that.
    let around = |(place, chosen): (usize, &Law)| {
        let mut system = system_of_law(chosen);
        let pick = |(own, (kind, laws)): (usize, &(&Kind, Vec<Law>))| {
            let law = laws.iter().find(|&law| {
                if own == place { law == chosen } else { can_be_read(law, system.as_ref()) }
            })?;
            system = system.take().or_else(|| system_of_law(law));
            Some(((*kind).clone(), law.clone()))
        };
        fitting.iter().enumerate().map(pick).collect::<Option<Guess>>()
    };
    let mut guesses = Vec::new();
    for (place, (_, laws)) in fitting.iter().enumerate() {
        for guess in laws.iter().filter_map(|law| around((place, law))) {
            if !guesses.contains(&guess) {
                guesses.push(guess);
            }
        }
    }
    guesses.truncate(MOST_GUESSES);
    Ok(guesses)
}

fn laws(
    grid: &Grid,
    about: ValueKind,
    system: Option<&Numeration>,
    budget: &Budget,
) -> grundy_core::Result<Vec<Law>> {
    let systems = system.map_or_else(find::automaton::systems, |system| vec![system.clone()]);
    let machines = find::automaton::in_systems(grid, about, &systems, budget)?;
    let mut forms: Vec<Form> = machines.into_iter().map(Form::Automaton).collect();
    forms.extend(find::period::find(grid, about, budget)?);
    forms.extend(find::beatty::find(grid, about, budget)?);
    let argument = |axis| Argument::new(format!("x{axis}"), ArgumentKind::Int);
    let arguments = (0..grid.axes.len()).map(argument).collect_vec();
    let law = |form| Law { about, arguments: arguments.clone(), form, exceptions: Vec::new() };
    let mut laws: Vec<Law> = forms.into_iter().map(law).collect();
    laws.retain(|law| can_be_read(law, system));
    laws.sort_by_key(Law::cost);
    Ok(laws)
}

fn can_be_read(law: &Law, system: Option<&Numeration>) -> bool {
    system.zip(system_of_law(law)).is_none_or(|(ours, its)| *ours == its)
}
