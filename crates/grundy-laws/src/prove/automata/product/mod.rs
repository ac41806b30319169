//! Nimbers that are a nim product, with a factor for each argument: the Tartan theorem.
//!
//! Let the parts of each move, with the position itself, fill a grid. As the product distributes
//! over xor, the move is worth ab ^ (a ^ a')(b ^ b'), where a and b are the position's factors, and
//! a' and b' are the xors of the factors of the grid's other rows and columns. By Conway's definition
//! of the product, the mex of those is ab if a' is never a, b' is never b, and every a' < a comes
//! with every b' < b. No product is left in those conditions, so automata decide them.

mod inverse;
mod moves;

use grundy_automata::{Claim, Linear, Numeration, Var};
use grundy_core::Budget;
use itertools::Itertools;

use super::frame::Frame;
use super::halt::{Halt, Result};
use super::reader::{NEXT, Reader, VALUE};
use super::rules::{Branch, tracks, vars};
use super::values::Values;
use crate::expr::{Binary, Expr};
use crate::model::Model;
use crate::prove::Proof;
use crate::{Form, Law, ValueKind};

const THEOREM: &str = "5. Grids. The parts of each move, with the position itself, are all the ways to pick each argument from a list of its own.
   For an argument whose factor is a, let a' be the xor of the factors of the others in its list.
6. Factors. Each factor has a value in all of D, and no move has a' = a for any argument.
   For every choice of an a' < a for each argument, some move has just those.
   The nim product distributes over xor, and ab is by definition the mex of a'b ^ ab' ^ a'b' over such a' and b'.
   So by induction on the measure, the nimber is the product of the factors.

Each was decided for all numbers at once. grundy works the product out only for factors below 2 ** 64.";

/// The law of a game for which the theorem's conditions hold.
#[derive(Debug)]
struct Product {
    frame: Frame,
    /// Each is a relation of one track and its factor.
    factors: Vec<Values>,
    grids: Vec<Grid>,
    /// No claim here has a variable from this one up.
    fresh: Var,
}

/// The moves of one branch.
#[derive(Debug)]
struct Grid {
    branch: usize,
    /// That it is taken, where the tracks from [`NEXT`] hold each argument's a'.
    claim: Claim,
}

/// The factors of a law of nimbers, if it is a nim product with one for each argument, in order.
pub(super) fn factors(law: &Law) -> Option<Vec<Law>> {
    let Form::Formula(formula) = &law.form else { return None };
    let arity = law.arguments.len();
    let (mut pending, mut factors) = (vec![formula.inlined(arity)], Vec::new());
    while let Some(expr) = pending.pop() {
        match expr {
            Expr::Binary(Binary::NimProduct, a, b) => pending.extend([*a, *b]),
            factor => factors.push(factor),
        }
    }
    let mentioned = |factor: &Expr| {
        (0..arity).filter(|&var| factor.has(&|part| *part == Expr::Var(var))).collect_vec()
    };
    factors.sort_by_key(mentioned);
    let fits = law.about == ValueKind::Nimbers
        && law.exceptions.is_empty()
        && arity > 1
        && factors.iter().map(mentioned).eq((0..arity).map(|var| vec![var]));
    let alone = |factor: &Expr| Law {
        arguments: law.arguments[..1].to_vec(),
        form: Form::Formula(factor.substitute(&vec![Expr::Var(0); arity]).into()),
        ..law.clone()
    };
    fits.then(|| factors.iter().map(alone).collect())
}

/// In normal play.
pub(super) fn prove(law: &Law, factors: &[Law], model: &Model, budget: &Budget) -> Result<Proof> {
    let reader = &Reader::new(&Numeration::BINARY, budget);
    let unproved = |why: &str| Err(Halt::Unproved(why.into()));
    let read = |factor| Ok(Values::of_law(reader, factor, tracks(1))?.0);
    let (frame, factors) =
        Frame::new(reader, model, |_| factors.iter().map(read).collect::<Result<Vec<_>>>())?;
    let (rules, arity, inside) = (&frame.rules, factors.len(), frame.domain.has_position());
    if rules.offsets != vec![0; arity]
        || rules.starts.iter().any(|start| start.parts != [tracks(arity)])
    {
        return unproved("a nim product is proved only with no `start`, and from 0 up");
    }
    let mut grids = Vec::new();
    for (index, branch) in rules.moves.iter().enumerate() {
        if !reader.decider.is_possible(&inside.clone().and(branch.guard.clone()))? {
            continue;
        }
        let Some(lists) = other_lines(branch, arity).filter(|_| branch.runs.is_empty()) else {
            return unproved("the parts of a move, with the position, do not fill a grid");
        };
        let mut claim = branch.guard.clone();
        for (var, (factor, list)) in factors.iter().zip(&lists).enumerate() {
            claim = claim.and(factor.sum(reader, &list.iter().collect_vec(), NEXT + var, false)?);
        }
        grids.push(Grid { branch: index, claim });
    }
    let both = [vars(arity), (NEXT..NEXT + arity).collect()].concat();
    let options = Claim::any(grids.iter().map(|grid| grid.claim.clone()));
    let is_option = reader.decider.relation_over("option", &both, &options)?.of(&both);
    let (mut faults, mut are_less) = (Vec::new(), Vec::new());
    for (var, factor) in factors.iter().enumerate() {
        let is_less = Claim::less(&Linear::var(NEXT + var), &Linear::var(VALUE));
        are_less.push(Claim::exists(vec![VALUE], factor.of(&[var], VALUE).and(is_less)));
        faults.push(!Claim::exists(vec![VALUE], factor.of(&[var], VALUE)));
        faults.push(is_option.clone().and(factor.of(&[var], NEXT + var)));
    }
    faults.push(Claim::all(are_less).and(!is_option));
    for fault in faults {
        if reader.decider.is_possible(&inside.clone().and(fault))? {
            return unproved("the factors of the nim product do not obey the mex rule");
        }
    }
    let argument = [frame.text(law, model, false), vec![THEOREM.into()]].concat().join("\n");
    let product = Product { frame, factors, grids, fresh: reader.mark() };
    Ok(Proof::new("the Tartan theorem, with automata in base 2", argument).with(product))
}

/// For each argument, what else it is in the parts. `None` unless those and the position are a grid.
fn other_lines(branch: &Branch, arity: usize) -> Option<Vec<Vec<Vec<Linear>>>> {
    let own = tracks(arity);
    let cells = [vec![&own], branch.odd_parts()].concat();
    let list = |var: usize| cells.iter().map(|cell| &cell[var]).unique().collect_vec();
    let lists = (0..arity).map(list).collect_vec();
    let size = lists.iter().try_fold(1_usize, |size, list| size.checked_mul(list.len()));
    let others = |list: &Vec<&Linear>| list[1..].iter().map(|&line| vec![line.clone()]).collect();
    (cells.iter().all_unique() && size == Some(cells.len()))
        .then(|| lists.iter().map(others).collect())
}
