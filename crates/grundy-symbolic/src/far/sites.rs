//! What each operation of the rules has been seen to do.

use grundy_rules::tree::{CompareOp, Span};
use grundy_rules::{Operation, Sight};
use rustc_hash::FxHashMap;

type Key = (Span, usize);

#[derive(Clone, Copy, Default, PartialEq)]
pub(super) enum Phase {
    /// At the smallest positions, where a bound of the domain is met if it ever is.
    #[default]
    Smallest,
    Checked,
    /// Only looks for changes.
    Beyond,
    /// Only notes the way that each test goes, at this offset along a line.
    Line(i64),
}

#[derive(Default)]
pub(super) struct Sites {
    pub(super) phase: Phase,
    all: FxHashMap<Key, Site>,
    /// Those that have just gone a new way, past the checked positions.
    pub(super) turned: Vec<Key>,
    /// For each test and truth, the offsets along a line at which it came out so.
    pub(super) hits: FxHashMap<(Key, bool), Vec<i64>>,
}

struct Site {
    first: Sight,
    /// Bits, as [`ways`] gives them.
    seen: u8,
    varies: [bool; 2],
    /// The least distance between its operands.
    gap: f64,
    /// It came closer than at the smallest positions, or from both sides.
    is_closing: bool,
}

/// The ways that a sight went, and all that its site could.
fn ways(sight: &Sight, first: &Sight) -> (u8, u8) {
    let [differs, not_first, not_second] =
        [Some(first.result), sight.operands[0], sight.operands[1]]
            .map(|other| u8::from(other != Some(sight.result)));
    match sight.operation {
        Operation::Compare(_) | Operation::Truth | Operation::Value => (differs, 1),
        Operation::Reduce => (differs | not_first << 1, 3),
        Operation::Extreme => (not_first | not_second << 1, 3),
        Operation::Range => (sight.result as u8, 1),
    }
}

fn difference(sight: &Sight) -> Option<f64> {
    Some(sight.operands[0]? - sight.operands[1]?)
}

impl Sites {
    pub(super) fn note(&mut self, sight: Sight) {
        let key = (sight.span, sight.step);
        if let Phase::Line(offset) = self.phase {
            if matches!(sight.operation, Operation::Compare(_) | Operation::Truth) {
                let hits = self.hits.entry((key, sight.result != 0.0)).or_default();
                hits.extend((hits.last() != Some(&offset)).then_some(offset));
            }
            return;
        } else if self.phase == Phase::Beyond {
            let is_new = |site: &Site| ways(&sight, &site.first).0 & !site.seen != 0;
            if self.all.get(&key).is_some_and(is_new) && !self.turned.contains(&key) {
                self.turned.push(key);
            }
            return;
        }
        let gap = difference(&sight).map_or(f64::INFINITY, f64::abs);
        let new = Site { first: sight, seen: 0, varies: [false; 2], gap, is_closing: false };
        let site = self.all.entry(key).or_insert(new);
        let sides = difference(&sight).zip(difference(&site.first));
        site.seen |= ways(&sight, &site.first).0;
        site.varies = [0, 1]
            .map(|side| site.varies[side] || sight.operands[side] != site.first.operands[side]);
        site.is_closing |= gap < site.gap && self.phase != Phase::Smallest
            || sides.is_some_and(|(a, b)| a * b < 0.0);
        site.gap = site.gap.min(gap);
    }

    /// The sites that have gone one way, each with whether it might go another though no probe has
    /// seen it do so.
    pub(super) fn one_way(&self) -> Vec<(Key, bool)> {
        let is_one_way = |site: &Site| site.seen != ways(&site.first, &site.first).1;
        let sites = self.all.iter().filter(|(_, site)| is_one_way(site));
        let mut sites: Vec<(Key, bool)> =
            sites.map(|(&key, site)| (key, site.is_suspect())).collect();
        sites.sort_by_key(|&((span, step), _)| (span.start, span.end, step));
        sites
    }

    /// Operands of the one-way sites, among which are their bounds.
    pub(super) fn bounds(&self) -> Vec<f64> {
        let firsts = self.one_way().into_iter().map(|(key, _)| self.all[&key].first);
        firsts.flat_map(|first| first.operands).flatten().collect()
    }
}

impl Site {
    fn is_suspect(&self) -> bool {
        let are_numbers = difference(&self.first).is_some();
        // A remainder by 1, or a gcd with it, hides nothing.
        let is_trivial =
            (0..2).any(|side| !self.varies[side] && self.first.operands[side] == Some(1.0));
        let operands_vary = self.varies.contains(&true) && !is_trivial;
        match self.first.operation {
            Operation::Compare(CompareOp::Is | CompareOp::IsNot) => false,
            Operation::Compare(_) if !are_numbers => true,
            // A result that stays the same while its operands vary, as a gcd may for a long time.
            Operation::Value => operands_vary,
            Operation::Reduce if self.seen & 1 == 0 => operands_vary,
            _ => self.is_closing,
        }
    }
}
