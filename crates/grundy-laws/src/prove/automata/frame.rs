//! What every proof by automata needs before the mex rule: start, exactness, closure and termination.
//!
//! Let a domain hold every start and every part that a move from it leaves, let the rules raise
//! nowhere in it, and let a measure fall with every move. Then, by induction on the measure, only
//! the true values satisfy the rules' recursion on the domain.

use grundy_automata::Claim;
use num_bigint::{BigInt, BigUint};

use super::domain::Domain;
use super::halt::{Halt, Result};
use super::measure::Measure;
use super::reader::Reader;
use super::rules::{Rules, position_text, vars};
use crate::model::Model;

const LARGEST_OFFSET: u64 = 1 << 12;

/// Its conditions have all been decided.
#[derive(Debug)]
pub(super) struct Frame {
    pub(super) rules: Rules,
    pub(super) domain: Domain,
    pub(super) measure: Measure,
    /// That the rules raise, which no numbers satisfy.
    pub(super) raises: Vec<Claim>,
}

impl Frame {
    /// With what `read_law` gives. That is asked before the dearest conditions, as it may fail.
    pub(super) fn new<T>(
        reader: &Reader,
        model: &Model,
        read_law: impl FnOnce(&Rules) -> Result<T>,
    ) -> Result<(Self, T)> {
        if reader.decider.numeration().is_recurrence() && !reader.decider.adder_is_right()? {
            return Err(Halt::Unproved("the adder of this numeration system is wrong".into()));
        }
        let (rules, domain) = rules_with_domain(reader, model)?;
        let raises = no_faults(reader, &rules, &domain)?;
        let law = read_law(&rules)?;
        let measure = Measure::propose(reader, model, &rules, &domain)?;
        let starts = Claim::any(rules.starts.iter().map(|start| start.guard.clone()));
        let has_no_start = rules.valid.clone().and(!starts.keeping(|var| var < rules.typed));
        let start =
            Claim::any([has_no_start, domain.leaks(reader, &rules.starts, &Claim::Is(true))]);
        let closure = domain.leaks(reader, &rules.moves, &domain.has_position());
        let termination = measure.lapses(reader, &rules, &domain)?;
        for (name, fault) in [("start", start), ("closure", closure), ("termination", termination)]
        {
            if reader.decider.is_possible(&fault)? {
                return Err(Halt::Unproved(format!("the condition of {name} fails")));
            }
        }
        Ok((Self { rules, domain, measure, raises }, law))
    }

    /// The tracks of these arguments of `moves`. `None` outside the domain.
    pub(super) fn tracks(&self, reader: &Reader, arguments: &[BigInt]) -> Option<Vec<BigUint>> {
        let track = |(argument, &offset): (&BigInt, &u64)| (argument + offset).to_biguint();
        let tracks: Vec<BigUint> =
            arguments.iter().zip(&self.rules.offsets).map(track).collect::<Option<_>>()?;
        let domain = &self.domain.relation;
        let limits = reader.decider.limits();
        let is_inside = arguments.len() == domain.arity
            && !domain.automaton.completions(&tracks, domain.arity, 1, limits).ok()?.is_empty();
        is_inside.then_some(tracks)
    }
}

/// Offsets grow until no move leads below a track's 0.
fn rules_with_domain(reader: &Reader, model: &Model) -> Result<(Rules, Domain)> {
    let mut offsets = vec![0_u64; model.arguments.len()];
    loop {
        let rules = Rules::read(reader, model, &offsets)?;
        if reader.is_lenient() && !rules.has_doubts() {
            return Err(Halt::Unproved("no move is in doubt".into()));
        }
        match Domain::propose(reader, &rules) {
            Err(Halt::Below { argument, by }) => {
                offsets[argument] = offsets[argument].saturating_add(by).saturating_mul(2);
                if offsets[argument] > LARGEST_OFFSET {
                    let name = &model.arguments[argument];
                    return Err(Halt::Unproved(format!(
                        "moves may take `{name}` below 0 without bound"
                    )));
                }
            }
            domain => return Ok((rules, domain?)),
        }
    }
}

fn no_faults(reader: &Reader, rules: &Rules, domain: &Domain) -> Result<Vec<Claim>> {
    let typed = rules.entry_faults.iter().map(|(line, fault)| (line, fault.clone(), true));
    let inner = rules
        .faults
        .iter()
        .map(|(line, fault)| (line, domain.has_position().and(fault.clone()), false));
    let mut faults = Vec::new();
    for (&line, fault, is_typed) in typed.chain(inner) {
        let tracks = vars(if is_typed { rules.typed } else { rules.arity() });
        if let Some(at) = reader.decider.witness(&fault, &tracks)? {
            let at =
                if is_typed { position_text(&at) } else { position_text(&rules.arguments(&at)) };
            let culprit = if line == 0 { "the rules".into() } else { format!("line {line}") };
            return Err(Halt::Unproved(format!("{culprit} may fail at {at}")));
        }
        faults.push(fault);
    }
    Ok(faults)
}
