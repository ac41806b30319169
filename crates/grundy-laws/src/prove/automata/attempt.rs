//! One try at a proof, in one numeration system.
//!
//! The values must satisfy the rules' recursion on the domain of a [`Frame`]. Where some moves are
//! in doubt, they must satisfy it both with none of those and with all: a mex that is the same for
//! two sets is the same for every set between them.

use grundy_automata::{Claim, Linear};
use num_bigint::{BigInt, BigUint};

use super::certificate::Certificate;
use super::domain::{next, some_part};
use super::frame::Frame;
use super::guesses::{Guess, Kind};
use super::halt::{Halt, Result};
use super::measure::Measure;
use super::reader::{NEXT, Reader, Scale, VALUE, is};
use super::rules::{constants, hold, position_text, tracks, vars};
use super::values::Values;
use crate::model::Model;
use crate::{Law, Point, ValueKind};

/// Positions that the law says nothing of may be so many moves from those that it does.
const DEEPEST_GAP: usize = 6;

pub(super) enum Decision {
    Holds(Box<Certificate>),
    Fails { at: Point<BigInt>, value: BigInt },
}

/// A game for which all holds but the recursion.
pub(super) struct Attempt<'a> {
    reader: &'a Reader<'a>,
    misere: bool,
    frame: Frame,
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
        let (frame, (law, is_defined)) = Frame::new(reader, model, |rules| match () {
            () if misere && rules.has_sums(true) => Err(Halt::Unproved(
                "in misère play, the outcomes of parts do not give that of their sum".into(),
            )),
            () if misere && rules.has_doubts() => {
                Err(Halt::Unproved("in misère play, no move may be in doubt".into()))
            }
            () => Values::of_law(reader, law, tracks(rules.typed)),
        })?;
        Ok(Self { reader, misere, frame, law, is_defined })
    }

    /// What the values of positions must be about.
    pub(super) fn about(&self) -> ValueKind {
        if self.frame.rules.has_sums(self.misere) { ValueKind::Nimbers } else { self.law.about }
    }

    pub(super) fn scale(&self) -> Scale {
        self.reader.scale
    }

    pub(super) fn kinds(&self) -> Result<Vec<Kind>> {
        Kind::all(self.reader, &self.frame)
    }

    /// Gives each position the law's value at the typed position that starts there. `None` if that
    /// leaves too many without a value.
    pub(super) fn by_law(self) -> Result<Option<Decision>> {
        let Self { reader, frame: Frame { rules, .. }, law, .. } = &self;
        let is_plain = rules.starts.iter().all(|start| start.parts.len() == 1);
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
        let value = demanded.at(reader, &position)?.filter(|_| !rules.has_doubts());
        let Some(value) = value else { return Ok(None) };
        let agrees = match law.about {
            ValueKind::Nimbers => {
                let track = reader.scale.track(&value).ok_or(Halt::Limit)?;
                Claim::exists(vec![VALUE], law.here().and(is(VALUE, track)))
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

    /// `None` unless the guess is right on the domain.
    pub(super) fn by_guess(self, guess: &Guess) -> Result<Option<Decision>> {
        let (offsets, mut values, mut known) = (&self.frame.rules.offsets, Vec::new(), Vec::new());
        for (kind, law) in guess {
            let argument = |var: usize| Linear::var(var).minus(&Linear::constant(offsets[var]));
            let (own, is_defined) =
                Values::of_law(self.reader, law, kind.varying().map(argument).collect())?;
            values.push(kind.has_position(offsets).and(own.here()));
            known.push(kind.has_position(offsets).and(is_defined));
        }
        let (inside, known) =
            (Claim::any(values).and(self.frame.domain.has_position()), Claim::any(known));
        let values =
            Values::new(self.reader, "value", self.about(), &vars(offsets.len()), &inside)?;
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
        let (reader, tracks) = (self.reader, vars(self.frame.rules.arity()));
        for _ in 0..=DEEPEST_GAP {
            let open = reader.decider.relation(
                "open",
                tracks.len(),
                &self.frame.domain.has_position().and(!known),
            )?;
            if open.automaton.is_empty() {
                return Ok(Some(values));
            }
            let waits = some_part(&self.frame.rules.moves, &open.of(&tracks), |part| {
                let (part, bound) = reader.bind(part);
                bound.and(open.of(&part))
            });
            let demanded =
                values.demanded(reader, self.frame.rules.moves.iter(), self.misere)?.here();
            // One option that is known to be lost settles an outcome.
            let is_outcome = values.about == ValueKind::Outcomes;
            let waits = if is_outcome { waits.and(demanded.clone()) } else { waits };
            let waits = reader.decider.relation("waits", tracks.len(), &waits)?.of(&tracks);
            let new = Claim::all([open.of(&tracks), !waits.clone(), demanded]);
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
        let (reader, moves) = (self.reader, self.frame.rules.moves.iter());
        let demanded = values.demanded(reader, moves.clone(), self.misere)?;
        let mut differences = vec![values.differ(&demanded)];
        if self.frame.rules.has_doubts() {
            let sure = moves.filter(|branch| !branch.is_doubtful);
            differences.push(values.differ(&values.demanded(reader, sure, self.misere)?));
        }
        Ok((demanded, self.frame.domain.has_position().and(Claim::any(differences))))
    }

    fn least(&self, set: &Claim) -> Result<Option<Vec<BigUint>>> {
        self.frame.measure.least(self.reader, set.clone(), self.frame.rules.arity())
    }

    /// Compares the law with values that satisfy the recursion, and so are true.
    fn conclude(self, values: Values, is_wrong: Claim) -> Result<Decision> {
        let Self { reader, misere, frame, law, is_defined } = self;
        let Frame { rules, measure, .. } = &frame;
        let starts: Result<Vec<Claim>> =
            rules.starts.iter().map(|start| values.left_by(reader, start, misere)).collect();
        let wanted = if values.about == law.about { Claim::Is(true) } else { is(VALUE, 0) };
        let worth = Claim::any(starts?.into_iter().map(|start| start.and(wanted.clone())));
        let truth = Values::new(reader, "worth", law.about, &vars(rules.typed), &worth)?;
        let disagrees = rules.valid.clone().and(Claim::any([!is_defined, law.differ(&truth)]));
        let by_size = Measure::sum(rules.typed);
        let is_as_typed = rules.starts.iter().all(|start| start.parts == [tracks(rules.typed)]);
        let order = if is_as_typed { measure } else { &by_size };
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
            scale: reader.scale,
            frame,
            values,
            falls,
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
