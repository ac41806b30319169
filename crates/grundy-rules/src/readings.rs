//! A rule file under the [choices](crate::choices) that the engines did not take.

use std::collections::BTreeSet;
use std::ops::ControlFlow;
use std::sync::Arc;

use grundy_core::{
    Budget, Call, Error, Fault, Position, Readings, Result, Rival, Rules, fingerprint,
};

use crate::choices::{Choice, Order, Reading, Trial};
use crate::value::{Kind, Value};
use crate::{Interpreted, Module, meter};

const READINGS: [Reading; 6] = [
    Reading::Order(Order::Backward),
    Reading::Order(Order::Slots),
    Reading::Order(Order::SlotsBackward),
    Reading::Order(Order::Rotated),
    Reading::Order(Order::Scrambled),
    Reading::ListsArePositions,
];

/// After so many calls, each is tried in the order most like CPython's and in one of the others.
const THOROUGH_CALLS: usize = 16;
/// A longer top level is not run again.
const TOP_LEVEL_STEPS: i64 = 1 << 21;
/// What a call costs beyond the steps that the meter sees, and what each of its options does.
const STEPS_PER_CALL: u64 = 16;
const STEPS_PER_OPTION: u64 = 4;
/// Runs that meet no choice count so many times over, so that the search for one ends sooner. Lists
/// show at once if at all.
const IDLE_WEIGHT: u64 = 4;
const IDLE_WEIGHT_FOR_LISTS: u64 = 32;

type Options = BTreeSet<Vec<Position>>;

pub(crate) struct Rereader {
    usual: Interpreted,
    /// One for each reading where a cache or a constant may hold the outcome of a choice, and
    /// otherwise none. Made when first needed.
    rivals: Option<Vec<Interpreted>>,
    /// Python may leave something open here.
    may_be_open: bool,
    /// It has done so, and a cache or a constant may hold the outcome.
    is_open: bool,
    calls: usize,
    steps: u64,
}

impl Rereader {
    pub(crate) fn of(rules: &Interpreted, sample: &Position) -> Option<Self> {
        let module = rules.module();
        let (usage, moves) = (&module.program.usage, &module.moves);
        let may_be_open = usage.may_be_open || holds(sample, &|at| matches!(at, Position::Set(_)));
        let takes_lists = moves.variadic.is_some()
            || moves.parameters.iter().any(|parameter| parameter.default.is_some())
            || holds(sample, &|at| matches!(at, Position::Str(_)));
        (may_be_open || takes_lists && usage.makes_lists).then(|| Self {
            usual: rules.mute(module.clone()),
            rivals: None,
            may_be_open,
            is_open: false,
            calls: 0,
            steps: 0,
        })
    }

    fn make_rivals(&mut self) -> Result<Vec<Interpreted>> {
        let module = self.usual.module();
        let variants = match module.variants.get() {
            Some(known) => known,
            None => {
                let found = variants(module, self.usual.budget())?;
                module.variants.get_or_init(|| found)
            }
        };
        self.is_open = !variants.is_empty();
        let rival = |index| self.usual.mute(variants.get(index).unwrap_or(module).clone());
        let remembers = self.is_open || module.program.usage.has_cache;
        Ok((0..READINGS.len()).filter(|_| remembers).map(rival).collect())
    }

    fn is_row_of_heaps(&self, call: &Call) -> bool {
        self.usual.module().moves.variadic.is_some()
            && matches!(call, Call::Options(Position::Tuple(heaps)) if heaps.len() > 1)
    }

    /// Runs the top level and the call afresh, so that all their choices are counted as one series.
    fn replay(&self, call: &Call, trial: &mut Trial) -> Result<Options> {
        let (module, budget) = (self.usual.module(), self.usual.budget());
        let module = match module.variants.get() {
            Some(variants) if !variants.is_empty() => {
                Arc::new(trial.run(|| module.run_again(budget, i64::MAX))?)
            }
            _ => module.clone(),
        };
        options(&mut self.usual.mute(module), call, trial)
    }

    /// The fault at the last choice from which on the reading must hold to change the options.
    fn find_choice(&self, call: &Call, reading: Reading) -> Result<()> {
        let trial = Trial::of(reading);
        let mut all_usual = trial.skipping(u64::MAX);
        let usual = self.replay(call, &mut all_usual)?;
        let (mut changed, mut same) = (0, all_usual.count);
        while same - changed > 1 {
            let middle = same.midpoint(changed);
            match self.replay(call, &mut trial.skipping(middle)) {
                Ok(options) if options == usual => same = middle,
                _ => changed = middle,
            }
        }
        self.replay(call, &mut trial.skipping(changed).accusing()).map(drop)
    }
}

impl Readings for Rereader {
    fn rivals(&mut self, call: &Call, steps: u64) -> Result<Vec<Rival>> {
        if self.rivals.is_none() {
            self.rivals = Some(self.make_rivals()?);
        }
        let mut spent = 0;
        let mut run = |rules: &mut Interpreted, trial: &mut Trial| {
            rules.limit_steps(steps as i64);
            let before = meter::total();
            let found = options(rules, call, trial).ok();
            let count = found.as_ref().map_or(0, Options::len) as u64;
            spent += meter::total() - before + STEPS_PER_CALL + STEPS_PER_OPTION * count;
            rules.budget().check().map(|()| found)
        };
        let (mut met, mut rivals) = (Trial::of(Reading::Usual), Vec::<Rival>::new());
        let usual = run(&mut self.usual, &mut met)?;
        if usual.is_none() && met.met_list && self.is_row_of_heaps(call) {
            // It is too large to test, and a sum leads to no smaller row that could be.
            self.replay(call, &mut Trial::of(Reading::ListsArePositions).accusing())?;
        }
        self.is_open |= met.met_other;
        self.calls += 1;
        for (index, reading) in READINGS.into_iter().enumerate() {
            let own = self.rivals.as_mut().and_then(|rivals| rivals.get_mut(index));
            let applies = match reading {
                Reading::ListsArePositions => met.met_list,
                Reading::Order(order)
                    if self.calls > THOROUGH_CALLS
                        && order != Order::Slots
                        && index != self.calls % (READINGS.len() - 1) =>
                {
                    false
                }
                _ => met.met_other || self.is_open && own.is_some(),
            };
            let rules = own.unwrap_or(&mut self.usual);
            if applies
                && let Some(usual) = &usual
                && let Some(found) = run(rules, &mut Trial::of(reading))?
                && found != *usual
                && !rivals.iter().any(|rival| rival.options.iter().eq(&found))
            {
                rivals.push(Rival { reading: index, options: found.into_iter().collect() });
            }
        }
        self.steps += match (self.is_open || met.met_list, self.may_be_open) {
            (true, _) => spent,
            (false, true) => spent * IDLE_WEIGHT,
            (false, false) => spent * IDLE_WEIGHT_FOR_LISTS,
        };
        Ok(rivals)
    }

    fn blame(&mut self, call: &Call, rival: &Rival) -> Fault {
        let reading = READINGS[rival.reading];
        let choice =
            if reading == Reading::ListsArePositions { Choice::List } else { Choice::Order };
        let module = self.usual.module();
        let vague = Err(choice.fault().at(&module.program, module.moves.span).into());
        let mut faults = [self.find_choice(call, reading), vague].into_iter();
        let fault = faults.find_map(|found| match found {
            Err(Error::Fault(fault)) => Some(*fault),
            _ => None,
        });
        fault.unwrap_or_default()
    }

    fn steps(&self) -> u64 {
        self.steps
    }
}

/// The module under each order, or none if its top level meets no choice.
fn variants(module: &Module, budget: &Budget) -> Result<Vec<Arc<Module>>> {
    let mut variants = Vec::new();
    let orders = READINGS.into_iter().filter(|reading| matches!(reading, Reading::Order(_)));
    for mut trial in orders.filter(|_| module.program.usage.top_level_may_be_open).map(Trial::of) {
        let variant = trial.run(|| module.run_again(budget, TOP_LEVEL_STEPS));
        budget.check()?;
        match variant {
            Ok(variant) if trial.met_other => variants.push(Arc::new(variant)),
            _ => break,
        }
    }
    Ok(variants)
}

/// What a call gives, in a form that no order of listing affects.
fn options(rules: &mut Interpreted, call: &Call, trial: &mut Trial) -> Result<Options> {
    trial.salt = fingerprint(call) as i64;
    let mut options = Options::new();
    let mut add = |parts: &[Position]| {
        let mut parts = parts.to_vec();
        parts.sort_unstable();
        options.insert(parts);
    };
    trial.run(|| match call {
        Call::Options(position) => rules.options(position, &mut |parts| {
            add(parts);
            ControlFlow::Continue(())
        }),
        Call::Enter(typed) => rules.enter(typed).map(|sum| sum.iter().for_each(|sum| add(sum))),
    })?;
    Ok(options)
}

fn holds(position: &Position, test: &dyn Fn(&Position) -> bool) -> bool {
    test(position)
        || matches!(position, Position::Tuple(items) | Position::Set(items)
            if items.iter().any(|item| holds(item, test)))
}

/// The one position that a list of bare items may have been meant for, in a move from `from`.
pub(crate) fn list_as_position(list: &Value, from: &Position, module: &Module) -> Option<Value> {
    let (usage, moves) = (&module.program.usage, &module.moves);
    let items: Vec<_> = (0..).map_while(|index| list.nth(index)).collect();
    if items.len() < 2 || items.iter().any(|item| item.kind() == Kind::Tuple) {
        return None;
    }
    if moves.several {
        // Rules that know to write a position as a tuple mean a sum of positions with defaults.
        let is_likely = moves.variadic.is_some() || usage.yields_sorted || !usage.yields_tuples;
        return (is_likely && moves.accepts(items.len())).then(|| Value::tuple_of(items));
    }
    let texts = items.iter().map(|item| item.text().ok()).collect::<Option<Vec<_>>>()?;
    match from {
        Position::Tuple(_) => Some(Value::tuple_of(items)),
        // The pieces of a real split are seldom all letters, and then they are fewer.
        Position::Str(word) if texts.iter().all(|text| text.count() == 1) => {
            let is_whole = texts.len() > 2 && texts.len() + 1 >= word.chars().count().max(4);
            let joined = || texts.iter().map(|text| &***text).collect::<String>().into();
            (is_whole || usage.yields_sorted).then(joined)
        }
        _ => None,
    }
}
