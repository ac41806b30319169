//! A rule file as the engines see it: machine code where that works, the interpreter elsewhere.
//!
//! Every number that an engine passes is checked here, before code that trusts it runs.
#![allow(unsafe_code)]

use std::ops::{ControlFlow, Range};

use grundy_core::{
    Axis, Filled, Goal, Interner, KeyPlan, Lost, Place, Position, Readings, Result, Rules,
    RulesFactory, Shapes, SharedCells, Stop, Width, Work, key,
};
use grundy_rules::Interpreted;

use crate::effort::Analysis;
use crate::lister::Lister;
use crate::runner::{Ended, Lazy};
use crate::shapes;
use crate::specialise::{Cause, Keys, Reason, Specialiser, StopAt, fill_arg};

/// The most cells in one call, after which the budget hears of them.
const MAX_RUN: u64 = 1 << 14;
/// The least that the interpreter takes for a position.
const INTERPRETED_POSITION: Work = Work(150);

pub struct Compiled {
    interpreted: Interpreted,
    /// Made when the engine first asks for speed.
    fast: Option<Box<Fast>>,
    is_twin: bool,
}

struct Fast {
    specialiser: Specialiser,
    /// The layout's, if its fields are all ints.
    axes: Vec<Axis>,
    fillable_axes: Vec<Axis>,
    /// How many keys are packed ones.
    packed_keys: u64,
    /// For packed keys with each [`StopAt`], and then for all keys.
    expanders: [Lazy; 4],
    enterers: (Vec<Axis>, [Lazy; 2]),
    filler: (Option<(Width, Goal)>, Lazy),
    /// Whether a filler has been compiled under this plan.
    has_filled: bool,
    rest: Option<shapes::Rest>,
    /// What was found for an earlier box, if that was no family at all.
    shapeless: Option<Shapes>,
    args: Vec<i64>,
    lister: Lister,
    marks: Vec<u32>,
    /// No mark is as large.
    next_stamp: u64,
}

impl Compiled {
    pub fn new(interpreted: Interpreted) -> Self {
        Compiled { interpreted, fast: None, is_twin: false }
    }
}

impl Rules for Compiled {
    fn options(
        &mut self,
        position: &Position,
        visit: &mut dyn FnMut(&[Position]) -> ControlFlow<()>,
    ) -> Result<()> {
        self.interpreted.options(position, visit)
    }

    fn canonical(&mut self, position: Position) -> Result<Position> {
        self.interpreted.canonical(position)
    }

    fn has_canonical(&self) -> bool {
        self.interpreted.has_canonical()
    }

    fn canonical_place(&self) -> Option<Place> {
        self.interpreted.canonical_place()
    }

    fn readings(&self, sample: &Position) -> Option<Box<dyn Readings>> {
        self.interpreted.readings(sample)
    }

    fn enter(&mut self, typed: &Position) -> Result<Option<Vec<Position>>> {
        self.interpreted.enter(typed)
    }

    fn enters_as_typed(&self) -> bool {
        let module = self.interpreted.module();
        let has_defaults =
            module.moves_signature().parameters.iter().any(|parameter| parameter.default.is_some());
        !has_defaults && (self.interpreted.is_raw() || !(module.has_start() || module.has_valid()))
    }

    fn shapes(&mut self) -> Result<Option<Shapes>> {
        let Some(fast) = self.fast.as_mut().filter(|fast| !fast.axes.is_empty()) else {
            return Ok(None);
        };
        if fast.shapeless.is_some() {
            return Ok(fast.shapeless.clone());
        }
        let found = shapes::find(
            &mut fast.specialiser,
            &fast.axes,
            &self.interpreted.module().program().text,
        );
        self.interpreted.budget().check()?;
        let (shapes, rest) = found.unzip();
        fast.rest = rest;
        fast.shapeless = shapes.clone().filter(|shapes| {
            shapes.families.is_empty()
                && shapes
                    .left_opaque
                    .iter()
                    .all(|(_, why)| shapes::HOLDS_IN_ANY_BOX.contains(&why.as_str()))
        });
        Ok(shapes)
    }

    fn rest(&mut self, key: u64, options: &mut Vec<u64>, opaque: &mut [i64]) -> Result<bool> {
        let Some(Fast { specialiser, rest: Some(rest), packed_keys, .. }) =
            self.fast.as_deref_mut()
        else {
            return Ok(false);
        };
        assert!(key < *packed_keys);
        let has_run = rest.run(&mut specialiser.machine, key, options, opaque);
        self.interpreted.budget().check().map(|()| has_run)
    }

    fn prepare(&mut self, plan: &KeyPlan) {
        let (module, budget) = (self.interpreted.module(), self.interpreted.budget());
        let (mut specialiser, lister, [.., general], shapeless) = match self.fast.take() {
            Some(old) => (old.specialiser, old.lister, old.expanders, old.shapeless),
            None => (
                Specialiser::new(Some(module.clone()), budget.clone()),
                Lister::default(),
                Default::default(),
                None,
            ),
        };
        // The general code leaves packing to the runtime, so it serves any layout.
        let general = if specialiser.lists_alike(plan) { general } else { Lazy::Unbuilt };
        specialiser.plan(plan);
        specialiser.machine.effort.is_twin = self.is_twin;
        self.fast = Some(Box::new(Fast {
            specialiser,
            axes: plan.layout.axes().unwrap_or_default(),
            fillable_axes: plan.layout.fillable_axes().unwrap_or_default(),
            packed_keys: if plan.layout.fields.is_empty() { 0 } else { plan.layout.size() },
            expanders: [Lazy::Unbuilt, Lazy::Unbuilt, Lazy::Unbuilt, general],
            shapeless,
            enterers: Default::default(),
            filler: Default::default(),
            has_filled: false,
            rest: None,
            args: Vec::new(),
            lister,
            marks: Vec::new(),
            next_stamp: 1,
        }));
    }

    fn expand(
        &mut self,
        key: u64,
        interner: &mut Interner,
        options: &mut Vec<u64>,
    ) -> Result<bool> {
        self.fast.as_mut().map_or(Ok(false), |fast| fast.expand(key, None, interner, options))
    }

    fn expand_to_win(
        &mut self,
        key: u64,
        lost: Lost,
        interner: &mut Interner,
        options: &mut Vec<u64>,
    ) -> Result<bool> {
        let Some(fast) = &mut self.fast else { return Ok(false) };
        fast.expand(key, Some(lost), interner, options)
    }

    fn enter_ints(
        &mut self,
        axes: &[Axis],
        ints: &[i64],
        interner: &mut Interner,
        options: &mut Vec<u64>,
    ) -> Result<bool> {
        let Some(fast) = &mut self.fast else { return Ok(false) };
        assert!(
            ints.len() == axes.len()
                && axes.iter().zip(ints).all(|(axis, &int)| axis.code(int).is_some())
        );
        if fast.enterers.0 != axes {
            fast.enterers = (axes.to_vec(), Default::default());
        }
        let raw = self.interpreted.is_raw();
        let build = |specialiser: &mut Specialiser, keys| specialiser.enterer(keys, axes, raw);
        let code = (&mut fast.specialiser, fast.enterers.1.each_mut());
        fast.args.resize(2 + ints.len(), 0);
        fast.args[2..].copy_from_slice(ints);
        // SAFETY: each int is within the axis for which the code was built.
        unsafe {
            fast.lister.append(code, fast.packed_keys > 0, &mut fast.args, interner, options, build)
        }
    }

    fn twin(&self) -> Option<RulesFactory> {
        let (module, raw) = (self.interpreted.module().clone(), self.interpreted.is_raw());
        let budget = self.interpreted.budget().clone();
        Some(Box::new(move || {
            let interpreted = Interpreted::new(module, raw, budget);
            Box::new(Compiled { interpreted, fast: None, is_twin: true })
        }))
    }

    fn fill_shared(&mut self, cells: SharedCells, run: Range<u64>, goal: Goal) -> Result<Filled> {
        match &mut self.fast {
            Some(fast) if !fast.fillable_axes.is_empty() => {
                let filled = fast.fill(cells, run, goal);
                let settled = fast.specialiser.machine.settle();
                filled.and_then(|filled| settled.map(|()| filled))
            }
            _ => Ok(Filled { next: run.start, stop: Stop::Declined }),
        }
    }

    fn explain(&self) -> Vec<String> {
        let Some(fast) = &self.fast else { return self.interpreted.explain() };
        let program = self.interpreted.module().program();
        let all = || fast.expanders.iter().chain(&fast.enterers.1).chain([&fast.filler.1]);
        let mut lines = self.interpreted.explain();
        match all().find_map(|code| if let Lazy::Impossible(why) = code { Some(why) } else { None })
        {
            Some(why) => lines.push(format!("the interpreter ran the rules, as {why}")),
            None if !all().any(|code| matches!(code, Lazy::Built(_)))
                && all().any(|code| matches!(code, Lazy::Postponed(_))) =>
            {
                lines.push("the interpreter ran the rules, as compiling would take longer".into());
            }
            None => lines.push("the rules were compiled to machine code".into()),
        }
        let mut declined: Vec<_> = (fast.lister.declined.iter())
            .map(|(reason, count)| {
                let line = 1 + program.text[..reason.span.start as usize].matches('\n').count();
                let why = match &reason.cause {
                    Cause::Unsupported(what) => format!("the compiler has no code for {what}"),
                    Cause::ArenaFull => "its temporary values are too large".into(),
                    _ => "it raises an error or meets a value that the compiler has no code for"
                        .into(),
                };
                (
                    std::cmp::Reverse(*count),
                    format!(
                        "the interpreter ran {count} positions again, because of {}:{line}: {why}",
                        program.file
                    ),
                )
            })
            .collect();
        declined.sort();
        lines.extend(declined.into_iter().map(|(_, line)| line));
        lines
    }
}

impl Fast {
    #[inline(always)]
    fn expand(
        &mut self,
        key: u64,
        lost: Option<Lost>,
        interner: &mut Interner,
        options: &mut Vec<u64>,
    ) -> Result<bool> {
        let is_packed = key < self.packed_keys;
        assert!(is_packed || key & key::INTERNED != 0);
        let (stop, [a, b, c]) = match lost {
            Some(Lost::Among(set)) => (StopAt::Losers, set.parts()),
            Some(Lost::In(cells))
                if (cells.count(), cells.width().bytes()) == (self.packed_keys, 1) =>
            {
                (StopAt::Cells, [cells.address(), 0, 0])
            }
            _ => (StopAt::End, [0; 3]),
        };
        let [packed @ .., general] = &mut self.expanders;
        let codes = [&mut packed[stop as usize], general];
        let mut args = [0, 0, key.cast_signed(), a as i64, b as i64, c as i64];
        let build = |specialiser: &mut Specialiser, keys| {
            specialiser.expander(keys, if keys == Keys::Packed { stop } else { StopAt::End })
        };
        // SAFETY: the key is within the layout, or else goes to the interner, which checks it. Code
        // that stops early has the parts of a set of losers, or a byte for every key.
        unsafe {
            let code = (&mut self.specialiser, codes);
            self.lister.append(code, is_packed, &mut args, interner, options, build)
        }
    }

    fn fill(&mut self, cells: SharedCells, run: Range<u64>, goal: Goal) -> Result<Filled> {
        let width = cells.width();
        assert!(run.end <= self.packed_keys && cells.count() == self.packed_keys);
        if self.filler.0 != Some((width, goal)) {
            self.filler = (Some((width, goal)), Lazy::Unbuilt);
            self.marks = vec![0; 1 + (1 << (8 * width.bytes().min(2)))];
        }
        self.args.resize(fill_arg::CODES + self.fillable_axes.len(), 0);
        let (mut next, saving) = (run.start, INTERPRETED_POSITION * self.packed_keys);
        while next < run.end {
            let mut rest = next;
            for (code, axis) in
                self.args[fill_arg::CODES..].iter_mut().zip(&self.fillable_axes).skip(1).rev()
            {
                (*code, rest) = ((rest % axis.len) as i64, rest / axis.len);
            }
            self.args[fill_arg::CODES] = rest as i64;
            let (first, row) = (
                self.args[self.args.len() - 1],
                self.fillable_axes[self.fillable_axes.len() - 1].len,
            );
            let count = (run.end - next).min(row - first as u64).min(MAX_RUN);
            if self.next_stamp + count > u32::MAX.into() {
                self.marks.fill(0);
                self.next_stamp = 1;
            }
            // The code loads and stores whole, aligned cells, as relaxed atomics do.
            self.args[fill_arg::CELLS] = cells.address() as i64;
            self.args[fill_arg::MARKS] = self.marks.as_mut_ptr() as i64;
            self.args[fill_arg::VALUES] = self.marks.len() as i64 - 1;
            self.args[fill_arg::STAMP] = self.next_stamp as i64 - first;
            self.args[fill_arg::STOP] = first + count as i64;
            self.args[fill_arg::REACHED] = first;
            let build = |specialiser: &mut Specialiser| {
                specialiser.filler(&self.fillable_axes, width, goal)
            };
            let analysis = if self.has_filled { Analysis::Mending } else { Analysis::Compiling };
            let built = self.filler.1.build(&mut self.specialiser, analysis, saving, build);
            self.has_filled |= matches!(self.filler.1, Lazy::Built(_));
            built?;
            let ticks = self.filler.1.ticks();
            // SAFETY: there is a cell of this width for every key, the codes are within their axes,
            // and there is a mark for each value that the code may meet.
            let ended = unsafe { self.filler.1.run(&mut self.specialiser, &mut self.args) };
            let has_returned = matches!(ended, Ok(Ended::Returned(_)));
            let done = (self.args[fill_arg::REACHED] - first) as u64 + u64::from(has_returned);
            self.next_stamp += done + 1;
            next += done;
            let machine = &mut self.specialiser.machine;
            machine.charge(ticks * done as i64)?;
            let stop = match ended? {
                Ended::Returned(_) | Ended::Retry => continue,
                Ended::GaveUp(Reason { cause: Cause::BufferFull, .. }) => {
                    machine.context().budget.afford(2 * size_of_val(&self.marks[..]))?;
                    self.marks.resize(2 * self.marks.len(), 0);
                    continue;
                }
                Ended::GaveUp(Reason { cause: Cause::Widen, .. }) => Stop::Widen,
                Ended::GaveUp(_) | Ended::NotYet => Stop::Blocked,
                Ended::NoCode => Stop::Declined,
            };
            return Ok(Filled { next, stop });
        }
        Ok(Filled { next, stop: Stop::Done })
    }
}
