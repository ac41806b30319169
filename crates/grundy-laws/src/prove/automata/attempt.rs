//! One try at a proof, in one numeration system.
//!
//! Let a domain hold every start and every part that a move from it leaves, let the rules raise
//! nowhere in it, and let a measure fall with every move. Then, by induction on the measure, only
//! the true values satisfy the rules' recursion on the domain.

use grundy_automata::{Claim, Linear};
use num_bigint::{BigInt, BigUint};
use num_traits::ToPrimitive;

use super::certificate::Certificate;
use super::domain::{Domain, next, some_part};
use super::halt::{Halt, Result};
use super::measure::Measure;
use super::reader::{NEXT, Reader, VALUE, is};
use super::rules::{Rules, constants, hold, position_text, tracks, vars};
use super::values::Values;
use crate::model::Model;
use crate::{Law, Point, ValueKind};

/// Positions that the law says nothing of may be so many moves from those that it does.
const DEEPEST_GAP: usize = 6;
const LARGEST_OFFSET: u64 = 1 << 12;

pub(super) enum Decision {
    Holds(Box<Certificate>),
    Fails { at: Point<BigInt>, value: BigInt },
}

/// A game for which all holds but the recursion.
pub(super) struct Attempt<'a> {
    reader: &'a Reader<'a>,
    misere: bool,
    rules: Rules,
    domain: Domain,
    measure: Measure,
    raises: Vec<Claim>,
    /// The law, over the typed tracks, and where it has a value.
    law: Values,
    is_defined: Claim,
}

impl<'a> Attempt<'a> {
    pub(super) fn new(
        reader: &'a Reader<'a>,
        law: &Law,
        model: &Model,
        misere: bool,
    ) -> Result<Self> {
        let (rules, domain) = rules_with_domain(reader, model)?;
        if misere && rules.has_sums(true) {
            return Err(Halt::Unproved(
                "in misère play, the outcomes of parts do not give that of their sum".into(),
            ));
        }
        let raises = no_faults(reader, &rules, &domain)?;
        let (law, is_defined) = Values::of_law(reader, law, tracks(rules.typed))?;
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
        Ok(Self { reader, misere, rules, domain, measure, raises, law, is_defined })
    }

    /// What the values of positions must be about.
    pub(super) fn about(&self) -> ValueKind {
        if self.rules.has_sums(self.misere) { ValueKind::Nimbers } else { self.law.about }
    }

    /// The least value of each argument in the domain, or 0 if that is more.
    pub(super) fn lows(&self) -> Result<Vec<i64>> {
        let low = |(var, &offset): (usize, &u64)| {
            let least = self.reader.decider.witness(&self.domain.has_position(), &[var])?;
            let least = least.and_then(|least| least[0].to_u32()).unwrap_or(0);
            Ok((i64::from(least) - offset as i64).max(0))
        };
        self.rules.offsets.iter().enumerate().map(low).collect()
    }

    /// Gives each position the law's value at the typed position that starts there. `None` if that
    /// leaves too many without a value.
    pub(super) fn by_law(self) -> Result<Option<Decision>> {
        let Self { reader, rules, law, .. } = &self;
        let is_plain =
            rules.typed == rules.arity() && rules.starts.iter().all(|start| start.parts.len() == 1);
        if !is_plain || self.about() != law.about {
            return Ok(None);
        }
        let (next, image) = (next(rules.arity()), |from: &Claim| {
            some_part(&rules.starts, from, |part| hold(NEXT, part))
        });
        let values = Values::new(reader, "value", law.about, &next, &image(&law.here()))?;
        let known = reader.decider.relation_over("known", &next, &image(&self.is_defined))?;
        let Some(values) = self.extended(values, known.of(&vars(rules.arity())))? else {
            return Ok(None);
        };
        let (demanded, is_wrong) = self.recursion(&values)?;
        // Below the least such position the values are right, so the rules give its true value.
        let Some(position) = self.least(&is_wrong)? else {
            return self.conclude(values, is_wrong).map(Some);
        };
        let Some(value) = demanded.at(reader, &position)? else { return Ok(None) };
        let agrees = match law.about {
            ValueKind::Nimbers => {
                Claim::exists(vec![VALUE], law.here().and(is(VALUE, value.clone())))
            }
            ValueKind::Outcomes if value == BigUint::ZERO => law.here(),
            ValueKind::Outcomes => !law.here(),
        };
        let position = constants(&position);
        let is_there = |part: &[Linear]| {
            Claim::all(part.iter().zip(&position).map(|(a, b)| Claim::equal(a, b)))
        };
        let typed = reader
            .decider
            .witness(&some_part(&rules.starts, &!agrees, is_there), &vars(rules.typed))?;
        Ok(typed.map(|typed| Decision::failure(typed, value)))
    }

    /// `None` unless the guess, a law of the arguments of `moves`, is right on the domain.
    pub(super) fn by_guess(self, guess: &Law) -> Result<Option<Decision>> {
        let argument = |(var, &offset)| Linear::var(var).minus(&Linear::constant(offset));
        let arguments = self.rules.offsets.iter().enumerate().map(argument).collect();
        let (values, known) = Values::of_law(self.reader, guess, arguments)?;
        let inside = values.here().and(self.domain.has_position());
        let values =
            Values::new(self.reader, "value", guess.about, &vars(values.arity()), &inside)?;
        let Some(values) = self.extended(values, known)? else { return Ok(None) };
        let (_, is_wrong) = self.recursion(&values)?;
        if self.reader.decider.is_possible(&is_wrong)? {
            Ok(None)
        } else {
            self.conclude(values, is_wrong).map(Some)
        }
    }

    /// Values on all the domain: where none is known, from those of the options.
    fn extended(&self, mut values: Values, mut known: Claim) -> Result<Option<Values>> {
        let (reader, tracks) = (self.reader, vars(self.rules.arity()));
        for _ in 0..=DEEPEST_GAP {
            let open = reader.decider.relation(
                "open",
                tracks.len(),
                &self.domain.has_position().and(!known),
            )?;
            if open.automaton.is_empty() {
                return Ok(Some(values));
            }
            let waits = some_part(&self.rules.moves, &open.of(&tracks), |part| {
                let (part, bound) = reader.bind(part);
                bound.and(open.of(&part))
            });
            let waits = reader.decider.relation("waits", tracks.len(), &waits)?.of(&tracks);
            let is_ready = open.of(&tracks).and(!waits.clone());
            let new = is_ready.and(values.demanded(reader, &self.rules, self.misere)?.here());
            values = Values::new(
                reader,
                "value",
                values.about,
                &tracks,
                &Claim::any([values.here(), new]),
            )?;
            known = !waits;
        }
        Ok(None)
    }

    /// What the rules make of these values, and the claim that it is something else.
    fn recursion(&self, values: &Values) -> Result<(Values, Claim)> {
        let demanded = values.demanded(self.reader, &self.rules, self.misere)?;
        let is_wrong = self.domain.has_position().and(values.differ(&demanded));
        Ok((demanded, is_wrong))
    }

    fn least(&self, set: &Claim) -> Result<Option<Vec<BigUint>>> {
        self.measure.least(self.reader, set.clone(), self.rules.arity())
    }

    /// Compares the law with values that satisfy the recursion, and so are true.
    fn conclude(self, values: Values, is_wrong: Claim) -> Result<Decision> {
        let Self { reader, misere, rules, domain, measure, raises, law, is_defined } = self;
        let starts: Result<Vec<Claim>> =
            rules.starts.iter().map(|start| values.left_by(reader, start, misere)).collect();
        let wanted = if values.about == law.about { Claim::Is(true) } else { is(VALUE, 0) };
        let worth = Claim::any(starts?.into_iter().map(|start| start.and(wanted.clone())));
        let truth = Values::new(reader, "worth", law.about, &vars(rules.typed), &worth)?;
        let disagrees = rules.valid.clone().and(Claim::any([!is_defined, law.differ(&truth)]));
        let by_size = Measure::sum(rules.typed);
        let is_as_typed = rules.starts.iter().all(|start| start.parts == [tracks(rules.typed)]);
        let order = if is_as_typed { &measure } else { &by_size };
        if let Some(typed) = order.least(reader, disagrees.clone(), rules.typed)? {
            let value = truth.at(reader, &typed)?;
            let value = value
                .ok_or_else(|| Halt::Unproved(format!("no value at {}", position_text(&typed))))?;
            return Ok(Decision::failure(typed, value));
        }
        let falls = measure.falls(reader, rules.arity())?;
        let (fresh, largest) = (reader.mark(), reader.decider.largest());
        let finders = vec![Default::default(); rules.moves.len()];
        let certificate = Certificate {
            misere,
            rules,
            domain,
            measure,
            values,
            falls,
            raises,
            is_wrong,
            disagrees,
            fresh,
            largest,
            finders,
        };
        Ok(Decision::Holds(Box::new(certificate)))
    }
}

impl Decision {
    fn failure(typed: Vec<BigUint>, value: BigUint) -> Self {
        Self::Fails {
            at: Point::of_ints(typed.into_iter().map(BigInt::from).collect()),
            value: value.into(),
        }
    }
}

/// Offsets grow until no move leads below a track's 0.
fn rules_with_domain(reader: &Reader, model: &Model) -> Result<(Rules, Domain)> {
    let mut offsets = vec![0_u64; model.arguments.len()];
    loop {
        let rules = Rules::read(reader, model, &offsets)?;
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
