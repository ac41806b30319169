//! Single loops that take a number apart, least prime first.
//!
//! One either divides by its trial divisor or moves that on, and another divides by the least prime
//! factor, as a sieve gives it. Both are read as a loop over the number's primes and one over each
//! prime's exponent, in which what is left of the number is a placeholder.

use grundy_model::expr::{Binary, Expr, Unary};
use grundy_model::model::{Counter, Step};
use grundy_rules::tree::{BinaryOp, ExprKind, Stmt, StmtKind};

use super::algebra::{FALSE, TRUE, add, and, at, binary, choice, less, mul, not, sub, unary};
use super::divisors::remnant;
use super::loops::Loop;
use super::rehearsal::Rehearsal;
use super::runner::{Run, Runner};
use super::value::Value;
use crate::tree::{Node, nodes};

struct Factoring {
    /// The locals that hold what is left of the number, and any trial divisor.
    rest: usize,
    divisor: Option<usize>,
    number: Expr,
    /// Whether one turn takes every power of its prime.
    takes_powers: bool,
    /// Whether it stops at a root of what is left, which is then the greatest prime.
    leaves_prime: bool,
    /// What must hold for it to be so.
    needs: Expr,
}

/// The tests that m has a prime left, and the least first value at which each ends the loop.
fn unfinished(m: &Expr) -> [(Expr, Expr); 3] {
    [
        (less(TRUE, m.clone()), FALSE),
        (not(less(m.clone(), Expr::Int(2))), FALSE),
        (binary(Binary::Unequal, m.clone(), TRUE), TRUE),
    ]
}

impl Rehearsal {
    /// `p` is a variable that nothing else uses.
    fn by_least_prime(
        &self,
        (rest, var, number): &(usize, usize, Expr),
        p: &Expr,
    ) -> Option<Factoring> {
        let (_, least) = unfinished(&Expr::Var(*var)).into_iter().find(|it| it.0 == self.begins)?;
        // The exponent may be any, so its own variable stands for that.
        let times = Expr::Var(*var);
        let left = remnant(number, p, times.clone());
        let next = at(self.after[*rest].as_int()?, *var, &left);
        let divisors = [p.clone(), binary(Binary::Pow, p.clone(), times)];
        let way =
            divisors.into_iter().position(|by| next == binary(Binary::Div, left.clone(), by))?;
        Some(Factoring {
            rest: *rest,
            divisor: None,
            number: number.clone(),
            takes_powers: way == 1,
            leaves_prime: false,
            needs: not(less(number.clone(), least)),
        })
    }

    fn by_trials(
        &self,
        (rest, m, number): &(usize, usize, Expr),
        (divisor, p, first): &(usize, usize, Expr),
    ) -> Option<Factoring> {
        let (m, p) = (Expr::Var(*m), Expr::Var(*p));
        let (step, meets_all) = match first {
            Expr::Int(2) => (TRUE, TRUE),
            Expr::Int(3) => {
                (Expr::Int(2), binary(Binary::Mod, number.clone(), Expr::Int(2)).truth())
            }
            _ => return None,
        };
        let divides = not(binary(Binary::Mod, m.clone(), p.clone()));
        let becomes = |local: usize, then: Expr, otherwise: Expr| {
            let other_way = choice(not(divides.clone()), otherwise.clone(), then.clone());
            [choice(divides.clone(), then, otherwise), other_way]
                .contains(self.after[local].as_int().unwrap_or(&FALSE))
        };
        let squares = [mul(p.clone(), p.clone()), binary(Binary::Pow, p.clone(), Expr::Int(2))];
        let leaves_prime = squares.into_iter().any(|it| self.begins == not(less(m.clone(), it)));
        let ends = unfinished(&m).into_iter().chain([(not(less(m.clone(), p.clone())), FALSE)]);
        let least = ends.into_iter().find(|it| it.0 == self.begins).map(|it| it.1);
        let least = least.or(leaves_prime.then_some(FALSE))?;
        // The turns that do not divide are not run again, so they must not be able to fail.
        let is_safe =
            self.faults.iter().all(|it| it.steps.last() == Some(&Step::Test(not(p.clone()))));
        (is_safe
            && becomes(*rest, binary(Binary::Div, m.clone(), p.clone()), m.clone())
            && becomes(*divisor, p.clone(), add(p.clone(), step)))
        .then(|| Factoring {
            rest: *rest,
            divisor: Some(*divisor),
            number: number.clone(),
            takes_powers: false,
            leaves_prime,
            needs: and(not(less(number.clone(), least)), meets_all),
        })
    }
}

/// Whether a turn that does not divide can do no more than assign one variable.
fn only_moves_on(turn: &Loop) -> bool {
    let is_plain = |node: Node| {
        node.descendants().all(|it| match it {
            Node::Expr(expr) => {
                !matches!(expr.kind, ExprKind::Call { .. } | ExprKind::Walrus { .. })
            }
            Node::Target(_) => it.assigned().is_some(),
            Node::Stmt(stmt) => {
                matches!(stmt.kind, StmtKind::Assign { .. } | StmtKind::Update { .. })
            }
        })
    };
    let [Stmt { kind: StmtKind::If { test, then, otherwise }, .. }] = turn.body else {
        return false;
    };
    let divides = |side: &[Stmt]| nodes(side).any(is_division);
    let other = if divides(then) { otherwise } else { then };
    matches!(&other[..], [only] if is_plain(Node::Stmt(only)) && !divides(other))
        && turn.test.into_iter().chain([test]).all(|test| is_plain(Node::Expr(test)))
}

fn is_division(node: Node) -> bool {
    match node {
        Node::Stmt(stmt) => matches!(stmt.kind, StmtKind::Update { op: BinaryOp::FloorDiv, .. }),
        Node::Expr(expr) => matches!(expr.kind, ExprKind::Binary(BinaryOp::FloorDiv, ..)),
        Node::Target(_) => false,
    }
}

impl Runner<'_> {
    /// Runs a `while` loop if it is one of these, and says whether it is.
    pub(super) fn factor(&mut self, turn: &Loop) -> Run<bool> {
        if !self.manner.may_presume || !nodes(turn.body).any(is_division) {
            return Ok(false);
        }
        let (span, var) = (self.span, self.fresh());
        let counter = Counter { var, low: Expr::Int(2), high: None, within: Vec::new() };
        let (rehearsal, p) = (self.rehearse(&counter, turn)?, Expr::Var(var));
        self.span = span;
        let unknowns = &rehearsal.unknowns;
        let by_trials = itertools::iproduct!(unknowns, unknowns)
            .filter(|_| only_moves_on(turn))
            .find_map(|(rest, divisor)| rehearsal.by_trials(rest, divisor));
        let found =
            by_trials.or_else(|| unknowns.iter().find_map(|it| rehearsal.by_least_prime(it, &p)));
        let Some(found) = found.filter(|_| rehearsal.leaves == FALSE) else { return Ok(false) };
        let n = &found.number;
        self.presume(found.needs.clone())?;
        self.forget(turn);
        let greatest = unary(Unary::GreatestPrime, n.clone());
        let divides = |p: &Expr| not(binary(Binary::Mod, n.clone(), p.clone()));
        let is_taken = [
            divides(&p),
            unary(Unary::IsPrime, p.clone()),
            if found.leaves_prime { less(p.clone(), greatest.clone()) } else { TRUE },
        ];
        let primes = Step::Count(Counter { high: Some(n.clone()), ..counter });
        let primes = [primes].into_iter().chain(is_taken.map(Step::Test)).collect();
        self.divide(&found, primes, &p, FALSE, turn)?;
        if found.leaves_prime {
            let tests = [less(TRUE, n.clone()), divides(&greatest)].map(Step::Test);
            self.divide(&found, tests.into(), &greatest, TRUE, turn)?;
        }
        let left = if found.leaves_prime { greatest } else { binary(Binary::Min, n.clone(), TRUE) };
        self.locals()[found.rest] = Value::Int(left);
        if found.divisor.is_none() {
            turn.test.map(|test| self.test(test)).transpose()?;
        }
        Ok(true)
    }

    /// Runs the turns that divide by p, where the steps lead, and leave so many of it.
    fn divide(
        &mut self,
        found: &Factoring,
        steps: Vec<Step>,
        p: &Expr,
        kept: Expr,
        turn: &Loop,
    ) -> Run<()> {
        let (depth, jumps, span, before) =
            (self.steps.len(), self.call().jumps.len(), self.span, self.locals().clone());
        let mut times = binary(Binary::Valuation, found.number.clone(), p.clone());
        self.steps.extend(steps);
        if !found.takes_powers {
            let (var, high) = (self.fresh(), Some(sub(sub(times.clone(), kept), TRUE)));
            self.steps.push(Step::Count(Counter { var, low: FALSE, high, within: Vec::new() }));
            times = sub(times, Expr::Var(var));
        }
        self.locals()[found.rest] = Value::Int(remnant(&found.number, p, times));
        match found.divisor {
            Some(divisor) => self.locals()[divisor] = Value::Int(p.clone()),
            None => drop(turn.test.map(|test| self.test(test)).transpose()?),
        }
        self.turn(turn)?;
        self.steps.truncate(depth);
        (self.is_dead, self.span) = (false, span);
        *self.locals() = before;
        if self.call().jumps.len() > jumps {
            self.refuse("a `return` from within a long loop")
        } else {
            Ok(())
        }
    }
}
