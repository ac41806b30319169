//! Looking for one value among the splits of a heap, a vector of them at a time.

use crate::cells::Cell;

/// Bytes compared between two branches.
const STRIDE: usize = 256;
const VECTOR: usize = 32;

/// If some `a[i] ^ b[i]` is `value`, about how many pairs it took to find, from the end.
///
/// One of the two is a reversed copy, so both run the same way. Cells hold complements, which cancel.
#[inline(always)]
pub(super) fn scan<C: Cell>(a: &[C], b: &[C], value: u32) -> Option<usize> {
    let wanted = C::of(value) ^ C::of(0);
    if wanted.into() != value {
        return None;
    }
    let (len, b) = (a.len(), &b[..a.len()]);
    let (stride, vector) = (STRIDE / size_of::<C>(), VECTOR / size_of::<C>());
    if len >= stride {
        scan_by(a, b, wanted, stride)
    } else if len >= vector {
        scan_by(a, b, wanted, vector)
    } else {
        any(a, b, wanted).then_some(len)
    }
}

#[inline(always)]
fn scan_by<C: Cell>(a: &[C], b: &[C], wanted: C, by: usize) -> Option<usize> {
    let mut seen = 0;
    for (a, b) in a.rchunks_exact(by).zip(b.rchunks_exact(by)) {
        seen += by;
        if any(a, b, wanted) {
            return Some(seen);
        }
    }
    any(&a[..by], &b[..by], wanted).then_some(a.len())
}

#[inline(always)]
fn any<C: Cell>(a: &[C], b: &[C], wanted: C) -> bool {
    a.iter().zip(b).fold(false, |any, (&a, &b)| any | (a ^ b == wanted))
}
