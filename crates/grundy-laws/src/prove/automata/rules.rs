//! A model's moves and starts, as claims.

use grundy_automata::{Claim, Linear, Var};
use itertools::Itertools;
use num_bigint::{BigInt, BigUint};

use super::halt::{Halt, Result};
use super::reader::{MOST_ARGUMENTS, Reader, Scope};
use super::runs::Run;
use crate::expr::{Binary, Expr};
use crate::model::{self, Family, Model, Part, Region};

/// A track holds a natural number: an argument of `moves` plus its offset, or a typed argument.
#[derive(Debug)]
pub(super) struct Rules {
    pub(super) offsets: Vec<u64>,
    pub(super) moves: Vec<Branch>,
    /// Each with its line, over the tracks of a position.
    pub(super) faults: Vec<(u32, Claim)>,
    pub(super) typed: usize,
    /// These three are over the typed tracks.
    pub(super) valid: Claim,
    pub(super) starts: Vec<Branch>,
    pub(super) entry_faults: Vec<(u32, Claim)>,
}

/// One sum for each way to meet the guard, whose variables past the tracks are its own.
#[derive(Debug)]
pub(super) struct Branch {
    pub(super) guard: Claim,
    /// The tracks of each part.
    pub(super) parts: Vec<Vec<Linear>>,
    pub(super) runs: Vec<Run>,
    /// Copies past the third were dropped in pairs, which changes no value in normal play.
    pub(super) is_abridged: bool,
    /// A test was out of reach, so only some ways to meet the guard may be moves.
    pub(super) is_doubtful: bool,
}

impl Rules {
    pub(super) fn read(reader: &Reader, model: &Model, offsets: &[u64]) -> Result<Self> {
        let (arity, typed) = (model.arguments.len(), model.entry.arguments.len());
        if arity.max(typed) > MOST_ARGUMENTS {
            return Err(Halt::Unproved(format!(
                "a position has more than {MOST_ARGUMENTS} integers"
            )));
        }
        let argument = |(var, &offset)| Linear::var(var).minus(&Linear::constant(offset));
        let mut inner = Regions::new(reader, offsets.iter().enumerate().map(argument).collect());
        let moves = inner.branches(&model.moves, &model.runs, &Claim::Is(true), offsets)?;
        let mut outer = Regions::new(reader, tracks(typed));
        let valid = outer.read(0, |scope| scope.truth(&model.entry.valid))?;
        let valid = reader.settled("valid", valid)?;
        let starts = outer.branches(&model.entry.starts, &[], &valid, offsets)?;
        if starts.iter().any(|start| start.is_doubtful) {
            return Err(Halt::Unproved("a start is in doubt".into()));
        }
        let (faults, entry_faults) = (inner.with(&model.faults)?, outer.with(&model.entry.faults)?);
        Ok(Self { offsets: offsets.to_vec(), moves, faults, typed, valid, starts, entry_faults })
    }

    pub(super) fn arity(&self) -> usize {
        self.offsets.len()
    }

    /// The arguments that these tracks hold.
    pub(super) fn arguments(&self, tracks: &[BigUint]) -> Vec<BigInt> {
        tracks
            .iter()
            .zip(&self.offsets)
            .map(|(track, &offset)| BigInt::from(track.clone()) - offset)
            .collect()
    }

    pub(super) fn has_runs(&self) -> bool {
        self.moves.iter().any(|branch| !branch.runs.is_empty())
    }

    pub(super) fn has_doubts(&self) -> bool {
        self.moves.iter().any(|branch| branch.is_doubtful)
    }

    /// Whether some move or start leaves parts whose outcomes do not give its own.
    pub(super) fn has_sums(&self, misere: bool) -> bool {
        let count =
            |branch: &Branch| if misere { branch.parts.len() } else { branch.odd_parts().len() };
        self.has_runs() || self.moves.iter().chain(&self.starts).any(|branch| count(branch) > 1)
    }
}

impl Branch {
    /// Each part that it may leave, with the guard under which it does.
    pub(super) fn guarded_parts(&self) -> impl Iterator<Item = (&Claim, &Vec<Linear>)> {
        let runs = self.runs.iter().map(|run| (&run.guard, &run.part));
        self.parts.iter().unique().map(|part| (&self.guard, part)).chain(runs)
    }

    /// Without pairs of parts that are written alike.
    pub(super) fn odd_parts(&self) -> Vec<&Vec<Linear>> {
        let is_odd =
            |part: &&Vec<Linear>| self.parts.iter().filter(|other| other == part).count() % 2 == 1;
        self.parts.iter().unique().filter(is_odd).collect()
    }
}

/// Reads regions over the same arguments, and keeps the places where they have no value.
struct Regions<'a> {
    reader: &'a Reader<'a>,
    arguments: Vec<Linear>,
    faults: Vec<(u32, Claim)>,
}

impl<'a> Regions<'a> {
    fn new(reader: &'a Reader<'a>, arguments: Vec<Linear>) -> Self {
        Self { reader, arguments, faults: Vec::new() }
    }

    fn read<T>(&mut self, line: u32, read: impl FnOnce(&Scope<'a>) -> Result<T>) -> Result<T> {
        let scope = self.reader.scope(self.arguments.clone());
        let result = read(&scope).map_err(|halt| halt.in_rules(line))?;
        self.note(line, scope.gaps());
        Ok(result)
    }

    fn note(&mut self, line: u32, fault: Claim) {
        if fault != Claim::Is(false) {
            self.faults.push((line, fault.keeping(|var| var < self.arguments.len())));
        }
    }

    fn branches(
        &mut self,
        families: &[Family],
        runs: &[model::Run],
        given: &Claim,
        offsets: &[u64],
    ) -> Result<Vec<Branch>> {
        let mut branches = Vec::new();
        for (index, family) in families.iter().enumerate() {
            let runs = runs.iter().filter(|run| run.family == index).collect_vec();
            let read =
                |scope: &Scope| branches_of(&scope.assuming(given.clone()), family, &runs, offsets);
            branches.extend(self.read(family.region.line, read)?);
        }
        Ok(branches)
    }

    /// All the faults, with those that the model lists.
    fn with(mut self, listed: &[Region]) -> Result<Vec<(u32, Claim)>> {
        for region in listed {
            let scopes = self.read(region.line, |scope| scope.inside(region, &[]))?;
            self.note(region.line, Claim::any(scopes.into_iter().map(|scope| scope.path)));
        }
        Ok(self.faults)
    }
}

fn branches_of(
    scope: &Scope,
    family: &Family,
    runs: &[&model::Run],
    offsets: &[u64],
) -> Result<Vec<Branch>> {
    let copies: Vec<Expr> = family.parts.iter().map(abridged_copies).collect();
    let parts = family.parts.iter().zip(&copies);
    let exprs: Vec<&Expr> =
        parts.flat_map(|(part, copies)| part.arguments.iter().chain([copies])).collect();
    let mut branches = Vec::new();
    for scope in scope.inside(&family.region, &exprs)? {
        for (scope, values) in scope.linear(&exprs)? {
            let (mut parts, mut is_abridged) = (Vec::new(), false);
            for values in values.chunks_exact(offsets.len() + 1) {
                let track =
                    |(value, &offset): (&Linear, &u64)| value.plus(&Linear::constant(offset));
                let part: Vec<Linear> = values.iter().zip(offsets).map(track).collect();
                let copies = (0..=3).find(|&n| values[offsets.len()] == Linear::constant(n));
                let copies: usize = copies.expect("a number of copies is a choice of constants");
                parts.extend(std::iter::repeat_n(part, copies));
                is_abridged |= copies > 1;
            }
            let runs = runs.iter().map(|run| Run::read(&scope, run, offsets)).flatten_ok();
            let runs = runs.collect::<Result<_>>()?;
            branches.push(Branch {
                runs,
                guard: scope.path,
                parts,
                is_abridged,
                is_doubtful: scope.is_doubtful,
            });
        }
    }
    Ok(branches)
}

/// From 0 to 3, with the same parity, and the same where it is below 2.
fn abridged_copies(part: &Part) -> Expr {
    let is_at_most = |most| Expr::binary(Binary::AtMost, part.copies.clone(), Expr::Int(most));
    let parity = Expr::binary(Binary::Mod, part.copies.clone(), Expr::Int(2));
    let many = Expr::choice(parity, Expr::Int(3), Expr::Int(2));
    Expr::choice(is_at_most(0), Expr::Int(0), Expr::choice(is_at_most(1), Expr::Int(1), many))
}

pub(super) fn vars(count: usize) -> Vec<Var> {
    (0..count).collect()
}

pub(super) fn tracks(count: usize) -> Vec<Linear> {
    (0..count).map(Linear::var).collect()
}

/// That the variables from `first` up hold these values.
pub(super) fn hold(first: Var, values: &[Linear]) -> Claim {
    Claim::all((first..).zip(values).map(|(var, value)| Claim::equal(&Linear::var(var), value)))
}

pub(super) fn constants(values: &[BigUint]) -> Vec<Linear> {
    values.iter().cloned().map(Linear::constant).collect()
}

/// As a person types a position.
pub(super) fn position_text(arguments: &[impl std::fmt::Display]) -> String {
    match arguments {
        [only] => only.to_string(),
        _ => format!("({})", arguments.iter().join(", ")),
    }
}
