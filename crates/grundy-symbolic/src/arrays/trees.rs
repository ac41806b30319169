//! Rules on a tree that is the tuple of its subtrees, which do nothing with a subtree but move in it.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::rc::Rc;
use std::sync::Arc;

use grundy_core::{Budget, Position, Rng, Rules};
use grundy_model::arrays::{Choice, Family, Kind, Model, Op, Part, Region, Term, Values};
use grundy_model::{Argument, Packing};
use grundy_rules::{Interpreted, Module};
use itertools::Itertools;

use super::STACK;
use super::families::Layout;
use super::runner::{Attempt, Run, Runner};
use super::value::{Closure, Node, Order, Repeats, Seq, Type, Value};

/// The model is compared with the interpreter at so many trees, with up to so many edges.
const DRAWS: usize = 60;
const MOST_EDGES: usize = 8;
const FUEL: u64 = 1 << 18;

/// An error says in one line what could not be followed.
pub fn tree_model(module: &Arc<Module>, tree: &Argument, budget: &Budget) -> Result<Model, String> {
    if module.has_start() || module.has_valid() || module.moves_signature().several {
        return Err("a proof on trees takes one argument, and no `start` or `valid`".into());
    }
    let layout =
        Layout { arguments: vec![(tree.name.clone(), Kind::Tuple)], packing: Packing::Lone };
    let slots =
        if let grundy_model::Layout::Slots(width) = tree.shape.layout { Some(width) } else { None };
    let model = stacker::grow(STACK, || read(module, layout, slots.is_some(), budget))
        .map_err(|it| it.to_string())?;
    let moves = model.moves.iter().map(|family| (&family.region, &family.option[..]));
    if !moves
        .chain(model.faults.iter().map(|fault| (fault, &[][..])))
        .all(|it| only_passes_on(it, slots.is_some()))
    {
        return Err("the rules ask more of a subtree than its moves".into());
    }
    let (mut rules, random) =
        (Interpreted::new(Arc::clone(module), false, budget.clone()), &mut Rng::with_seed(1));
    rules.limit_steps(FUEL as i64);
    let mut trees = (0..DRAWS).map(|draw| random_tree(draw % (MOST_EDGES + 1), slots, random));
    match trees.find(|tree| agrees(&model, tree, slots.is_some(), &mut rules) != Some(true)) {
        Some(tree) => {
            Err(format!("the rules are not read as they run at {}", Position::tuple(tree).brief()))
        }
        None => Ok(model),
    }
}

fn read(module: &Module, layout: Layout, has_slots: bool, budget: &Budget) -> Run<Model> {
    let mut runner = Runner::new(module, Attempt::Plain, budget);
    (runner.is_tree, runner.has_slots) = (true, has_slots);
    let position = runner.unknown(&layout)?;
    let moves = runner.moves(&position).and_then(|it| runner.families(&it, &layout, &layout))?;
    Ok(Model {
        valid: true.into(),
        starts: vec![Family {
            region: Region::default(),
            option: Part::arguments(&layout.arguments),
        }],
        entry_faults: Vec::new(),
        moves,
        faults: runner.named_faults(&layout)?,
        typed: layout.arguments.clone(),
        arguments: layout.arguments,
        is_tree: true,
    })
}

impl Runner<'_> {
    /// A cache would hand out a generator that is used up.
    pub(super) fn is_moves(&self, closure: &Rc<Closure>) -> bool {
        let outermost = self.calls.first().map(|call| &call.closure);
        outermost == Some(closure) && !closure.is_cached
    }

    /// The term that stands for a subtree.
    pub(super) fn subtree(&self, value: &Value) -> Option<Term> {
        match value {
            Value::Subtree(term) => Some(term.clone()),
            Value::Seq(seq)
                if self.has_slots && seq.kind == Type::Tuple && seq.nodes.is_empty() =>
            {
                Some(0.into())
            }
            Value::Either(test, sides) => {
                Some(test.choose(self.subtree(&sides[0])?, self.subtree(&sides[1])?))
            }
            _ => None,
        }
    }

    pub(super) fn options_of(&mut self, subtree: &Term) -> Run<Value> {
        let options = Node::counted(i64::from(self.has_slots), subtree, |option| {
            Ok(vec![Node::One(Value::Subtree(option.clone()))])
        })?;
        let options = Seq::new(Type::Iterator, vec![options]);
        self.lazy(|_| Ok(Seq { order: Order::Unknown, repeats: Repeats::Unknown, ..options }))
    }
}

/// Whether subtrees and their options are only members of the option, and decide nothing but whether
/// a slot is empty. How many options a subtree has, or which is first, may then be anything.
fn only_passes_on((region, option): (&Region, &[Part]), has_slots: bool) -> bool {
    let counters =
        region.0.iter().filter(|choice| choice.subtree().is_some()).filter_map(Choice::name);
    let counters = counters.map(Term::var).collect_vec();
    let is_tree = |term: &Term| *term.op() == Op::Entry(0) || counters.contains(term);
    let is_plain = |term: &Term| {
        let may_read = |part: &Term| has_slots && *part.op() == Op::IsZero;
        !is_tree(term)
            && term.parts().into_iter().all(|it| may_read(it) || !it.operands().iter().any(is_tree))
    };
    let is_member = |member: Term| {
        let mut left = vec![&member];
        while let Some(term) = left.pop() {
            match (term.op(), term.operands()) {
                (Op::If, [test, sides @ ..]) if is_plain(test) => left.extend(sides),
                (_, operands) if is_tree(term) && operands.iter().all(is_plain) => {}
                _ if has_slots && term.is(0) => {}
                _ => return false,
            }
        }
        true
    };
    let place = Term::fresh().1;
    let is_choice = |choice: &Choice| match (choice, choice.subtree()) {
        (Choice::Counter { low, .. }, Some(index)) => low.is(has_slots.into()) && is_plain(index),
        _ => is_plain(&choice.condition()),
    };
    region.0.iter().all(is_choice)
        && option.iter().all(|part| match part {
            Part::List(list) => {
                is_plain(&list.span)
                    && is_plain(&list.test.at(&place))
                    && (list.span.is(0) || is_member(list.member.at(&place)))
            }
            Part::Int(_) => false,
        })
}

/// Its subtrees. Where it has so many slots, it has `edges` nodes.
fn random_tree(mut edges: usize, slots: Option<usize>, random: &mut Rng) -> Vec<Position> {
    let mut subtrees = Vec::new();
    if let Some(width) = slots.filter(|_| edges > 0) {
        let mut shares = vec![0; width];
        (1..edges).for_each(|_| shares[random.usize(..width)] += 1);
        return shares
            .into_iter()
            .map(|it| Position::tuple(random_tree(it, slots, random)))
            .collect();
    }
    while edges > 0 {
        let below = random.usize(..edges).min(random.usize(..edges + 2));
        subtrees.push(Position::tuple(random_tree(below, None, random)));
        edges -= below + 1;
    }
    subtrees
}

fn options(rules: &mut Interpreted, tree: &Position) -> Option<Vec<Position>> {
    let mut options = Vec::new();
    let listed = rules.options(tree, &mut |parts| {
        options.extend_from_slice(parts);
        ControlFlow::Continue(())
    });
    listed.ok().map(|()| options)
}

/// Whether the model and the interpreter give the same options, whatever the order of their subtrees.
fn agrees(
    model: &Model,
    subtrees: &[Position],
    has_slots: bool,
    rules: &mut Interpreted,
) -> Option<bool> {
    let below: Vec<_> =
        subtrees.iter().map(|subtree| options(rules, subtree)).collect::<Option<_>>()?;
    let (first, none) = (usize::from(has_slots), Position::tuple([]));
    let count = |(all, subtree): (&Vec<_>, _)| {
        (all.len() + usize::from(has_slots && subtree != &none)) as i64
    };
    let counts = grundy_model::Value::Ints(below.iter().zip(subtrees).map(count).collect());
    let (mut values, mut read) = (Values::of_position(&[counts], FUEL), BTreeSet::new());
    for Family { region, option } in &model.moves {
        let [Part::List(list)] = &option[..] else { return None };
        let member = |values: &mut Values<i64>, place: i64| {
            let mut term = list.member.at(&place.into());
            while let (Op::If, [test, then, otherwise]) = (term.op(), term.operands()) {
                term = if values.holds(test)? { then } else { otherwise }.clone();
            }
            let mut index = |term: &Term| usize::try_from(values.of(term)?).ok();
            match region
                .0
                .iter()
                .find(|choice| choice.name().map(Term::var).as_ref() == Some(&term))
            {
                Some(choice) => below
                    .get(index(choice.subtree()?)?)?
                    .get(index(&term)?.checked_sub(first)?)
                    .cloned(),
                None if term.is(0) => Some(none.clone()),
                None => subtrees.get(index(term.operands().first()?)?).cloned(),
            }
        };
        let members = |values: &mut Values<i64>| {
            let mut members = Vec::new();
            for place in 0..values.of(&list.span)? {
                if values.at(&list.test, place)? == 1 {
                    members.push(member(values, place)?);
                }
            }
            Some(members.into_iter().sorted().collect_vec())
        };
        _ = region.walk(&mut values, &mut |values| {
            read.insert(members(values));
            ControlFlow::Continue(())
        })?;
    }
    let unordered = |option: &Position| match option {
        Position::Tuple(subtrees) => Some(subtrees.iter().cloned().sorted().collect_vec()),
        _ => None,
    };
    let real = options(rules, &Position::tuple(subtrees.iter().cloned()))?;
    Some(!read.contains(&None) && read == real.iter().map(unordered).collect())
}
