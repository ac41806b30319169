//! Sums of a term for each digit of a word, with AVX-512's lookups in registers.

use std::arch::x86_64::{
    __m512i, _mm512_add_epi32, _mm512_min_epu32, _mm512_permutex2var_epi32, _mm512_set1_epi32,
    _mm512_set1_epi64, _mm512_setzero_si512, _mm512_sllv_epi64, _mm512_srlv_epi32,
    _mm512_srlv_epi64, _mm512_xor_si512,
};

use bytemuck::cast;

use super::{DigitSums, LANES};

/// The places of the low halves of two vectors' words.
const LOW_HALVES: [u32; 16] = [0, 2, 4, 6, 8, 10, 12, 14, 16, 18, 20, 22, 24, 26, 28, 30];

#[target_feature(enable = "avx512f")]
pub(super) fn fill(sums: &DigitSums, words: &[u64], totals: &mut [u32]) {
    let wide = |value: u64| _mm512_set1_epi64(value.cast_signed());
    let narrow = |value: u32| _mm512_set1_epi32(value.cast_signed());
    let per_half = 32 / sums.bits;
    let (flip, shift) = (wide(sums.flip), wide(sums.shift.into()));
    let (step, stride) = (narrow(sums.bits), wide((per_half * sums.bits).into()));
    // The last lanes may go over some words again.
    for start in (0..words.len()).step_by(LANES).map(|start| start.min(words.len() - LANES)) {
        let mut rows: [__m512i; 4] =
            bytemuck::pod_read_unaligned(bytemuck::cast_slice(&words[start..start + LANES]));
        for row in &mut rows {
            *row = _mm512_sllv_epi64(_mm512_xor_si512(*row, flip), shift);
        }
        let mut found = [_mm512_setzero_si512(); 2];
        for tables in sums.terms.chunks(per_half as usize) {
            let mut digits = [
                _mm512_permutex2var_epi32(rows[0], cast(LOW_HALVES), rows[1]),
                _mm512_permutex2var_epi32(rows[2], cast(LOW_HALVES), rows[3]),
            ];
            for &table in tables {
                let [low, high]: [__m512i; 2] = cast(table);
                for (sum, digits) in found.iter_mut().zip(&mut digits) {
                    *sum = _mm512_add_epi32(*sum, _mm512_permutex2var_epi32(low, *digits, high));
                    *digits = _mm512_srlv_epi32(*digits, step);
                }
            }
            for row in &mut rows {
                *row = _mm512_srlv_epi64(*row, stride);
            }
        }
        for sum in &mut found {
            *sum = _mm512_min_epu32(*sum, narrow(sums.most));
        }
        totals[start..start + LANES].copy_from_slice(&cast::<_, [u32; LANES]>(found));
    }
}
