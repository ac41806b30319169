//! Letting the compiler use the instructions that this processor has.
//!
//! Only code that is inlined into the work gains, so mark it and the closure `#[inline(always)]`.

#[cfg(target_arch = "x86_64")]
mod members;

/// What a processor has, each level with all before it.
#[cfg(any(test, target_arch = "x86_64"))]
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Level {
    Portable,
    Avx2,
    Avx512,
}

#[cfg(test)]
thread_local! {
    /// Tests lower this to run the code that other processors would.
    pub(crate) static MOST: std::cell::Cell<Level> = const { std::cell::Cell::new(Level::Avx512) };
}

/// Runs `work`, compiled for AVX2 and the newer bit instructions if they are here.
///
/// A browser optimises a function once it is hot, but only later calls gain. So there each batch of
/// work is a call of its own.
#[cfg_attr(target_family = "wasm", inline(never))]
#[cfg_attr(not(target_family = "wasm"), inline)]
pub fn with_best_instructions<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if x86::level() >= Level::Avx2 {
        #[allow(unsafe_code)]
        // SAFETY: the processor has every feature that the function is compiled for.
        return unsafe { x86::with_avx2(work) };
    }
    work()
}

/// As [`with_best_instructions`], and with AVX-512 too, for loops that fill vectors so wide.
#[inline]
pub(crate) fn with_widest_vectors<T>(work: impl FnOnce() -> T) -> T {
    #[cfg(target_arch = "x86_64")]
    if x86::level() >= Level::Avx512 {
        #[allow(unsafe_code)]
        // SAFETY: the processor has every feature that the function is compiled for.
        return unsafe { x86::with_avx512(work) };
    }
    with_best_instructions(work)
}

/// The one of `word` that has `n` ones below it, alone, or zero if there are too few.
#[inline(always)]
pub fn nth_one(mut word: u64, n: u32) -> u64 {
    #[cfg(target_arch = "x86_64")]
    if x86::level() >= Level::Avx2 {
        let mut one = 1u64.unbounded_shl(n);
        #[allow(unsafe_code)]
        // SAFETY: the processor has BMI2, and only registers are used. The intrinsic would be a call.
        unsafe {
            std::arch::asm!("pdep {0}, {0}, {1}", inout(reg) one, in(reg) word, options(pure, nomem, nostack, preserves_flags));
        }
        return one;
    }
    (0..n.min(u64::BITS)).for_each(|_| word &= word.wrapping_sub(1));
    word & word.wrapping_neg()
}

/// The top bit of each byte.
#[inline(always)]
pub(crate) fn top_bits(bytes: &[u8; 64]) -> u64 {
    let mut bits = 0;
    #[cfg(target_arch = "x86_64")]
    for (at, &lanes) in bytes.as_chunks::<16>().0.iter().enumerate() {
        #[allow(unsafe_code)]
        // SAFETY: every x86-64 processor has SSE2.
        let mask = unsafe { std::arch::x86_64::_mm_movemask_epi8(bytemuck::cast(lanes)) };
        bits |= (mask as u64) << (16 * at);
    }
    #[cfg(target_feature = "simd128")]
    for (at, &lanes) in bytes.as_chunks::<16>().0.iter().enumerate() {
        let mask = std::arch::wasm32::u8x16_bitmask(bytemuck::cast(lanes));
        bits |= u64::from(mask) << (16 * at);
    }
    #[cfg(not(any(target_arch = "x86_64", target_feature = "simd128")))]
    for (at, &lanes) in bytes.as_chunks::<8>().0.iter().enumerate() {
        // The product has the eight bits side by side in its top byte.
        let tops = u64::from_le_bytes(lanes) & 0x8080_8080_8080_8080;
        bits |= tops.wrapping_mul(0x0002_0408_1020_4081) >> 56 << (8 * at);
    }
    bits
}

/// A set of values from `base` on, as one to eight groups of 128 bits.
#[cfg_attr(not(target_arch = "x86_64"), expect(dead_code))]
pub(crate) struct Members<'a> {
    pub(crate) base: u32,
    pub(crate) groups: &'a [[u64; 2]],
}

impl Members<'_> {
    /// For each whole 64 pairs, writes a bit for each whose xor is in the set, and says so, if
    /// vectors make that quick here. Ints of up to 32 bits will do.
    #[inline(always)]
    #[cfg_attr(not(target_arch = "x86_64"), expect(unused_variables))]
    pub(crate) fn find<C: bytemuck::Pod>(&self, a: &[C], b: &[C], masks: &mut [u64]) -> bool {
        // Narrow ints are subtracted in 16 bits, where a smaller one must not wrap into the set.
        #[cfg(target_arch = "x86_64")]
        if x86::level() >= Level::Avx2 && (size_of::<C>() > 2 || self.base <= (1 << 16) - 1024) {
            #[allow(unsafe_code)]
            // SAFETY: the processor has every feature that the function is compiled for.
            unsafe {
                members::find(self, a, b, bytemuck::cast_slice_mut(masks))
            };
            return true;
        }
        false
    }
}

#[cfg(target_arch = "x86_64")]
mod x86 {
    use std::sync::LazyLock;

    use super::Level;

    macro_rules! has {
        ($($feature:tt),*) => { $(is_x86_feature_detected!($feature))&&* };
    }

    static LEVEL: LazyLock<Level> = LazyLock::new(|| {
        if !has!("avx2", "bmi1", "bmi2", "lzcnt", "popcnt") {
            Level::Portable
        } else if has!("avx512f", "avx512bw", "avx512vl", "avx512vbmi2") {
            // The processors from before VBMI2 lower their clocks for wide vectors.
            Level::Avx512
        } else {
            Level::Avx2
        }
    });

    #[inline]
    pub(super) fn level() -> Level {
        let level = *LEVEL;
        #[cfg(test)]
        let level = level.min(super::MOST.get());
        level
    }

    #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
    pub(super) fn with_avx2<T>(work: impl FnOnce() -> T) -> T {
        work()
    }

    #[target_feature(enable = "avx512f,avx512bw,avx512vl,avx512vbmi2,bmi1,bmi2,lzcnt,popcnt")]
    pub(super) fn with_avx512<T>(work: impl FnOnce() -> T) -> T {
        work()
    }
}
