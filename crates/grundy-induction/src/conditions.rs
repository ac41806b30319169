//! The conditions of the induction, each as something that must be impossible.
//!
//! Let D be a set of positions. If the rules raise nowhere in D, no move leaves D, a measure that is
//! never negative falls with each move, and a law meets the mex rule throughout D, then by induction
//! on the measure that law is right throughout D. The claim follows if each valid position within
//! the spans starts in D, at the value that is claimed.

use grundy_core::Budget;
use grundy_model::expr::{Binary, Expr};
use grundy_model::model::{Family, Part};
use itertools::Itertools;

use crate::encoding::Encoding;
use crate::guesses::Samples;
use crate::lemmas::Lemma;
use crate::linear::{Formula, Poly};
use crate::strategy::{Goal, Plan, Strategy};
use crate::supposition::{Supposition, are_equal};
use crate::text::Certificate;
use crate::window::{self, Window};
use crate::{Claim, Halt, Step, witnesses};

/// What the induction is about. It is guessed, and is over the arguments of `moves`.
pub(crate) struct Game<'a> {
    pub(crate) claim: &'a Claim<'a>,
    /// The tests of D.
    pub(crate) domain: Vec<Expr>,
    /// Only the claim's own may call itself.
    pub(crate) law: Expr,
}

/// How the law is shown to meet the mex rule, and play to end.
pub(crate) enum Method {
    Strategy { measure: Expr, plan: Plan },
    Window(Window),
}

pub(crate) type Shown = crate::Shown<Lemma>;

pub(crate) fn establish(claim: &Claim, budget: &Budget) -> Step<(Certificate, Option<Strategy>)> {
    let (model, refuse) = (claim.model, |why: &str| Err(Halt::Unproved(why.into())));
    let is_single = |family: &Family| match &family.parts[..] {
        [] => !claim.is_misere,
        [only] => only.copies == Expr::Int(1),
        _ => false,
    };
    if claim.is_of_nimbers && claim.is_misere {
        return refuse("misère play has no nimbers");
    } else if !claim.is_of_nimbers && !model.moves.iter().chain(&model.entry.starts).all(is_single)
    {
        return refuse("the outcomes of parts do not give that of their sum");
    } else if let Err(obstacle) = model.refuse_runs() {
        return refuse(&obstacle.to_string());
    } else if model.entry.arguments.len() != claim.spans.len() {
        return refuse("no prover takes a tuple");
    }
    is_encodable(claim)?;
    let samples = Samples::draw(claim, budget)?;
    let game = Game { claim, domain: samples.domain(), law: samples.law(budget)? };
    if claim.is_recurrence() && (game.law != claim.law || !claim.starts_as_typed()) {
        return refuse("linear arithmetic takes no recurrence behind a `start`");
    }
    let mut shown = game.keep_to_domain(budget)?;
    let (method, own) = match window::establish(&game, budget) {
        Ok((window, shown)) => (Method::Window(window), shown),
        Err(Halt::Unproved(_)) => game.by_strategy(&samples, budget)?,
        Err(halt) => return Err(halt),
    };
    shown.extend(own);
    let certificate = Certificate::new(&game, &method, &shown);
    let strategy = match method {
        Method::Strategy { plan, .. } => Some(Strategy::new(&game, plan)),
        Method::Window(_) => None,
    };
    Ok((certificate, strategy))
}

/// Every condition but the mex rule, and the tests of the domain. The law is not read.
pub(crate) fn of_play(claim: &Claim, budget: &Budget) -> Step<(Certificate, Vec<Expr>)> {
    if !claim.starts_as_typed() || claim.is_recurrence() || claim.model.refuse_runs().is_err() {
        return Err(Halt::Unproved("a sum of heaps is not proved behind a `start`".into()));
    }
    let samples = Samples::draw(claim, budget)?;
    let domain = samples.domain().into_iter().chain(claim.bounds()).unique().collect();
    let game = Game { claim, domain, law: claim.law.clone() };
    let mut shown = game.keep_to_domain(budget)?;
    let (measure, ends) = game.terminate(&samples, budget)?;
    shown.extend(ends);
    Ok((Certificate::of_play(&game, &measure, &shown), game.domain))
}

/// An operator that no lemma speaks of is the plainest reason, and the cheapest.
fn is_encodable(claim: &Claim) -> Step<()> {
    let of_family = |Family { region, parts }: &Family| {
        let left = parts.iter().flat_map(|part| part.arguments.iter().cloned());
        (region.counters().count(), region.conditions().into_iter().chain(left).collect::<Vec<_>>())
    };
    let law = (claim.spans.len(), vec![claim.law.clone()]);
    for (more, exprs) in [law].into_iter().chain(claim.model.moves.iter().map(of_family)) {
        let mut encoding = Encoding::default();
        let vars: Vec<Poly> =
            (0..claim.model.arguments.len() + more).map(|_| encoding.free()).collect();
        encoding.ints(&exprs, &vars)?;
    }
    Ok(())
}

impl Game<'_> {
    fn keep_to_domain(&self, budget: &Budget) -> Step<Vec<Shown>> {
        let (Claim { model, spans, .. }, mut shown) = (self.claim, Vec::new());
        let is_outside = |it: &mut Supposition, part: &[Poly]| Ok(it.is_in_domain(part)?.negated());
        let is_typed = |it: &mut Supposition| {
            it.position = spans.iter().map(|_| it.encoding.free()).collect();
            it.all(&self.claim.bounds(), &it.position.clone())
        };
        for fault in &model.entry.faults {
            shown.extend(self.refute_anywhere("Start", budget, &|it| {
                is_typed(it).and_then(|is_typed| it.enter(fault).map(|_| is_typed))
            })?);
        }
        for Family { region, parts } in &model.entry.starts {
            shown.extend(self.refute_anywhere("Start", budget, &|it| {
                let (is_typed, typed) = (is_typed(it)?, it.enter(region)?);
                let mut faults = vec![it.some_part(parts, &typed, is_outside)?];
                if self.law != self.claim.law || !self.claim.starts_as_typed() {
                    let (worth, claimed) = (it.worth(parts, &typed)?, &self.claim.law);
                    faults.push(match self.claim.is_of_nimbers {
                        true => worth.equal(&it.encoding.int(claimed, &typed)?)?.negated(),
                        false => {
                            let loses = worth.equal(&Poly::int(0))?;
                            loses
                                .clone()
                                .when(&it.encoding.truth(claimed, &typed)?, loses.negated())
                        }
                    });
                }
                let is_valid = it.encoding.truth(&model.entry.valid, &typed)?;
                Ok(Formula::all([is_typed, is_valid, Formula::any(faults)]))
            })?);
        }
        for fault in &model.faults {
            let shows =
                self.refute("Exactness", budget, &|it| it.enter(fault).map(|_| Formula::of(true)));
            shown.extend(shows.map_err(|halt| match halt {
                Halt::Unproved(_) if fault.line > 0 => Halt::Unproved(format!(
                    "line {} may fail, or not run as it was read",
                    fault.line
                )),
                halt => halt,
            })?);
        }
        for Family { region, parts } in &model.moves {
            shown.extend(self.refute("Closure", budget, &|it| {
                it.enter(region).and_then(|vars| it.some_part(parts, &vars, is_outside))
            })?);
        }
        Ok(shown)
    }

    fn by_strategy(&self, samples: &Samples, budget: &Budget) -> Step<(Method, Vec<Shown>)> {
        let (measure, mut shown) = self.terminate(samples, budget)?;
        for Family { region, parts } in &self.claim.model.moves {
            shown.extend(self.refute_law("Difference", budget, &|it, value| {
                let worth = it.enter(region).and_then(|vars| it.worth(parts, &vars))?;
                let matters = if self.claim.is_of_nimbers {
                    Formula::of(true)
                } else {
                    value.equal(&Poly::int(0))?
                };
                Ok(Formula::all([matters, worth.equal(value)?]))
            })?);
        }
        if self.claim.is_of_nimbers {
            shown.extend(self.refute_law("Reach", budget, &|_, value| value.less(&Poly::int(0)))?);
        }
        let mut reach = |goal| {
            let (plan, own) =
                witnesses::find(self, samples, goal, budget, &|plan| self.reach(plan, budget))?;
            shown.extend(own);
            Step::Ok(plan)
        };
        let plan = reach(if self.claim.is_of_nimbers { Goal::Nimber } else { Goal::Loss })?;
        self.claim.is_misere.then(|| reach(Goal::AnyMove)).transpose()?;
        Ok((Method::Strategy { measure, plan }, shown))
    }

    /// As [`Game::refute`], given the law's value. Its calls are known to end in the domain.
    fn refute_law(
        &self,
        name: &'static str,
        budget: &Budget,
        exception: &dyn Fn(&mut Supposition, &Poly) -> Step<Formula>,
    ) -> Step<Vec<Shown>> {
        let both = |a, b| Expr::binary(Binary::And, a, b);
        let ends = self.domain.iter().cloned().fold(Expr::Int(1), both);
        self.refute(name, budget, &|it| {
            it.encoding.recurrence = Some((self.law.clone(), ends.clone()));
            it.value(&it.position.clone()).and_then(|value| exception(it, &value))
        })
    }

    /// A measure that falls with each move, and with each call that the law makes of itself.
    fn terminate(&self, samples: &Samples, budget: &Budget) -> Step<(Expr, Vec<Shown>)> {
        for measure in samples.measures() {
            let stays_up = |it: &mut Supposition, next: &[Poly]| {
                let (before, after) =
                    (it.encoding.int(&measure, &it.position)?, it.encoding.int(&measure, next)?);
                Ok(Formula::any([before.at_most(&after)?, before.less(&Poly::int(0))?]))
            };
            let moves = self.claim.model.moves.iter().map(|Family { region, parts }| {
                self.refute("Termination", budget, &|it| {
                    it.enter(region).and_then(|vars| it.some_part(parts, &vars, stays_up))
                })
            });
            let calls = calls(&self.law, &[]).into_iter().map(|(tests, arguments)| {
                self.refute("Termination", budget, &|it| {
                    let position = it.position.clone();
                    let next = it.encoding.ints(arguments, &position)?;
                    let strays =
                        Formula::any([stays_up(it, &next)?, it.is_in_domain(&next)?.negated()]);
                    let is_misfit = Formula::of(next.len() != position.len());
                    Ok(Formula::all([
                        it.all(&tests, &position)?,
                        Formula::any([strays, is_misfit]),
                    ]))
                })
            });
            match moves.chain(calls).collect::<Step<Vec<_>>>() {
                Err(Halt::Unproved(_)) => {}
                all => return Ok((measure, all?.into_iter().flatten().collect())),
            }
        }
        Err(Halt::Unproved("no measure was found that falls with every move".into()))
    }

    /// Shows that the plan has a move wherever its goal demands one.
    fn reach(&self, plan: &Plan, budget: &Budget) -> Step<Vec<Shown>> {
        let zero = Poly::int(0);
        let misses = |it: &mut Supposition, value: &Poly| {
            let target = if plan.goal == Goal::Nimber { it.encoding.free() } else { zero.clone() };
            let demands = match plan.goal {
                Goal::AnyMove => value.equal(&zero)?,
                _ => Formula::all([zero.at_most(&target)?, target.less(value)?]),
            };
            Ok(Formula::all([demands, self.serves(it, plan, &target)?.negated()]))
        };
        if !self.claim.is_misere || plan.goal == Goal::AnyMove {
            return self.refute_law("Reach", budget, &misses);
        }
        // In misère play a position with no move is won, and needs no witness.
        let each = self.claim.model.moves.iter().map(|family| {
            self.refute_law("Reach", budget, &|it, value| {
                it.enter(&family.region).and_then(|_| misses(it, value))
            })
        });
        Ok(each.collect::<Step<Vec<_>>>()?.into_iter().flatten().collect())
    }

    /// That some witness is a move that meets the goal.
    fn serves(&self, it: &mut Supposition, plan: &Plan, target: &Poly) -> Step<Formula> {
        let mut known = [&it.position[..], std::slice::from_ref(target)].concat();
        for (function, operands) in &plan.hints {
            let operands = it.encoding.ints(operands, &known)?;
            known.push(it.encoding.apply(function.clone(), &operands.iter().collect::<Vec<_>>())?);
        }
        let written = |it: &mut Supposition, parts: &[Part], vars: &[Poly]| {
            let exprs = parts.iter().flat_map(|part| part.arguments.iter().chain([&part.copies]));
            exprs.map(|expr| it.encoding.int(expr, vars)).collect::<Step<Vec<_>>>()
        };
        let mut cases = Vec::new();
        for witness in &plan.witnesses {
            let Family { region, parts } = &self.claim.model.moves[witness.family];
            let vars = [it.position.clone(), it.encoding.ints(&witness.counters, &known)?].concat();
            let is_left =
                are_equal(&written(it, parts, &vars)?, &written(it, &witness.parts, &known)?)?;
            let is_met = match plan.goal {
                Goal::AnyMove => Formula::of(true),
                _ => it.worth(&witness.parts, &known)?.equal(target)?,
            };
            cases.push(Formula::all([it.region(region, &vars)?, is_left, is_met]));
        }
        Ok(Formula::any(cases))
    }
}

/// The arguments of each call in an expression, with the tests under which it is made.
fn calls<'a>(expr: &'a Expr, tests: &[Expr]) -> Vec<(Vec<Expr>, &'a [Expr])> {
    let under = |test: &Expr, holds: bool, inner: &'a Expr| {
        let test = if holds { test.clone() } else { test.clone().negation() };
        calls(inner, &[tests, &[test]].concat())
    };
    match expr {
        Expr::If(parts) => {
            let [test, then, otherwise] = &**parts;
            [calls(test, tests), under(test, true, then), under(test, false, otherwise)].concat()
        }
        Expr::Binary(op @ (Binary::And | Binary::Or), a, b) => {
            [calls(a, tests), under(a, *op == Binary::And, b)].concat()
        }
        _ => {
            let own =
                if let Expr::Recur(to) = expr { Some((tests.to_vec(), &to[..])) } else { None };
            expr.operands().into_iter().flat_map(|inner| calls(inner, tests)).chain(own).collect()
        }
    }
}
