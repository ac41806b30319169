//! Finds the exact shapes of a game's moves in its SSA, where every spelling of a loop looks alike.
//!
//! A loop is taken out of the code only if all that it does is accounted for: each of its yields
//! has a shape, it cannot raise, and nothing that it computes is used after it. The method is
//! induction-variable analysis, with one run at the corner of the box for sets that have no formula.
//! It takes about as long as compiling, and stops early in a box too small to repay that.

mod affine;
mod cases;
mod paths;
mod rebase;
mod rest;
mod sets;
mod taint;
mod terms;

use grundy_core::{Atom, Axis, Coordinate, Family, Shapes, Term, Work};
use itertools::Itertools;
pub(crate) use rest::Rest;

use self::paths::{Paths, Ways};
use self::terms::{MAX_ATOM, Terms, count, is_minimum, mentions};
use crate::effort::Analysis;
use crate::ir::{Block, BlockData, End, Function, Inst, Value};
use crate::machine::Machine;
use crate::specialise::{Probe, Specialiser, Yield};

/// Why a yield has no shape.
type Opaque = &'static str;

const NESTED: Opaque = "its loop holds another loop with moves";
const NOT_INTS: Opaque = "it is not always so many positions of ints";
const TOO_COSTLY: Opaque = "using its shape would take longer than trying its moves";
/// The reasons that another box would not take away.
pub(crate) const HOLDS_IN_ANY_BOX: [Opaque; 2] = [NESTED, NOT_INTS];

/// What the search for shapes goes by.
struct Study<'a> {
    probe: &'a Probe,
    function: &'a Function,
    axes: &'a [Axis],
    machine: &'a mut Machine,
    /// Play goes up, so that loops are longest at the box's lowest corner.
    rises: bool,
    /// The latest families hold only where each value is at most so much.
    caps: Vec<(Value, i64)>,
}

/// A yield, and the block that ends with its marker.
type Placed<'a> = (&'a Yield, Block);

/// The moves of one yield, once its loop is reached. Opaque atoms are the numbers of SSA values.
type Found = Vec<Family>;

/// `text` is the rule file's, for the lines of its yields.
pub(crate) fn find(
    specialiser: &mut Specialiser,
    axes: &[Axis],
    text: &str,
) -> Option<(Shapes, Rest)> {
    let is_modest =
        |axis: &Axis| axis.low.unsigned_abs().saturating_add(axis.len) <= MAX_ATOM as u64;
    specialiser.machine.effort.begin(Analysis::Shapes, work_without_shapes(axes));
    let mut probe = axes.iter().all(is_modest).then(|| specialiser.probe(axes, false).ok())??;
    // The outer loop may be over a list of directions, which is too long to unroll for speed.
    if probe.may_unroll_further
        && nested_yields(&probe) > 0
        && let Ok(unrolled) = specialiser.probe(axes, true)
        && nested_yields(&unrolled) < nested_yields(&probe)
    {
        probe = unrolled;
    }
    rebase::rebase(&mut probe.functions[0]);
    let function = &probe.functions[0];
    let machine = &mut specialiser.machine;
    let mut study =
        Study { probe: &probe, function, axes, machine, rises: false, caps: Vec::new() };
    let (paths, mut edits, mut shapes) =
        (Paths::from(function, None), rest::Edits::default(), Shapes::default());
    let line =
        |placed: &Placed| 1 + text[..placed.0.span.start as usize].matches('\n').count() as u32;
    for (around, yields) in study.groups() {
        let start = around.map_or(yields[0].1, |id| function.loops[id].preheader);
        let reading = Work(if around.is_some() { 300 } else { 30 }) * function.size() as u64;
        let found = match around {
            _ if study.machine.effort.take(reading).is_err() => Err(TOO_COSTLY),
            Some(id) => study.loop_families(id, &yields),
            None => study.single_move(yields[0].0).map(|family| vec![vec![family]]),
        };
        let when = paths.ways(start).and_then(|ways| study.conditions(ways));
        let found = found.and_then(|found| match (around, &when) {
            (None, None) => Err("its condition is not made of comparisons of the arguments"),
            _ => {
                let always = [Vec::new()];
                let cases = when.as_deref().unwrap_or(&always).iter();
                let each = cases.cartesian_product(found.iter().flatten());
                let work =
                    each.fold(Work::ZERO, |sum, (case, family)| sum + work_of_using(family, case));
                study.machine.effort.take(work).map(|()| found).map_err(|_| TOO_COSTLY)
            }
        });
        let caps = std::mem::take(&mut study.caps);
        match found {
            Ok(found) => {
                let cases = when.unwrap_or_else(|| vec![vec![edits.reached(start) - 1]]);
                for (placed, families) in yields.iter().zip(found) {
                    edits.shaped.push(placed.0.marker);
                    for (case, family) in cases
                        .iter()
                        .flat_map(|case| families.iter().map(move |family| (case, family)))
                    {
                        let mut family = edits.export_terms(family, start);
                        family.line = line(placed);
                        family.when.extend(case.iter().cloned());
                        shapes.families.extend(tidy(family, axes));
                    }
                }
                edits.caps.extend(caps.into_iter().map(|(value, most)| (start, value, most)));
                edits.skipped.extend(around.and_then(|id| Some((id, function.way_past(id)?))));
            }
            Err(why) => shapes
                .left_opaque
                .extend(yields.iter().map(|placed| (line(placed), why.to_owned()))),
        }
    }
    shapes.left_opaque.sort();
    shapes.left_opaque.dedup();
    shapes.opaque_terms = edits.opaque_terms();
    let rest = edits.apply(&probe, axes);
    shapes.has_rest = rest.has_work();
    if !shapes.families.is_empty() {
        study.machine.effort.require(rest.compiling_work(study.machine)).ok()?;
    }
    Some((shapes, rest))
}

/// How many yields are in a loop within a loop.
fn nested_yields(probe: &Probe) -> usize {
    let function = &probe.functions[0];
    let is_nested = |data: &&BlockData| {
        matches!(data.end, End::Branch(test, ..) if matches!(function.inst(test), Inst::Marker(_)))
            && data.inside.is_some_and(|id| function.loops[id].parent.is_some())
    };
    function.blocks.iter().filter(is_nested).count()
}

/// About what compiled code takes for a box, if a move may go anywhere along an axis.
fn work_without_shapes(axes: &[Axis]) -> Work {
    let cell = axes.iter().fold(Work(20), |work, axis| work + Work(axis.len));
    axes.iter().fold(cell, |work, axis| work * axis.len)
}

/// About what the kernels take to reason about a family. They ask a few questions about each
/// coordinate, and each question has a case for every choice among the minima.
fn work_of_using(family: &Family, case: &[Term]) -> Work {
    let minima = |term| count(term, &is_minimum);
    let given = [&family.first, &family.last].into_iter().chain(&family.when).chain(case);
    let given: usize = given.map(minima).sum();
    let coordinates = family.parts.iter().flatten();
    coordinates.fold(Work::ZERO, |work, at| {
        let minima = (given + minima(&at.base)) as u64;
        work + Work(10_000) * (1 + minima) * (1 << minima.min(8))
    })
}

/// Drops conditions that say nothing, and a family that has no moves in the box.
fn tidy(mut family: Family, axes: &[Axis]) -> Option<Family> {
    let spans = (family.last.clone() - family.first.clone()).alternatives();
    let is_never = |term: &Term| term.bounds(axes).is_some_and(|(_, high)| high < 0);
    if family.when.iter().chain(&spans).any(is_never) {
        return None;
    }
    let is_always = |term: Term| term.bounds(axes).is_some_and(|(low, _)| low >= 0);
    family.when = family.when.iter().flat_map(Term::alternatives).collect();
    family.when.retain(|term| {
        !is_always(term.clone()) && !spans.iter().any(|span| is_always(term.clone() - span.clone()))
    });
    family.when.sort();
    family.when.dedup();
    Some(family)
}

impl<'a> Study<'a> {
    /// The yields of each outermost loop, and each other yield alone.
    fn groups(&self) -> Vec<(Option<usize>, Vec<Placed<'a>>)> {
        let (function, mut groups) = (self.function, Vec::<(Option<usize>, Vec<Placed>)>::new());
        for block in function.all_blocks() {
            let End::Branch(test, ..) = function.block(block).end else { continue };
            let Some(found) = self.probe.yields.iter().find(|found| found.marker == test) else {
                continue;
            };
            let around = std::iter::successors(function.block(block).inside, |&id| {
                function.loops[id].parent
            })
            .last();
            match groups.iter_mut().find(|group| around.is_some() && group.0 == around) {
                Some(group) => group.1.push((found, block)),
                None => groups.push((around, vec![(found, block)])),
            }
        }
        groups
    }

    /// The cases in which a block is reached, if they can be told from the arguments.
    fn conditions(&self, ways: &Ways) -> Option<Vec<Vec<Term>>> {
        let mut terms = Terms::new(self, None);
        let cases: Vec<_> =
            ways.iter().map(|way| terms.cases_of_all(way)).collect::<Option<Vec<_>>>()?.concat();
        cases.iter().flatten().all(|term| !mentions(term, &|_| true)).then_some(cases)
    }

    fn single_move(&self, found: &Yield) -> Result<Family, Opaque> {
        let mut terms = Terms::new(self, None);
        let parts = parts_of(found, |value| {
            let base = terms.of(value);
            (!mentions(&base, &|_| true)).then_some(Coordinate { base, step: 0 })
        })?;
        Ok(Family { line: 0, when: Vec::new(), first: 0.into(), last: 0.into(), only: None, parts })
    }

    fn loop_families(&mut self, id: usize, yields: &[Placed]) -> Result<Vec<Found>, Opaque> {
        if yields.iter().any(|placed| self.function.block(placed.1).inside != Some(id)) {
            return Err(NESTED);
        }
        self.function.way_past(id).ok_or("what follows its loop depends on how the loop ends")?;
        let paths = Paths::from(self.function, Some(id));
        let mut from_corner = |rises| {
            self.rises = rises;
            self.affine_families(id, yields, &paths).or_else(|why| {
                let found = self.set_families(id, yields, &paths);
                found.or_else(|| self.counted_set_families(id, yields, &paths)).ok_or(why)
            })
        };
        from_corner(false).or_else(|why| from_corner(true).map_err(|_| why))
    }

    fn is_marker(&self, value: Value) -> bool {
        matches!(self.function.inst(value), Inst::Marker(_))
    }

    /// The corner of the box, at which loops are run to learn their sets.
    fn corner(&self) -> Vec<i64> {
        let end = |axis: &Axis| axis.low + if self.rises { 0 } else { axis.len as i64 - 1 };
        self.axes.iter().map(end).collect()
    }

    /// Whether no position in the box gives the term a larger value than the corner does.
    fn peaks_at_corner(&self, term: &Term) -> bool {
        term.bounds(self.axes).is_some_and(|(_, high)| high == term.value(&self.corner(), &[]))
    }
}

fn parts_of(
    found: &Yield,
    mut coordinate: impl FnMut(Value) -> Option<Coordinate>,
) -> Result<Vec<Vec<Coordinate>>, Opaque> {
    let parts = found.parts.as_ref().ok_or(NOT_INTS)?;
    let part = |part: &Vec<Value>| part.iter().map(|&value| coordinate(value)).collect();
    parts.iter().map(part).collect::<Option<_>>().ok_or("the position that it leaves is not linear")
}

/// `term` less its multiple of `atom`, and that multiple.
fn split_off(term: &Term, atom: &Atom) -> (Term, i64) {
    let factor = term.factor_of(atom);
    (term.clone() - Term::from(atom.clone()) * factor, factor)
}
