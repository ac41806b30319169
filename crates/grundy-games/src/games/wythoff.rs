use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "wythoff",
    description: "Take from one of two heaps, or the same from both",
    rules: "Take any positive number of stones from one of two heaps, or the same number from both.",
    position: "`a,b`, the two heaps.",
    example: "10^30,10^30+7",
    law: "The player to move loses exactly when the smaller heap is ⌊dφ⌋, where d is the difference \
        of the heaps and φ the golden ratio: (0, 0), (1, 2), (3, 5), (4, 7), ... In integers, ⌊dφ⌋ \
        is `(d + isqrt(5*d*d)) // 2`. No formula is known for the other nimbers.",
    proof: "By Beatty's theorem ⌊dφ⌋ and ⌊dφ⌋ + d take every positive value once. So each row, \
        column and diagonal holds one losing pair: none reaches another, and every other pair \
        reaches one.",
    rule_file: include_str!("wythoff.py"),
    problems: &[
        Problem {
            id: "luogu-p2252",
            source: "Luogu P2252",
            input: "one pair `a b`",
            output: "`1` or `0`",
            solve: one_pair,
        },
        Problem {
            id: "poj1067",
            source: "POJ 1067",
            input: "pairs `a b` up to its end",
            output: "`1` or `0`",
            solve: poj1067,
        },
    ],
    open: |_| expert(Wythoff),
    ..Entry::USUAL
};

pub(super) struct Wythoff;

type Heaps = [BigUint; 2];

/// ⌊dφ⌋.
fn golden(d: &BigUint) -> BigUint {
    match d.to_u64().filter(|&d| d < 1 << 62).map(u128::from) {
        Some(d) => ((d + (5 * d * d).isqrt()) / 2).into(),
        None => (d + (d * d * 5u8).sqrt()) >> 1u8,
    }
}

/// The one heap that loses beside `heap`.
fn partner(heap: &BigUint) -> BigUint {
    let next = heap + 1u8;
    let k = golden(&next) - next;
    if golden(&k) == *heap { heap + k } else { k }
}

fn difference([a, b]: &Heaps) -> BigUint {
    a.max(b) - a.min(b)
}

fn wins(heaps: &Heaps) -> bool {
    golden(&difference(heaps)) != *(&heaps[0]).min(&heaps[1])
}

impl Theory for Wythoff {
    type Part = Heaps;

    fn read(&self, raw: &Position) -> Checked<Heaps> {
        pair(raw, 0)
    }

    fn value(&mut self, heaps: &Heaps, _: &Budget) -> Result<Value> {
        let is_nim = heaps.iter().any(Zero::is_zero);
        Ok(if is_nim { Value::of(difference(heaps)) } else { Value::of_outcome(wins(heaps)) })
    }

    fn moves_to(&mut self, heaps: &Heaps, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        let [a, b] = heaps;
        if !target.is_zero() && !a.is_zero() && !b.is_zero() {
            return Ok(Coverage::Partial);
        }
        let left = |other: &BigUint| if other.is_zero() { target.clone() } else { partner(other) };
        let (for_a, for_b, smaller) = (left(b), left(a), golden(&difference(heaps)));
        if for_a < *a {
            found.add([ints([&for_a, b])])?;
        }
        if for_b < *b {
            found.add([ints([a, &for_b])])?;
        }
        if smaller < *a.min(b) {
            let take = a.min(b) - smaller;
            found.add([ints([&(a - &take), &(b - &take)])])?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, [a, b]: &Heaps, to: &[Heaps]) -> String {
        let [x, y] = &to[0];
        let (take, heaps) = match (a == x, b == y) {
            (true, _) => (b - y, "the second heap"),
            (_, true) => (a - x, "the first heap"),
            _ => (a - x, "both heaps"),
        };
        format!("take {take} from {heaps}, leaving ({x}, {y})")
    }

    fn explain(&mut self, heaps: &Heaps, _: &Budget) -> Result<String> {
        let (d, verdict) = (difference(heaps), words::wins_or_loses(wins(heaps)));
        let smaller = golden(&d);
        Ok(format!(
            "the losing pair that differs by {d} is ({smaller}, {}), so {verdict}",
            &smaller + &d
        ))
    }

    fn effort(&self, heaps: &Heaps) -> f64 {
        let [a, b] = heaps.each_ref().map(|heap| roughly(heap) + 1.0);
        // The moves are rays, of which the solver takes many at a time.
        a * b * (4.0 + (a + b) / 64.0)
    }
}

fn one_pair(input: &mut Input, output: &mut String) -> Result<()> {
    let heaps = [input.natural("the first heap", 0)?, input.natural("the second heap", 0)?];
    verdict(output, wins(&heaps), ["1", "0"]);
    Ok(())
}

fn poj1067(input: &mut Input, output: &mut String) -> Result<()> {
    while input.has_more()? {
        one_pair(input, output)?;
    }
    Ok(())
}
