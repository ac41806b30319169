//! Code that runs the first statements of a top level, and leaves the globals in its arguments.

use std::sync::Arc;

use grundy_rules::snapshot::Datum;
use grundy_rules::tree::{Function, Program};

use crate::effort::Refusal;
use crate::ir::{Address, Binary, Value};
use crate::runtime::Word;
use crate::specialise::control::statements::{Frame, Scope};
use crate::specialise::state::hints::Site;
use crate::specialise::state::value::{Preset, Slot, Val};
use crate::specialise::{Specialiser, Step, Unit};

/// How to read a global back. Each number is the place of an argument.
#[derive(Clone, Debug)]
pub(crate) enum Export {
    Known(Datum),
    Word(usize),
    /// The table's address, as a small int.
    Table(usize),
    /// Start, stop and step.
    Range([usize; 3]),
    Function {
        function: Arc<Function>,
        defaults: Vec<Export>,
        is_cached: bool,
    },
    /// Only if this argument is not zero.
    Maybe(usize, Box<Export>),
}

/// Whether a global with this value could not be read back.
fn is_stuck(value: &Val) -> bool {
    match value {
        Val::Function(closure) => {
            !closure.captures.is_empty()
                || (closure.defaults.iter())
                    .any(|preset| matches!(preset, Preset::Live(value) if is_stuck(value)))
        }
        Val::Maybe(_, value) => is_stuck(value),
        Val::Builtin(_) | Val::Module(_) => false,
        _ => value.holds(&Val::is_static),
    }
}

impl Specialiser {
    /// Gives the code for `count` statements, how to read each global, and how many arguments it needs.
    pub(crate) fn top_level(
        &mut self,
        program: &Program,
        count: usize,
    ) -> Result<(Unit, Vec<Option<Export>>, usize), Refusal> {
        let (mut exports, mut outputs) = (Vec::new(), Vec::new());
        let unit = self.unit("top level", |s, args| {
            let frame = Frame::new(s.fresh("top level"), &[], false);
            let scope = Scope {
                frame: &frame,
                returns: None,
                consumer: None,
                stream: None,
                is_outermost: true,
                in_loop: None,
            };
            for (index, statement) in program.body[..count].chunks(1).enumerate() {
                s.exits.statement = index;
                s.run(statement, scope)?;
                if s.body.env.iter().any(|(slot, value)| slot.0 == Site::ROOT && is_stuck(value)) {
                    return s.unsupported("a global iterator or closure");
                }
            }
            outputs.clear();
            let globals = (0..program.globals.len() as u32).map(|index| Slot(Site::ROOT, index));
            // Every dormant global is woken in one pass.
            let values: Vec<_> = globals.map(|slot| s.wake_here(slot)).collect();
            exports = values
                .into_iter()
                .map(|value| value.map(|value| s.export(value, &mut outputs)).transpose())
                .collect::<Step<_>>()?;
            outputs
                .iter()
                .zip(0..)
                .for_each(|(&value, at)| s.b.store(Address::word(args, 8 * at), value, None));
            Ok(s.b.constant(Word::NONE.bits()))
        })?;
        Ok((unit, exports, outputs.len()))
    }

    fn export(&mut self, value: Val, outputs: &mut Vec<Value>) -> Step<Export> {
        let mut output = |value| {
            outputs.push(value);
            outputs.len() - 1
        };
        Ok(match value {
            Val::Builtin(name) => Export::Known(Datum::Builtin(name)),
            Val::Module(name) => Export::Known(Datum::Module(name)),
            Val::Range(parts) => Export::Range(parts.map(output)),
            Val::Table(_, view, _) => {
                Export::Table(output(self.b.with(Binary::Shl, view.items, 1)))
            }
            Val::Maybe(flag, value) => {
                let word = self.choose(
                    flag,
                    |s| s.word(Val::clone(&value)).map(Val::Int),
                    |_| Ok(Val::Int(flag)),
                )?;
                Export::Maybe(output(flag), Box::new(Export::Word(output(self.int(word)?))))
            }
            Val::Function(closure) => {
                let default = |preset: &Preset| match preset {
                    Preset::Frozen(datum) => Ok(Export::Known(datum.clone())),
                    Preset::Live(value) => self.export(value.clone(), outputs),
                };
                let defaults = closure.defaults.iter().map(default).collect::<Step<_>>()?;
                Export::Function {
                    function: closure.function.clone(),
                    defaults,
                    is_cached: closure.cache.is_some(),
                }
            }
            _ => Export::Word(output(self.word(value)?)),
        })
    }
}
