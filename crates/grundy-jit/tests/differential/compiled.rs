//! Compiled code may decline a position, but must never give other options than CPython.

use grundy_core::{
    Budget, Cells, Interner, KeyPlan, Layout, LoserSet, Lost, Position, Result, Rules, Width, key,
};
use grundy_jit::Compiled;
use grundy_rules::Interpreted;

use crate::Verdict;
use crate::case::{Case, Probe, Sum, same_options, without_spare_pairs};
use crate::plans::{box_around, ints, plans};
use crate::tally::{FastPath, Tally};

/// Stands for the options that the buffer already holds.
const EARLIER: u64 = 12_345;

pub(crate) fn check(case: &Case, rules: &dyn Fn() -> Interpreted, tally: &mut Tally) -> Verdict {
    if case.probes.is_empty() {
        return Ok(());
    }
    let (mut random, budget) = (case.random(), rules().budget().clone());
    let plans = plans(case, &mut random);
    let plan_for_entries = random.usize(..plans.len());
    let mut compiled = Compiled::new(rules());
    for (index, plan) in plans.iter().enumerate() {
        // The engine prepares the same rules again when it changes its plan.
        if random.bool() {
            tally.explain(&compiled);
            compiled = Compiled::new(rules());
        }
        compiled.prepare(plan);
        let mut trial = Trial { plan, interner: Interner::default(), tally };
        for probe in &case.probes {
            let key = trial.key(&probe.position, &budget);
            trial.run(FastPath::Expand, probe, |keys, options| {
                compiled.expand(key, keys, options)
            })?;
        }
        if index == plan_for_entries {
            trial.stop_early(case, &mut compiled, &budget)?;
        }
        let typed: Vec<_> = case.entries.iter().map(|entry| &entry.position).collect();
        let axes = box_around(&typed).and_then(|layout| layout.axes());
        let Some(axes) = axes.filter(|_| index == plan_for_entries) else { continue };
        for entry in &case.entries {
            let ints = ints(&entry.position).unwrap();
            trial.run(FastPath::Enter, entry, |keys, options| {
                compiled.enter_ints(&axes, &ints, keys, options)
            })?;
        }
    }
    tally.explain(&compiled);
    Ok(())
}

struct Trial<'a> {
    plan: &'a KeyPlan,
    interner: Interner,
    tally: &'a mut Tally,
}

impl Trial<'_> {
    fn key(&mut self, position: &Position, budget: &Budget) -> u64 {
        self.interner.use_members(&self.plan.members);
        let packed = self.plan.layout.pack(position);
        packed.unwrap_or_else(|| self.interner.key(position, budget).unwrap())
    }

    /// With some options marked as lost, a list is either whole or one of those alone.
    fn stop_early(&mut self, case: &Case, compiled: &mut Compiled, budget: &Budget) -> Verdict {
        let (mut random, size) = (case.random(), self.plan.layout.size());
        let is_dense = (1..1 << 20).contains(&size) && random.bool();
        let mut cells = Cells::new(if is_dense { size } else { 1 }, Width::Tiny, budget).unwrap();
        let (set, mut marked) = (LoserSet::new(6), Vec::new());
        for probe in case.probes.iter().filter(|probe| probe.canonical.error.is_none()) {
            let lone = probe.canonical.options.iter().filter(|sum| sum.len() == 1);
            let lone: Vec<_> = lone.filter_map(|sum| self.plan.layout.pack(&sum[0])).collect();
            for &key in random.choice(&lone).into_iter().filter(|_| random.bool()) {
                if is_dense {
                    cells.set(key, 0, budget).unwrap()
                } else {
                    set.add(key)
                }
                marked.push(key);
            }
            let lost = if is_dense { Lost::In(cells.share()) } else { Lost::Among(&set) };
            let (key, mut keys) = (self.key(&probe.position, budget), Vec::new());
            if compiled.expand_to_win(key, lost, &mut self.interner, &mut keys).unwrap() {
                let has_stopped =
                    matches!(keys[..], [only] if lone.contains(&only) && marked.contains(&only));
                if lone.len() > 1 && lone.iter().any(|key| marked.contains(key)) {
                    self.tally.count(FastPath::Stop, has_stopped);
                }
                let whole = if has_stopped {
                    Ok(())
                } else {
                    self.compare(&keys, &probe.canonical.options)
                };
                whole.map_err(|why| format!("compiler, stopping at {}: {why}", probe.position))?;
            }
        }
        Ok(())
    }

    fn run(
        &mut self,
        path: FastPath,
        probe: &Probe,
        append: impl FnOnce(&mut Interner, &mut Vec<u64>) -> Result<bool>,
    ) -> Verdict {
        let mut keys = vec![EARLIER];
        let answered = append(&mut self.interner, &mut keys);
        let expected = &probe.canonical;
        if expected.error.is_none() {
            self.tally.count(path, matches!(answered, Ok(true)));
        }
        let verdict = match (answered, &expected.error) {
            (Err(error), _) => Err(format!("an error: {error:?}")),
            (Ok(false), _) if keys == [EARLIER] => Ok(()),
            (Ok(true), Some(error)) => Err(format!("an answer, but CPython raises {error}")),
            (Ok(true), None) if keys[0] == EARLIER => self.compare(&keys[1..], &expected.options),
            _ => Err("the buffer is spoilt".into()),
        };
        let plan = self.plan;
        verdict.map_err(|why| {
            let samples: Vec<_> = plan.samples.iter().map(Position::to_string).collect();
            format!(
                "compiler, {path:?} at {}: {why}; with {:?}, pairs_cancel {}, samples [{}]",
                probe.position,
                plan.layout,
                plan.pairs_cancel,
                samples.join(", ")
            )
        })
    }

    fn compare(&self, keys: &[u64], expected: &[Sum]) -> Verdict {
        if keys.last().is_some_and(|last| last & key::MORE != 0) {
            return Err("the last sum has no end".into());
        }
        let sum = |keys: &[u64]| -> Sum {
            let keys = if keys == [key::NOTHING] { &[] } else { keys };
            let part = |key| position(key & !key::MORE, &self.plan.layout, &self.interner);
            keys.iter().map(part).collect()
        };
        let found: Vec<_> = keys.split_inclusive(|key| key & key::MORE == 0).map(sum).collect();
        if !self.plan.pairs_cancel {
            return same_options(&found, expected);
        }
        let cancelled = |sums: &[Sum]| sums.iter().map(without_spare_pairs).collect::<Vec<_>>();
        same_options(&cancelled(&found), &cancelled(expected))
    }
}

fn position(key: u64, layout: &Layout, interner: &Interner) -> Position {
    if key & key::INTERNED != 0 {
        return interner.decoder(key).position().unwrap();
    }
    assert!(key < layout.size(), "the key {key} is outside {layout:?}");
    layout.unpack(key)
}
