//! The corner of a box that play has been seen to use. A box has room to grow, and a sweep of all
//! of it could take many times as long.

use std::ops::Range;

use crate::Layout;
use crate::key::{INTERNED, MORE};

#[derive(Debug, Default)]
pub(super) struct Hull {
    /// For each axis but the first, the last first: its length, and how many codes are within.
    axes: Vec<(u64, u64)>,
}

impl Hull {
    /// Grows to hold the packed parts of some options, and says whether it had to.
    pub(super) fn take_in(&mut self, layout: &Layout, options: &[u64]) -> bool {
        if self.axes.is_empty() {
            self.axes.extend(layout.fields.iter().skip(1).rev().map(|field| (field.size(), 0)));
        }
        let mut has_grown = false;
        for mut key in options.iter().map(|part| part & !MORE).filter(|&key| key < INTERNED) {
            for (len, within) in &mut self.axes {
                let code = key % *len;
                if code >= *within {
                    (*within, has_grown) = ((code + 1 + code / 16).min(*len), true);
                }
                key /= *len;
            }
        }
        has_grown
    }

    /// About how many keys there are for each within.
    pub(super) fn sparseness(&self) -> u64 {
        self.axes.iter().map(|&(len, within)| len as f64 / within.max(1) as f64).product::<f64>()
            as u64
    }

    /// The first of some keys, as far as they are within. If none is, an empty range at the next
    /// that may be.
    #[inline]
    pub(super) fn run(&self, keys: Range<u64>) -> Range<u64> {
        let (mut end, mut stride) = (keys.end, 1);
        for &(len, within) in &self.axes {
            if within < len {
                let first = keys.start - keys.start % (stride * len);
                if keys.start >= first + stride * within {
                    let next = keys.end.min(first + stride * len);
                    return next..next;
                }
                end = end.min(first + stride * within);
            }
            stride *= len;
        }
        keys.start..end
    }
}
