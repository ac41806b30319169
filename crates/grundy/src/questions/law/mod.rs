//! The law of a game, of a pasted table, or from a file.
//!
//! A few searches take turns: the one that was asked for, the same over tuples with no entry 0, and
//! one for who wins, to mention if the nimbers have no law. The work is that of `law_allowance`.

mod formula;
#[cfg(feature = "process")]
pub(crate) mod program;
mod report;
pub(crate) mod saved;
pub(crate) mod values;

use std::cell::{Cell, RefCell};

use grundy_core::{Budget, Limit, Work};
use grundy_laws::{Finding, Search};
use grundy_model::far::Checked;
use grundy_model::{Domain, ValueKind};

pub use self::report::LawReport;
use super::table::split;
use crate::game::Trial;
use crate::methods::laws::domains::{
    add_constants, around, guesses, has_no_zeros, of_ranges, unsuitable, without_inert,
};
use crate::methods::laws::{DomainSearch, law_allowance};
use crate::methods::{Attempt, Context, Convention, Estimate, Method, runaway};
use crate::plan::{Methods, Watch, plan};
use crate::types::law::text::caveats;
use crate::types::range::Values;
use crate::types::signature::{Hint, Signature};
use crate::{Error, ErrorKind, Game, Law, Position, Range, Result};

/// How much of the first search's work the others wait for.
const DELAY: Work = Work::millions(400);
/// The most that is spent on a law of outcomes, when one of nimbers is wanted.
const ASIDE: Work = Work::millions(1500);
/// The percentage of the time that a search may take. The rest is for its report.
const SEARCH_SHARE: u32 = 94;

/// One search, as the planner sees it.
struct Seeking<'a> {
    name: &'static str,
    search: &'a RefCell<DomainSearch>,
    delay: Work,
    /// Whether its law is the answer.
    settles: bool,
    /// Some search that settles has a law.
    is_found: &'a Cell<bool>,
}

impl Method<()> for Seeking<'_> {
    fn name(&self) -> String {
        self.name.into()
    }

    fn estimate(&mut self, _: &mut Context) -> Result<Estimate> {
        let search = self.search.borrow();
        let is_idle = search.is_over()
            || search.limited().is_some()
            || self.is_found.get() && !(self.settles && search.finding().is_some());
        Ok(if is_idle { Estimate::Idle } else { Estimate::Open { delay: self.delay } })
    }

    fn advance(&mut self, context: &mut Context, allowance: Work) -> Result<Attempt<()>> {
        let (mut search, end) = (self.search.borrow_mut(), context.budget.spent() + allowance);
        let is_over = |search: &DomainSearch| search.is_over() || search.limited().is_some();
        while !is_over(&search) && context.budget.spent() < end {
            search.step(&context.options, &context.budget)?;
        }
        if self.settles {
            self.is_found.set(search.limited().or(search.finding()).is_some());
        }
        let is_settled = self.settles
            && is_over(&search)
            && (self.is_found.get() || self.delay == Work::ZERO && search.search.is_none());
        Ok(if is_settled { Attempt::Answered(()) } else { Attempt::NeedsMore(Work::ZERO) })
    }
}

/// A position of ints that any law must cover.
fn small_position(game: &Game, ranges: &[Range]) -> Option<grundy_core::Position> {
    let (signature, usual) = (game.signature(), Position::from(10));
    let ints = (0..signature.required.len()).map(|index| match ranges.get(index) {
        Some(range) if range.constant().is_none() => Some(range.bounds()?.1.into()),
        _ => Some(usual.clone()),
    });
    let mut ints = ints.collect::<Option<Vec<Position>>>()?;
    Some(if signature.is_spread() { Position::tuple(ints) } else { ints.pop()? }.0)
}

/// Where the law is to come from.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Source<'a> {
    Rules,
    /// Exactly the values in the ranges.
    Ranges,
    /// The user, who wrote this.
    Formula(&'a str),
}

pub(crate) fn law(
    game: &Game,
    ranges: &[Range],
    source: Source,
    context: &mut Context,
) -> Result<LawReport> {
    let arguments = ranges.iter().take_while(|range| range.constant().is_none()).count();
    seek(game, ranges, source, context)
        .map_err(|error| super::blame::in_table(error, game, &ranges[..arguments], &context.budget))
}

fn seek(game: &Game, ranges: &[Range], source: Source, context: &mut Context) -> Result<LawReport> {
    let is_fixed = source == Source::Ranges;
    let about = Convention::of([game].into_iter(), &context.options)?.kind();
    let (allowance, (domains, asked)) =
        (law_allowance(&context.options), domains(game, ranges, &context.budget)?);
    if is_fixed && asked.as_ref().is_none_or(|asked| asked.tuple.is_some()) {
        return Err(Error::input("a search within fixed ranges needs ranges of integers")
            .help("give one such as `0..1000` for each argument, or for tuples and sets none"));
    }
    let claims = match source {
        Source::Formula(text) => Some(formula::laws(text, game, &domains, about)?),
        _ => None,
    };
    let search = |about, domains, allowance| {
        let search = DomainSearch::new(game, about, domains, asked.clone(), allowance);
        match &claims {
            Some(laws) => search.claiming(|domain| {
                laws.iter().find(|law| law.arguments == domain.arguments).cloned()
            }),
            None => search,
        }
    };
    let raised = domains.iter().filter(|domain| asked.is_none() && has_no_zeros(domain));
    let raised = RefCell::new(search(about, raised.cloned().collect(), allowance / 2));
    let wants_aside = about == ValueKind::Nimbers && source == Source::Rules;
    let aside = RefCell::new(search(
        ValueKind::Outcomes,
        if wants_aside { domains.clone() } else { Vec::new() },
        ASIDE.min(allowance / 8),
    ));
    let has_no_domain = domains.is_empty();
    let main = search(about, domains, allowance);
    let (main, is_found) =
        (RefCell::new(if is_fixed { main.fixed() } else { main }), &Cell::new(false));
    let seeking = |name, search, delay, settles| -> Box<dyn Method<()>> {
        Box::new(Seeking { name, search, delay, settles, is_found })
    };
    let mut methods: Methods<()> =
        vec![seeking("the search that was asked for", &main, Work::ZERO, true)];
    if !is_fixed {
        methods.push(seeking("a search among tuples with no 0", &raised, DELAY, true));
        methods.push(seeking(
            "a search for who wins",
            &aside,
            (DELAY * 4).min(allowance / 4),
            false,
        ));
    }
    let share = if is_fixed { 100 } else { SEARCH_SHARE };
    let root = small_position(game, ranges);
    let watch = Watch::new(root.iter().map(|root| (game, root.clone())), context);
    let is_cut_short = match context.with_share(share, |context| plan(methods, watch, context)) {
        Err(error)
            if matches!(error.kind(), ErrorKind::Cancelled | ErrorKind::Input)
                || error.kind() == ErrorKind::Time && is_fixed =>
        {
            return Err(error);
        }
        ended => ended.is_err_and(|error| error.kind() == ErrorKind::Time),
    };
    let (DomainSearch { search, failure, .. }, raised) = (main.into_inner(), raised.into_inner());
    let finding = search.as_ref().and_then(|it| it.limited().or(it.finding())).or(raised.finding());
    let shortfall = shortfall(finding, search.as_ref(), asked.as_ref(), is_cut_short);
    let report = match (finding.cloned(), search, failure) {
        (_, _, Some(error)) if is_fixed => Err(error),
        (Some(finding), ..) => of_finding(finding, game, context),
        (_, Some(mut search), _) if search.has_values() => {
            let facts = search.facts(&context.budget);
            if let (Some(_), Some(miss)) = (&claims, &facts.best_miss) {
                return Ok(LawReport::of_miss(&facts, miss, &search.spec().domain));
            }
            Ok(LawReport::of_facts(&facts, &search.spec().domain, about, aside.borrow().finding()))
        }
        (.., Some(error)) if ranges.is_empty() && error.kind() == ErrorKind::Rules => {
            Err(error
                .note("with no RANGE, the rules were tried on integers, tuples and sets, from 0, 1 and 2 up")
                .note("if they take anything else, such as a string or a tree, give a sample position"))
        }
        (.., None) if game.is_loopy() && context.budget.check().is_ok() => {
            Err(Error::new(ErrorKind::Reach, "no table of this loopy game could be computed")
                .help("a law needs one, so bound the moves that let a position grow"))
        }
        (.., Some(error)) => Err(error),
        _ if let Err(limit) = context.budget.check() => Err(Error::from_rules(limit)),
        _ if is_cut_short => Err(Error::from_rules(Limit::Time.into())),
        _ if has_no_domain => Err(unsuitable()),
        _ => Err(Error::new(ErrorKind::Reach, "not even the smallest positions could be computed")
            .help("look for a loop with no end, or give a smaller position as a sample")),
    };
    let explain = |error: Error| match root.and_then(|root| runaway(game, &root)) {
        Some(cause) if matches!(error.kind(), ErrorKind::Time | ErrorKind::Memory) => {
            error.explained_by(cause)
        }
        cause => cause.unwrap_or_else(|| error.located(&context.budget)),
    };
    Ok(report.map_err(explain)?.with_line(shortfall))
}

/// Says so if a limit cut the search short, or it computed less than was asked.
fn shortfall(
    finding: Option<&Finding>,
    search: Option<&Search>,
    asked: Option<&Checked>,
    is_cut_short: bool,
) -> Option<&'static str> {
    let search = search.filter(|_| finding.is_none_or(|finding| finding.proof().is_none()))?;
    let is_narrowed = asked.is_some_and(|asked| {
        let computed = search.computed();
        computed.ranges.iter().zip(&asked.ranges).any(|(computed, asked)| computed.1 < asked.1)
            || computed.tuple.map(|tuple| tuple.2) < asked.tuple.map(|tuple| tuple.2)
                && !search.spec().domain.is_set()
    });
    Some(match () {
        () if is_cut_short && is_narrowed => {
            "The time ran out, before all of the ranges asked for were computed."
        }
        () if is_cut_short => "The time ran out, so a longer search may find more.",
        () if search.lacked_memory() => "Memory ran out, so a search with more may find more.",
        () if is_narrowed => {
            "That is less than the ranges asked for: the rest is out of this search's reach."
        }
        () => return None,
    })
}

fn of_finding(finding: Finding, game: &Game, context: &Context) -> Result<LawReport> {
    if context.options.proved && finding.proof().is_none() {
        let cause = format!("this law is checked, and not proved: {}", finding.law.text());
        return Err(Error::new(ErrorKind::Reach, cause).help("leave out `--proved` to accept it"));
    }
    context.options.warn.tell(|| caveats(&finding));
    Ok(LawReport::of_law(Law::new(finding.into(), Some(game.subject()))))
}

/// The position that the ranges give, if each holds one value and not all are ints.
fn sample(signature: &Signature, ranges: &[Range]) -> Option<Position> {
    let values =
        ranges.iter().map(|range| range.values().next().filter(|_| range.count() == Some(1)));
    let mut values: Vec<Position> = values.collect::<Option<_>>()?;
    ranges.iter().find(|range| matches!(range.shape(), Values::One(_)))?;
    let is_whole = values.len() == 1 && (!signature.is_spread() || ranges[0].holds_tuples());
    Some(if is_whole { values.remove(0) } else { Position::tuple(values) })
}

fn domains(
    game: &Game,
    ranges: &[Range],
    budget: &Budget,
) -> Result<(Vec<Domain>, Option<Checked>)> {
    let signature = game.signature();
    let (own, constants) =
        ranges.split_at(ranges.partition_point(|range| range.constant().is_none()));
    if let Some(sample) = sample(signature, own) {
        split(game, constants, true)?;
        let mut domains = around(game, &signature.fit(sample)?.0, budget).concat();
        domains.iter_mut().try_for_each(|domain| add_constants(domain, None, constants))?;
        return if domains.is_empty() { Err(unsuitable()) } else { Ok((domains, None)) };
    }
    let is_free = ranges.iter().all(|range| range.constant().is_some());
    let (arguments, constants) = split(game, ranges, is_free)?;
    if !is_free {
        let (mut domain, mut asked) = of_ranges(signature, arguments)?;
        add_constants(&mut domain, Some(&mut asked), constants)?;
        let asked = domain.is_listable().then_some(asked);
        return Ok((vec![domain], asked));
    }
    if (0..=signature.required.len()).any(|index| signature.hint(index) != Hint::Any) {
        let cause = format!("{} takes a string, and its letters are not known", game.name());
        return Err(
            Error::input(cause).help("give a range such as `str:1..10:HT`, or a sample position")
        );
    }
    let mut domains = without_inert(guesses(signature), &mut Trial::new(game, budget));
    domains.iter_mut().try_for_each(|domain| add_constants(domain, None, constants))?;
    Ok((domains, None))
}
