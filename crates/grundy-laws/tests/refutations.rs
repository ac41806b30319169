//! The prover can say no: a proved law with one thing changed is refuted, unless no value changes.

use std::sync::Arc;

use grundy_core::{Axis, Budget, Outcome, Settings, Solver, Span};
use grundy_laws::prove::{Verdict, by_automata};
use grundy_laws::{DigitAutomaton, Form, Grid, Law, find};
use grundy_model::expr::{Binary, Expr};
use grundy_model::{Argument, ArgumentKind, ValueKind};
use grundy_rules::{Interpreted, Module};

const WYTHOFF: &str = "def moves(a, b):
    yield from ((k, b) for k in range(a))
    yield from ((a, k) for k in range(b))
    yield from ((a - k, b - k) for k in range(1, min(a, b) + 1))";
const MARK: &str = "def moves(n): return [n - 1, n >> 1] if n else []";
const HALF: &str = "def moves(n): return range(n - n // 2, n)";
const STEPS: &str = "def moves(a, b): return [(a - x, b - y) for x, y in [(1, 0), (2, 0), (0, 1)] if x <= a and y <= b]";

struct Game {
    module: Arc<Module>,
    about: ValueKind,
    grid: Grid,
}

impl Game {
    /// With values by the definitions alone.
    fn new(rules: &str, about: ValueKind, side: u64) -> Self {
        let budget = Budget::unlimited();
        let module = Arc::new(Module::load("game.py", rules, &[], &budget, None).unwrap());
        let axes = vec![Axis { low: 0, len: side }; module.moves_signature().parameters.len()];
        let spans = axes.iter().map(|axis| Span::Ints { low: 0.into(), len: axis.len }).collect();
        let rules = Box::new(Interpreted::new(module.clone(), false, budget.clone()));
        let mut solver =
            Solver::new(rules, Settings { plain: true, ..Settings::default() }, budget);
        let table = solver
            .table(
                &grundy_core::Domain { spans, tuple: axes.len() > 1 },
                about == ValueKind::Outcomes,
            )
            .unwrap();
        let value =
            |cell| table.nimber(cell).unwrap_or((table.outcome(cell) == Some(Outcome::N)).into());
        Self { module, about, grid: Grid { axes, values: (0..table.count()).map(value).collect() } }
    }

    fn law(&self, form: Form) -> Law {
        let argument = |axis| Argument::new(format!("x{axis}"), ArgumentKind::Int);
        Law {
            about: self.about,
            arguments: (0..self.grid.axes.len()).map(argument).collect(),
            form,
            exceptions: Vec::new(),
        }
    }

    fn decide(&self, law: &Law) -> Verdict {
        let budget = Budget::unlimited();
        let model = grundy_symbolic::model(&self.module, false, None, &budget).unwrap();
        by_automata(law, &model, false, &mut |_, _| Ok(self.grid.clone()), &budget).unwrap()
    }

    /// How many of the changed forms are wrong somewhere in the grid.
    fn refutes(&self, original: Form, changed: Vec<Form>) -> usize {
        assert!(matches!(self.decide(&self.law(original)), Verdict::Proved(_)));
        let mut refuted = 0;
        for law in changed.into_iter().map(|form| self.law(form)) {
            let claim = |at: &[i64]| law.value(&grundy_model::Point::of_ints(at.to_vec()));
            if self.grid.cells().all(|(at, value)| claim(&at) == Some(value.into())) {
                continue;
            }
            let verdict = self.decide(&law);
            let Verdict::Refuted { at, value } = verdict else {
                panic!("{}: {verdict:?}", law.text())
            };
            let at: Vec<i64> = at.ints.iter().map(|int| int.try_into().unwrap()).collect();
            assert_eq!(self.grid.get(&at).map(Into::into), Some(value.clone()), "{}", law.text());
            assert_ne!(claim(&at).map(Into::into), Some(value));
            refuted += 1;
        }
        refuted
    }
}

#[test]
fn an_automaton_with_one_state_changed_is_refuted() {
    for game in [
        Game::new(WYTHOFF, ValueKind::Outcomes, 64),
        Game::new(MARK, ValueKind::Nimbers, 2000),
        Game::new(HALF, ValueKind::Outcomes, 600),
    ] {
        let form =
            find::automaton::find(&game.grid, game.about, &Budget::unlimited()).unwrap().remove(0);
        let Form::Automaton(machine) = &form else { unreachable!() };
        let states = machine.outputs().len();
        let with = |cell: usize| {
            let mut cells = [machine.table(), machine.outputs()].concat();
            cells[cell] =
                (cells[cell] + 1) % if cell < machine.table().len() { states as u32 } else { 2 };
            let outputs = cells.split_off(machine.table().len());
            DigitAutomaton::new(
                machine.numeration().clone(),
                machine.arity(),
                false,
                cells,
                outputs,
            )
            .map(Form::Automaton)
        };
        let changed = (0..machine.table().len() + states).filter_map(with).collect();
        assert!(game.refutes(form.clone(), changed) >= states);
    }
}

/// With one of its constants moved by one.
fn nudged(expr: &Expr) -> Vec<Expr> {
    if let Expr::Int(value) = expr {
        return vec![Expr::Int(value - 1), Expr::Int(value + 1)];
    }
    let mut all = Vec::new();
    for (index, operand) in expr.operands().into_iter().enumerate() {
        for changed in nudged(operand) {
            let mut place = 0..;
            all.push(expr.map_operands(|own| {
                if place.next() == Some(index) { changed.clone() } else { own.clone() }
            }));
        }
    }
    all
}

#[test]
fn a_formula_with_one_constant_changed_is_refuted() {
    let by = |op, a, b| Expr::binary(op, a, Expr::Int(b));
    let law = Expr::binary(
        Binary::Xor,
        by(Binary::Mod, by(Binary::Add, Expr::Var(0), 3), 3),
        by(Binary::Mod, Expr::Var(1), 2),
    );
    let changed = nudged(&law).into_iter().map(|expr| Form::Formula(expr.into())).collect();
    assert_eq!(
        Game::new(STEPS, ValueKind::Nimbers, 20).refutes(Form::Formula(law.into()), changed),
        6
    );
}
