//! Runs as much of a slow top level as it can in machine code.

use grundy_core::Budget;
use grundy_rules::snapshot::{Datum, Object, Snapshot};
use grundy_rules::tree::Program;

use crate::runtime::{Context, Exporter, Word};
use crate::specialise::{Cause, Export, Specialiser};

/// The globals after the first so many statements, or `None` if none could be run.
pub fn run_top_level(program: &Program, budget: &Budget) -> Option<(Snapshot, usize)> {
    let mut specialiser = Specialiser::new(None, budget.clone());
    let mut count = program.body.len();
    while count > 0 {
        let (unit, exports, outputs) = specialiser.top_level(program, count).ok()?;
        let mut args = vec![0; outputs];
        #[allow(unsafe_code)]
        // SAFETY: the code reads no argument, and writes as many as `outputs`.
        let result = unsafe { specialiser.machine.run(&unit.code, &mut args) };
        if let Err(limit) = specialiser.machine.settle().and_then(|()| budget.check()) {
            let reason = result.err().map(|exit| &unit.reasons[exit.0 as usize]);
            let span = reason.map(|it| it.span).filter(|span| span.end > 0);
            span.into_iter().for_each(|span| budget.note_line(&limit, program.place(span)));
            return None;
        }
        let context = specialiser.machine.context();
        let Err(exit) = result else {
            let mut reader =
                Reader { context, args: &args, exporter: Exporter::new(budget.clone()) };
            let globals = exports
                .iter()
                .map(|export| export.as_ref().map_or(Some(None), |export| reader.global(export)));
            let globals = globals.collect::<Option<_>>()?;
            return Some((Snapshot { globals, objects: reader.exporter.objects }, count));
        };
        context.tables.clear();
        let reason = &unit.reasons[exit.0 as usize];
        match reason.cause {
            Cause::Lost(speculation) => specialiser.concede(speculation),
            ref cause
                if (*cause == Cause::ArenaFull || context.arena.ran_out)
                    && context.arena.enlarge() => {}
            _ => count = reason.statement,
        }
    }
    None
}

struct Reader<'a> {
    context: &'a mut Context,
    args: &'a [i64],
    exporter: Exporter,
}

impl Reader<'_> {
    /// The inner `None` is an unbound name.
    fn global(&mut self, export: &Export) -> Option<Option<Datum>> {
        match export {
            Export::Maybe(flag, _) if self.args[*flag] == 0 => Some(None),
            _ => self.datum(export).map(Some),
        }
    }

    fn datum(&mut self, export: &Export) -> Option<Datum> {
        match export {
            Export::Known(datum) => Some(datum.clone()),
            Export::Maybe(_, export) => self.datum(export),
            Export::Word(at) => {
                #[allow(unsafe_code)]
                // SAFETY: the code left a word there, and the arena is as it left it.
                let word = unsafe { Word::from_bits(self.args[*at]) };
                self.exporter.export(word)
            }
            Export::Table(at) => {
                self.exporter.export_table(self.context, Word::immediate(self.args[*at])?)
            }
            Export::Range(places) => {
                let [start, stop, step] = places.map(|at| self.args[at]);
                Some(Datum::Range { start, stop, step })
            }
            Export::Function { function, defaults, is_cached } => {
                let defaults =
                    defaults.iter().map(|default| self.datum(default)).collect::<Option<_>>()?;
                let function = self.exporter.add(Object::Function {
                    function: function.clone(),
                    defaults,
                    captured: Vec::new(),
                });
                Some(if *is_cached {
                    self.exporter.add(Object::Cached {
                        function,
                        results: Vec::new(),
                        typed: false,
                    })
                } else {
                    function
                })
            }
        }
    }
}
