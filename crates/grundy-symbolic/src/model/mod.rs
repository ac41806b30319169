//! Rules on ints, as expressions: the rule file is run with its arguments unknown.
//!
//! This is symbolic execution, in which both sides of a choice are merged and a loop becomes a counter.
//! A model is exact for all integers, or else there is none, and it is compared with the interpreter
//! before it is given out. The cases can double at each choice, so the steps are counted and limited.

mod algebra;
mod builtins;
mod collections;
mod counters;
mod dicts;
mod divisors;
mod ends;
mod expressions;
mod factoring;
mod floats;
mod loops;
mod rehearsal;
mod runner;
mod runs;
mod searches;
mod sieves;
mod statements;
mod subsets;
mod value;
mod verify;

use std::sync::Arc;

use grundy_core::Budget;
use grundy_model::expr::{Binary, Expr};
use grundy_model::model::{Counter, Entry, Family, Model, Obstacle, Part, Region, Step};
use grundy_rules::snapshot::Datum;
use grundy_rules::tree::{ExprKind, Span, Var};
use grundy_rules::{Module, Signature};

use self::algebra::{FALSE, TRUE, add, binary, choice, mentions, sub};
use self::runner::{Manner, Run, Runner, TOO_MANY_CASES};
use self::value::{Kind, Piece, Value, counters, rename, renamed};
pub(crate) use self::verify::positions;
use crate::tree::{Node, nodes};

const SURE: Manner = Manner { may_presume: false, has_limits: false, longest_listed: 64 };
const PRESUMING: Manner = Manner { may_presume: true, ..SURE };
const PROVING: Manner = Manner { has_limits: true, ..PRESUMING };
/// Where writing ranges out makes too many cases, only so long a one is.
const SHORTEST_LISTED: i64 = 4;

/// With `raw`, the user types the arguments of `moves`. With a `length`, its one argument is a
/// tuple of so many ints. An obstacle says nothing of the rules if the budget has run out.
pub fn model(
    module: &Arc<Module>,
    raw: bool,
    length: Option<usize>,
    budget: &Budget,
) -> Result<Model, Obstacle> {
    let reader = Reader { module, length, constants: &[], budget, manner: PRESUMING };
    let model = read(module, reader, raw)?;
    model.refuse_runs().map(|()| model)
}

/// As [`model`], for a prover. A move may also leave any number of different parts, and the rules may
/// use sieves and floats.
pub fn model_with_runs(
    module: &Arc<Module>,
    raw: bool,
    length: Option<usize>,
    budget: &Budget,
) -> Result<Model, Obstacle> {
    read(module, Reader { module, length, constants: &[], budget, manner: PROVING }, raw)
}

/// A model of `moves` that presumes nothing, for a reader that only samples its faults.
pub(crate) fn sure_model(module: &Arc<Module>, budget: &Budget) -> Result<Model, Obstacle> {
    sure_model_of(module, None, budget)
}

/// As [`sure_model`], with a `length` as in [`model`].
pub(crate) fn sure_model_of(
    module: &Arc<Module>,
    length: Option<usize>,
    budget: &Budget,
) -> Result<Model, Obstacle> {
    let reader = Reader { module, length, constants: &[], budget, manner: SURE };
    let model = read(module, reader, true)?;
    model.refuse_runs().map(|()| model)
}

/// As [`model_with_runs`], with no runs, and with some of the file's int constants as the last arguments of every position.
pub fn model_over(
    module: &Arc<Module>,
    raw: bool,
    constants: &[&str],
    budget: &Budget,
) -> Result<Model, Obstacle> {
    let program = module.program();
    let index = |name: &&str| {
        program.globals.iter().position(|known| **known == **name).map(|at| at as u32)
    };
    let constants: Vec<u32> = constants.iter().filter_map(index).collect();
    // Whatever the top level works out from a constant is frozen at the present value.
    let may_use = |node: &Node| match node {
        Node::Expr(expr) => match expr.kind {
            ExprKind::Var(Var::Global(index)) => constants.contains(&index),
            ref kind => matches!(kind, ExprKind::Call { .. } | ExprKind::Comprehension { .. }),
        },
        _ => false,
    };
    let assignments = |index: &u32| {
        nodes(&program.body).filter(|node| node.assigned() == Some(Var::Global(*index))).count()
    };
    if nodes(&program.body).any(|node| may_use(&node))
        || constants.iter().any(|index| assignments(index) != 1)
    {
        return Err(Obstacle {
            line: 0,
            construct: "a top level that may work with the constant".into(),
        });
    }
    let model = read(
        module,
        Reader { module, length: None, constants: &constants, budget, manner: PROVING },
        raw,
    )?;
    model.refuse_runs().map(|()| model)
}

fn read(module: &Arc<Module>, mut reader: Reader, raw: bool) -> Result<Model, Obstacle> {
    read_once(module, &reader, raw).or_else(|obstacle| {
        if obstacle.construct != TOO_MANY_CASES || reader.budget.check().is_err() {
            return Err(obstacle);
        }
        reader.manner.longest_listed = SHORTEST_LISTED;
        read_once(module, &reader, raw).map_err(|_| obstacle)
    })
}

fn read_once(module: &Arc<Module>, reader: &Reader, raw: bool) -> Result<Model, Obstacle> {
    let arguments = reader.names(module.moves_signature())?;
    let mut runner = reader.runner(arguments.len());
    let options = reader.hook(&mut runner, "moves", arguments.len())?;
    let (mut moves, mut runs) = (Vec::new(), Vec::new());
    for (steps, options) in options.cases() {
        if matches!(options, Value::None) {
            continue;
        } else if collections::kind(options)
            .is_none_or(|kind| matches!(kind, Kind::Tuple | Kind::View))
        {
            return runner.refuse("a `return` of what is not a list of moves");
        }
        for piece in runner.pieces(options)?.0 {
            let piece = Piece { steps: [steps.clone(), piece.steps].concat(), ..piece };
            reader.families(&mut runner, piece, arguments.len(), (&mut moves, &mut runs))?;
        }
    }
    let faults = reader.faults(&runner, arguments.len());
    let exprs = |family: &Family| {
        let parts =
            family.parts.iter().flat_map(|part| part.arguments.iter().chain([&part.copies]));
        (family.region.line, [family.region.conditions(), parts.cloned().collect()].concat())
    };
    let all =
        moves.iter().map(exprs).chain(faults.iter().map(|fault| (fault.line, fault.conditions())));
    let in_runs = runs.iter().map(|run| {
        let region = Region { line: 0, steps: run.steps.clone() };
        (moves[run.family].region.line, [region.conditions(), run.arguments.clone()].concat())
    });
    if let Some((line, _)) =
        all.chain(in_runs).find(|(_, exprs)| exprs.iter().any(divisors::has_placeholder))
    {
        return Err(Obstacle {
            line,
            construct: "a use of a number that is only partly factored".into(),
        });
    }
    let arguments = reader.with_constants(arguments);
    let entry = if raw { Entry::plain(arguments.clone()) } else { reader.entry()? };
    let model = Model { arguments, moves, runs, faults, entry, limits: runner.limits };
    let value = |&index: &u32| match module.snapshot().globals[index as usize] {
        Some(Datum::Int(value)) => Ok(value.into()),
        _ => Err(Obstacle { line: 0, construct: "a constant that is no int".into() }),
    };
    let constants = reader.constants.iter().map(value).collect::<Result<Vec<_>, _>>()?;
    verify::agrees(&model, module, raw, reader.length, &constants, reader.budget).map(|()| model)
}

/// The module's function `name` of so many ints, as an expression that has no value where it may
/// raise. Functions that are named as in a law's text are taken to be those.
pub fn formula(
    module: &Module,
    name: &str,
    arity: usize,
    length: Option<usize>,
    budget: &Budget,
) -> Result<Expr, Obstacle> {
    let reader = Reader { module, length, constants: &[], budget, manner: SURE };
    let mut runner = reader.runner(arity);
    for name in builtins::OF_LAWS {
        if let Some(Datum::Object(index)) = module.global(name) {
            runner.objects.insert(*index, Value::Named(name.into()));
        }
    }
    let value = reader.hook(&mut runner, name, arity).and_then(|value| runner.int(&value))?;
    let undefined = Expr::binary(Binary::Div, TRUE, FALSE);
    runner.faults.iter().try_fold(value, |value, fault| {
        let fails = Runner::condition(&fault.steps, 0).ok_or_else(|| runner.obstacle("a loop"))?;
        Ok(choice(fails, undefined.clone(), value))
    })
}

struct Reader<'a> {
    module: &'a Module,
    length: Option<usize>,
    /// The globals that are read as further arguments.
    constants: &'a [u32],
    budget: &'a Budget,
    manner: Manner,
}

impl<'a> Reader<'a> {
    fn runner(&self, arity: usize) -> Runner<'a> {
        let (steps, frames, calls, faults, objects) = Default::default();
        let (module, budget, span) = (self.module, self.budget, self.module.moves_signature().span);
        Runner {
            module,
            budget,
            constants: self.constants.iter().copied().zip(arity..).collect(),
            steps,
            is_dead: false,
            frames,
            calls,
            faults,
            objects,
            limits: Vec::new(),
            vars: arity + self.constants.len(),
            loose: 0,
            rehearsals: 0,
            span,
            work: 0,
            manner: self.manner,
        }
    }

    fn with_constants(&self, mut names: Vec<String>) -> Vec<String> {
        names.extend(
            self.constants
                .iter()
                .map(|&index| self.module.program().globals[index as usize].to_string()),
        );
        names
    }

    fn names(&self, signature: &Signature) -> Run<Vec<String>> {
        let refuse = |construct: &str| Obstacle {
            line: crate::tree::line(self.module, signature.span),
            construct: construct.into(),
        };
        match (self.length, &signature.parameters[..]) {
            _ if signature.variadic.is_some() => Err(refuse("a tuple of any length")),
            (None, all) => Ok(all.iter().map(|parameter| parameter.name.to_string()).collect()),
            (Some(length), [only]) if !self.module.has_start() => {
                Ok((0..length).map(|index| format!("{}{index}", only.name)).collect())
            }
            _ => Err(refuse("a tuple among its arguments")),
        }
    }

    fn hook(&self, runner: &mut Runner, name: &str, arity: usize) -> Run<Value> {
        let Some(Value::Function(closure)) =
            self.module.global(name).map(|datum| runner.datum(datum))
        else {
            return runner.refuse(format!("a `{name}` that is no plain function"));
        };
        let ints = (0..arity).map(|var| Value::Int(Expr::Var(var))).collect();
        runner.enter(
            &closure,
            if self.length.is_some() { vec![Value::Tuple(ints)] } else { ints },
            Kind::Lazy,
        )
    }

    fn entry(&self) -> Run<Entry> {
        let arguments = self.names(&self.module.typed_signature(false))?;
        let (arity, mut runner) = (arguments.len(), self.runner(arguments.len()));
        (runner.manner.may_presume, runner.manner.has_limits) = (false, false);
        let valid = match self.module.has_valid() {
            true => {
                self.hook(&mut runner, "valid", arity).and_then(|valid| runner.truth(&valid))?
            }
            false => TRUE,
        };
        runner.assume(valid.clone());
        let start = match self.module.has_start() {
            true => self.hook(&mut runner, "start", arity)?,
            false if self.module.moves_signature().several || self.length.is_some() => {
                Value::Tuple((0..arity).map(|var| Value::Int(Expr::Var(var))).collect())
            }
            false => Value::Int(Expr::Var(0)),
        };
        let (mut starts, mut runs) = (Vec::new(), Vec::new());
        self.families(&mut runner, Piece::of(start, 0), arity, (&mut starts, &mut runs))?;
        if !runs.is_empty() {
            return runner.refuse("a start of any number of different parts");
        }
        Ok(Entry {
            arguments: self.with_constants(arguments),
            valid,
            starts,
            faults: self.faults(&runner, arity),
        })
    }

    fn faults(&self, runner: &Runner, arity: usize) -> Vec<Region> {
        let mut faults: Vec<Region> = runner
            .faults
            .iter()
            .map(|fault| self.family(fault, Vec::new(), arity).region)
            .collect();
        faults.dedup();
        faults
    }

    /// Adds one for each kind of value that the piece may be.
    fn families(
        &self,
        runner: &mut Runner,
        piece: Piece,
        arity: usize,
        (families, runs): (&mut Vec<Family>, &mut Vec<grundy_model::model::Run>),
    ) -> Run<()> {
        let depth = runner.steps.len();
        runner.span = Span { start: piece.offset, end: piece.offset };
        for (tests, value) in piece.value.cases() {
            let case = Piece { steps: [piece.steps.clone(), tests].concat(), ..piece.clone() };
            runner.steps.extend(case.steps.iter().cloned());
            let parts = match (value, collections::kind(value)) {
                (Value::Many(_), Some(Kind::List)) => match runner.pieces(value)? {
                    (pieces, false) => {
                        let mut parts = Vec::new();
                        for part in &pieces {
                            match self.run(runner, (&case, families.len()), part, arity)? {
                                Some(run) => runs.push(run),
                                None => parts.push(self.part(runner, part)?),
                            }
                        }
                        parts
                    }
                    _ => return runner.refuse("a sum whose parts are not known one by one"),
                },
                _ => vec![Part::one(self.position(runner, value)?)],
            };
            runner.steps.truncate(depth);
            families.push(self.family(&case, parts, arity));
        }
        Ok(())
    }

    fn part(&self, runner: &mut Runner, part: &Piece) -> Run<Part> {
        let arguments = self.position(runner, &part.value)?;
        let (tests, copies) = match &part.steps[..] {
            [tests @ .., Step::Count(Counter { var, low, high: Some(high), within })]
                if within.is_empty()
                    && !arguments.iter().any(|argument| mentions(argument, *var)) =>
            {
                (tests, binary(Binary::Max, FALSE, add(sub(high.clone(), low.clone()), TRUE)))
            }
            tests => (tests, TRUE),
        };
        let test = Runner::condition(tests, 0)
            .ok_or_else(|| runner.obstacle("a sum of any number of different parts"))?;
        Ok(Part { arguments, copies: choice(test, copies, FALSE) })
    }

    /// The arguments of `moves`, with its defaults filled in.
    fn position(&self, runner: &mut Runner, value: &Value) -> Run<Vec<Expr>> {
        let signature = self.module.moves_signature();
        let mut values = match value {
            Value::Tuple(items) if signature.several || self.length.is_some() => items.clone(),
            _ if self.length.is_some() => Vec::new(),
            _ => vec![value.clone()],
        };
        let defaults = signature
            .parameters
            .iter()
            .skip(values.len())
            .map_while(|parameter| parameter.default.as_ref());
        values.extend(defaults.map(|default| runner.datum(default)).collect::<Vec<_>>());
        let ints: Option<Vec<Expr>> = values.iter().map(|value| runner.int(value).ok()).collect();
        let fits =
            |ints: &Vec<Expr>| ints.len() == self.length.unwrap_or(signature.parameters.len());
        let constants = runner.constants.iter().map(|&(_, var)| Expr::Var(var));
        ints.filter(fits)
            .map(|ints| ints.into_iter().chain(constants).collect())
            .ok_or_else(|| runner.obstacle("a position that is not a fixed number of ints"))
    }

    /// With its counters numbered in order, after the arguments.
    fn family(&self, piece: &Piece, parts: Vec<Part>, arity: usize) -> Family {
        let first = arity + self.constants.len();
        let name =
            |var| Some(first + counters(&piece.steps).position(|counter| counter.var == var)?);
        let steps = piece
            .steps
            .iter()
            .map(|step| renamed(step, &name))
            .filter(|step| *step != Step::Test(TRUE))
            .collect();
        let part = |part: &Part| Part {
            arguments: part.arguments.iter().map(|argument| rename(argument, &name)).collect(),
            copies: rename(&part.copies, &name),
        };
        let span = Span { start: piece.offset, end: piece.offset };
        let line = if piece.offset == 0 { 0 } else { crate::tree::line(self.module, span) };
        Family { region: Region { line, steps }, parts: parts.iter().map(part).collect() }
    }
}
