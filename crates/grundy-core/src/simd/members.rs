//! Which xors of two runs lie in a set of up to 1,024 values, by AVX2's lookups of bytes.

use std::arch::x86_64::{
    __m256i, _mm_xor_si128, _mm256_adds_epu8, _mm256_and_si256, _mm256_broadcastsi128_si256,
    _mm256_cmpeq_epi8, _mm256_cvtepu8_epi16, _mm256_min_epu32, _mm256_movemask_epi8,
    _mm256_packus_epi16, _mm256_packus_epi32, _mm256_permute4x64_epi64, _mm256_set1_epi8,
    _mm256_set1_epi16, _mm256_set1_epi32, _mm256_set1_epi64x, _mm256_setzero_si256,
    _mm256_shuffle_epi8, _mm256_srli_epi16, _mm256_sub_epi16, _mm256_sub_epi32, _mm256_xor_si256,
};

use bytemuck::{Pod, cast, cast_slice, pod_read_unaligned};

use super::Members;

/// Puts the quarters that packing has interleaved back in order.
const IN_ORDER: i32 = 0b11_01_10_00;

#[target_feature(enable = "avx2")]
pub(super) fn find<C: Pod>(set: &Members, a: &[C], b: &[C], masks: &mut [u32]) {
    match set.groups.len() {
        1 => find_in::<C, 1>(set, a, b, masks),
        2 => find_in::<C, 2>(set, a, b, masks),
        3 => find_in::<C, 3>(set, a, b, masks),
        4 => find_in::<C, 4>(set, a, b, masks),
        5 => find_in::<C, 5>(set, a, b, masks),
        6 => find_in::<C, 6>(set, a, b, masks),
        7 => find_in::<C, 7>(set, a, b, masks),
        _ => find_in::<C, 8>(set, a, b, masks),
    }
}

/// A lookup gives zero where its index has the top bit set. Each table is asked with an index that
/// has it for all later groups, and holds the xor of its group and the next.
#[target_feature(enable = "avx2")]
fn find_in<C: Pod, const GROUPS: usize>(set: &Members, a: &[C], b: &[C], masks: &mut [u32]) {
    let (mut tables, mut next) = ([_mm256_setzero_si256(); GROUPS], _mm256_setzero_si256());
    for (table, &group) in tables.iter_mut().zip(set.groups).rev() {
        let group = _mm256_broadcastsi128_si256(cast(group));
        (*table, next) = (_mm256_xor_si256(group, next), group);
    }
    let (bits, seven) =
        (_mm256_set1_epi64x(0x8040_2010_0804_0201_u64.cast_signed()), _mm256_set1_epi16(7));
    for ((a, b), mask) in a.as_chunks::<32>().0.iter().zip(b.as_chunks::<32>().0).zip(masks) {
        let (low, high) =
            (offsets(&a[..16], &b[..16], set.base), offsets(&a[16..], &b[16..], set.base));
        let byte = _mm256_packus_epi16(_mm256_srli_epi16(low, 3), _mm256_srli_epi16(high, 3));
        let bit = _mm256_packus_epi16(_mm256_and_si256(low, seven), _mm256_and_si256(high, seven));
        let mut index = _mm256_adds_epu8(byte, _mm256_set1_epi8((128 - 16 * GROUPS) as i8));
        let mut found = _mm256_setzero_si256();
        for &table in tables.iter().rev() {
            found = _mm256_xor_si256(found, _mm256_shuffle_epi8(table, index));
            index = _mm256_adds_epu8(index, _mm256_set1_epi8(16));
        }
        let bit = _mm256_shuffle_epi8(bits, bit);
        let is_member = _mm256_cmpeq_epi8(_mm256_and_si256(found, bit), bit);
        *mask = _mm256_movemask_epi8(_mm256_permute4x64_epi64(is_member, IN_ORDER)).cast_unsigned();
    }
}

/// Sixteen xors less `base`, in 16 bits each. None outside the set's range comes to lie within it.
#[inline]
#[target_feature(enable = "avx2")]
fn offsets<C: Pod>(a: &[C], b: &[C], base: u32) -> __m256i {
    let (a, b): (&[u8], &[u8]) = (cast_slice(a), cast_slice(b));
    let xor = |at: usize| {
        _mm256_xor_si256(pod_read_unaligned(&a[at..at + 32]), pod_read_unaligned(&b[at..at + 32]))
    };
    let wide = |at| {
        let offset = _mm256_sub_epi32(xor(at), _mm256_set1_epi32(base.cast_signed()));
        _mm256_min_epu32(offset, _mm256_set1_epi32(0xFFFF))
    };
    let xors = match size_of::<C>() {
        1 => _mm256_cvtepu8_epi16(_mm_xor_si128(pod_read_unaligned(a), pod_read_unaligned(b))),
        2 => xor(0),
        _ => return _mm256_permute4x64_epi64(_mm256_packus_epi32(wide(0), wide(32)), IN_ORDER),
    };
    _mm256_sub_epi16(xors, _mm256_set1_epi16(base as i16))
}
