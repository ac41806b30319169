//! The union of many shifted copies of a bitset, a block at a time, in vector registers.

/// How many sources of a long run fit the nearest cache at once.
const TOGETHER: usize = 24;

/// What has been chosen to shift by, sorted by the shift's remainder within a byte.
#[derive(Clone, Debug)]
pub(super) struct Shifts<T>(pub(super) [Vec<T>; 8]);

impl<T> Default for Shifts<T> {
    fn default() -> Self {
        Self(Default::default())
    }
}

impl<T> Shifts<T> {
    /// Files `entry` for a shift of `by` bits, given how many bytes back its source starts.
    #[inline]
    pub(super) fn push(&mut self, by: usize, entry: impl FnOnce(u32) -> T) {
        self.0[by.wrapping_neg() % 8].push(entry(by.div_ceil(8) as u32));
    }
}

/// How many bits of a block of `words` words come out right: shifting uses up the last word.
pub(super) const fn lanes(words: usize) -> usize {
    64 * (words - 1)
}

/// Bit `i` is set if any source has it, a source being read from the byte that `start` names and
/// the bit that its list stands for.
///
/// Sources are only ever loaded whole bytes apart. The shifts within a byte are applied to each
/// list's union, so one copy of the bitset serves for all eight.
#[inline(always)]
pub(super) fn gather<T: Copy, const WORDS: usize>(
    bytes: &[u8],
    lists: [&[T]; 8],
    start: impl Fn(T) -> usize,
) -> [u64; WORDS] {
    let mut unions = [[0; WORDS]; 9];
    for (list, result) in lists.into_iter().zip(&mut unions) {
        let mut union = [0; WORDS];
        for &entry in list {
            one_at_a_time();
            let source = bytes[start(entry)..][..8 * WORDS].as_chunks().0;
            for i in 0..WORDS {
                union[i] |= u64::from_le_bytes(source[i]);
            }
        }
        *result = union;
    }
    // Left to itself, the compiler lays the loop above out for the shifts, in broken vectors.
    let words = std::hint::black_box(&unions).as_flattened();
    let mut all = unions[0];
    for by in (1..8).filter(|&by| !lists[by].is_empty()) {
        let union = &words[by * WORDS..][..WORDS + 1];
        for i in 0..WORDS {
            all[i] |= union[i] >> by | union[i + 1] << (64 - by);
        }
    }
    all
}

/// The same for a long run of words, in tiles. Sources that lie near each other are taken together,
/// tile by tile, so that each is fetched from memory once for all of them.
#[inline(always)]
pub(super) fn gather_tiles<const WORDS: usize, const TILES: usize>(
    bytes: &[u8],
    lists: [&[u32]; 8],
    origin: usize,
    all: &mut [[u64; WORDS]; TILES],
) {
    *all = [[0; WORDS]; TILES];
    for (by, list) in lists.into_iter().enumerate().filter(|(_, list)| !list.is_empty()) {
        let mut tiles = [[0; WORDS]; TILES];
        for near in list.chunks(TOGETHER) {
            // Bounds are checked once for all tiles.
            let mut sources = [&const { [[[0; 8]; WORDS]; TILES] }; TOGETHER];
            for (source, &back) in sources.iter_mut().zip(near) {
                let words = bytes[origin - back as usize..].as_chunks().0;
                *source = words.as_chunks().0.first_chunk().expect("a bitset has margins");
            }
            for (at, tile) in tiles.iter_mut().enumerate() {
                let mut union = *tile;
                for source in &sources[..near.len()] {
                    one_at_a_time();
                    for i in 0..WORDS {
                        union[i] |= u64::from_le_bytes(source[at][i]);
                    }
                }
                *tile = union;
            }
        }
        let (words, all) = (std::hint::black_box(&tiles).as_flattened(), all.as_flattened_mut());
        for i in 0..WORDS * TILES - 1 {
            all[i] |= words[i] >> by | words[i + 1] << 1 << (63 - by);
        }
    }
}

/// With AVX-512 the compiler would read a word of eight sources at once, by slow gathers.
#[inline(always)]
fn one_at_a_time() {
    std::hint::black_box(());
}

#[inline]
pub(super) fn set_bit(bytes: &mut [u8], bit: usize) {
    bytes[bit / 8] |= 1 << (bit % 8);
}
