//! Rules on tuples, strings and sets of any length, as terms over arrays.
//!
//! The rule file is run with its position unknown. A collection is kept in the form of a
//! comprehension, and is turned into a function of the place where it is indexed. A model is exact
//! at every length, or else there is none, and it is compared with the interpreter before it is
//! given out.
//!
//! `runner` holds the state of the run, and `facts` folds away the tests that its path decides. `loops`
//! runs a body once for all its turns, with `carried`, `forms` and `jumps`. `families` writes the
//! result as a model. Most methods and library functions are spelt in Python, in `_derived.py`.

mod builtins;
mod calls;
mod carried;
mod collections;
mod comparisons;
mod constants;
mod expressions;
mod facts;
mod families;
mod folds;
mod forms;
mod jumps;
mod lines;
mod loops;
mod methods;
mod repeats;
mod rows;
mod runner;
mod sets;
mod slices;
mod statements;
#[cfg(test)]
mod tests;
mod trees;
mod value;
mod verify;

use std::sync::Arc;

use grundy_core::Budget;
use grundy_model::Packing;
use grundy_model::arrays::{Kind, Model};
use grundy_model::model::Obstacle;
use grundy_rules::{Module, Signature};

use self::calls::Args;
use self::families::Layout;
use self::runner::{Attempt, Run, Runner, TOO_MANY};
pub use self::trees::tree_model;
use self::value::{Node, Seq, Type, Value};

/// Terms are walked by recursion, and the limit on work lets one be some thousands deep.
const STACK: usize = 64 << 20;

/// `typed` and `packing` say what the user types: with `raw`, all the arguments of `moves`. An error
/// says in one line what could not be followed.
pub fn array_model(
    module: &Arc<Module>,
    raw: bool,
    typed: &[(String, Kind)],
    packing: Packing,
    budget: &Budget,
) -> Result<Model, String> {
    let typed = Layout { arguments: typed.to_vec(), packing };
    stacker::grow(STACK, || {
        let (model, layout) = read(module, raw, &typed, budget).map_err(|it| it.to_string())?;
        verify::Check::new(module, raw, &model, [&typed, &layout], budget).run(verify::QUICK)?;
        Ok(model)
    })
}

/// Also gives the form of the positions of `moves`.
fn read(module: &Module, raw: bool, typed: &Layout, budget: &Budget) -> Run<(Model, Layout)> {
    let read = |attempt| {
        let mut runner = Runner::new(module, attempt, budget);
        let position = runner.unknown(typed)?;
        let valid = match module.has_valid() && !raw {
            true => runner.hook("valid", &position).and_then(|valid| runner.truth(&valid))?,
            false => true.into(),
        };
        runner.definite(&valid)?;
        runner.assume(&valid);
        let start = runner.start(raw, &position)?;
        let layout = runner.layout(&start, (raw || !module.has_start()).then_some(typed))?;
        let starts = runner.families(&[Node::One(start)], &layout, typed)?;
        let entry_faults = runner.named_faults(typed)?;

        let mut runner = Runner::new(module, attempt, budget);
        let position = runner.unknown(&layout)?;
        let moves =
            runner.moves(&position).and_then(|it| runner.families(&it, &layout, &layout))?;
        let (typed, arguments) = (typed.arguments.clone(), layout.arguments.clone());
        let faults = runner.named_faults(&layout)?;
        Ok((
            Model { typed, valid, starts, entry_faults, arguments, moves, faults, is_tree: false },
            layout,
        ))
    };
    // The later obstacle is the one to mend, unless unrolling has only made more work.
    [Attempt::Literal, Attempt::Presuming].into_iter().fold(
        read(Attempt::Plain),
        |earlier, next| {
            earlier.or_else(|old: Obstacle| {
                read(next)
                    .map_err(|new: Obstacle| if new.construct == TOO_MANY { old } else { new })
            })
        },
    )
}

impl Runner<'_> {
    fn hook(&mut self, name: &str, position: &Value) -> Run<Value> {
        let signature = self.module.hook_signature(name);
        let (Some(Signature { span, several, .. }), Some(datum)) =
            (signature, self.module.global(name))
        else {
            return self.refuse(format!("no `{name}`"));
        };
        self.span = span;
        let Value::Function(closure) = self.datum(datum, 0)? else {
            return self.refuse(format!("a `{name}` that is no plain function"));
        };
        let mut args = Args::default();
        match position.as_seq().filter(|seq| several && seq.kind == Type::Tuple) {
            Some(seq) => args.spread(&seq),
            None => args.values.push(position.clone()),
        }
        self.enter(&closure, args)
    }

    fn start(&mut self, raw: bool, typed: &Value) -> Run<Value> {
        if self.module.has_start() && !raw {
            return self.hook("start", typed).and_then(|start| self.content(&start));
        }
        let is_wrapped =
            self.module.moves_signature().several && !self.module.typed_signature(raw).several;
        Ok(if is_wrapped { Value::tuple([typed.clone()]) } else { typed.clone() })
    }

    fn moves(&mut self, position: &Value) -> Run<Vec<Node>> {
        let moves = self.hook("moves", position)?;
        let all = self.cell(Seq::new(Type::Iterator, Vec::new()).into());
        self.cases(&moves, &mut |this, moves| {
            let is_position = |side: &&Value| {
                side.as_seq().is_some_and(|seq| matches!(seq.kind, Type::Tuple | Type::Text))
            };
            match this.content(moves)? {
                // A loop over the moves of a subtree would raise.
                Value::None if this.is_tree => this.raise(),
                Value::None | Value::Never => Ok(Value::None),
                content if content.sides().iter().any(is_position) => this.raise(),
                _ => this.extend(all, moves).map(|()| Value::None),
            }
        })?;
        Ok(self.items(&Value::Object(all))?.nodes.clone())
    }
}
