//! A quotient of heaps as source that stands alone.

use grundy_misere::{Addition, Cycle, Element};

use super::Quotient;
use crate::{Error, Language, Result};

/// Heaps that are listed stay below this.
const MOST_HEAPS: usize = 1 << 22;

const PYTHON: &str = "TIMES = [@TIMES]\nHEAPS = [@HEAPS]\nLOST = [@LOST]\n

def first_wins(heaps):
    element = 0
    for n in heaps:
        assert n >= 0
        element = TIMES[HEAPS[@INDEX] * @ORDER + element]
    return not LOST[element]
";
const CPP: &str = "#include <vector>

bool first_wins(const std::vector<long long>& heaps) {
    static const std::vector<int> TIMES = {@TIMES};
    static const std::vector<int> HEAPS = {@HEAPS};
    static const std::vector<int> LOST = {@LOST};
    int element = 0;
    for (long long n : heaps) element = TIMES.at(HEAPS.at(@INDEX) * @ORDER + element);
    return !LOST[element];
}
";
const RUST: &str = "pub fn first_wins(heaps: &[u64]) -> bool {
    static TIMES: &[usize] = &[@TIMES];
    static HEAPS: &[usize] = &[@HEAPS];
    static LOST: &[u8] = &[@LOST];
    let add = |element, &n: &u64| TIMES[HEAPS[(@INDEX) as usize] * @ORDER + element];
    LOST[heaps.iter().fold(0, add)] == 0
}
";

fn numbers(values: impl IntoIterator<Item = usize>) -> String {
    let all: Vec<String> = values.into_iter().map(|value| value.to_string()).collect();
    all.chunks(40).map(|line| line.join(",")).collect::<Vec<_>>().join(",\n    ")
}

impl Quotient {
    /// Source that stands alone and defines `first_wins`, over a list of heaps. It stops the
    /// program at a heap that is not covered.
    ///
    /// # Errors
    ///
    /// The positions are not heaps, or some are over 2^22.
    pub fn source(&self, language: Language) -> Result<String> {
        let (monoid, mut factors, mut heaps) = (&self.0.monoid, Vec::<Element>::new(), Vec::new());
        for (position, image) in &self.0.images {
            let heap = position.0.as_int().and_then(|heap| usize::try_from(heap).ok());
            let heap = heap.filter(|&heap| heap < MOST_HEAPS).ok_or_else(|| {
                Error::input("only a quotient of heaps from 0 to 2^22 can be written as source")
            })?;
            let factor = factors.iter().take_while(|&known| known != image).count();
            factors.extend((factor == factors.len()).then_some(image));
            heaps.resize(heaps.len().max(heap + 1), None);
            heaps[heap] = Some(factor);
        }
        let (template, mark) = match language {
            Language::Python => (PYTHON, "#"),
            Language::Cpp => (CPP, "//"),
            Language::Rust => (RUST, "//"),
        };
        let index = self.proved_cycle().map_or("n".into(), |Cycle { start, length }| {
            let (end, lap) = (start + length, format!("{start} + (n - {start}) % {length}"));
            match language {
                Language::Python => format!("n if n < {end} else {lap}"),
                Language::Cpp => format!("n < {end} ? n : {lap}"),
                Language::Rust => format!("if n < {end} {{ n }} else {{ {lap} }}"),
            }
        });
        let elements = || 0..self.order() as Element;
        let times =
            factors.iter().flat_map(|&by| elements().map(move |x| monoid.times(x, by) as usize));
        let code = template
            .replace("@ORDER", &self.order().to_string())
            .replace("@INDEX", &index)
            .replace("@LOST", &numbers(elements().map(|element| monoid.is_p(element).into())))
            .replace("@HEAPS", &numbers(heaps.iter().map(|factor| factor.unwrap_or(factors.len()))))
            .replace("@TIMES", &numbers(times));
        // Python reads an encoding from the first two lines, so the user's text comes after them.
        let (standing, game) = (self.standing(), &self.0.game);
        Ok(format!(
            "{mark} Who wins a sum of heaps in misère play, by its quotient.\n{mark} {standing}\n\
             {mark} The game is {game:?}.\n{code}"
        ))
    }
}
