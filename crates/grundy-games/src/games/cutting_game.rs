use std::sync::LazyLock;

use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "cutting-game",
    description: "Cut a sheet along a grid line; cutting out one square wins",
    rules: "Cut any one piece of a squared sheet in two along a grid line. Whoever cuts out a 1 × 1 \
        piece wins. A strip of width 1 hands the opponent that win, so here both sides of a cut \
        must be at least 2, which leaves the winner the same.",
    position: "`width,height`, both at least 2. Several pieces are a sum.",
    example: "4,10^20",
    law: "A piece is worth the mex, over its cuts, of the xor of the two halves. The values repeat \
        with period 34 in each side, from 55 on. The player to move loses a piece exactly when both \
        sides are among 2, 3, 7, 11, 17, 23, 27, 31, 37, ...",
    proof: "Guy and Smith's argument, in each direction. If a table repeats with period p from n \
        on, a side of w ≥ 2n has the same cuts, in value, as a side of w + p. So a period that \
        holds up to 2(n + p) holds for ever. The program builds that table and checks it.",
    rule_file: include_str!("cutting_game.py"),
    problems: &[Problem {
        id: "poj2311",
        source: "POJ 2311",
        input: "pairs `W H`, each at least 2, up to its end",
        output: "`WIN` or `LOSE`",
        solve: poj2311,
    }],
    open: |_| expert(Cutting),
    ..Entry::USUAL
};

/// Far enough for the proof of the period.
const SIDES: usize = 192;

static TABLE: LazyLock<Table> = LazyLock::new(Table::new);

struct Table {
    /// Symmetric.
    nimbers: Vec<[u8; SIDES]>,
    preperiod: usize,
    period: usize,
}

impl Table {
    fn new() -> Self {
        let mut nimbers = vec![[0u8; SIDES]; SIDES];
        for (width, height) in (2..SIDES).flat_map(|w| (2..=w).map(move |h| (w, h))) {
            let cuts = |side: usize, line: &[u8]| {
                (2..=side / 2).fold(0u64, |seen, i| seen | 1 << (line[i] ^ line[side - i]))
            };
            let seen = cuts(width, &nimbers[height]) | cuts(height, &nimbers[width]);
            nimbers[width][height] = seen.trailing_ones() as u8;
            nimbers[height][width] = nimbers[width][height];
        }
        let proved = |period: usize| {
            let last_break = (2..SIDES - period).rfind(|&w| nimbers[w] != nimbers[w + period]);
            let preperiod = last_break.map_or(2, |side| side + 1);
            (2 * (preperiod + period) <= SIDES).then_some((preperiod, period))
        };
        let (preperiod, period) = (1..SIDES / 2).find_map(proved).expect("the table has a period");
        Table { nimbers, preperiod, period }
    }

    /// The least side with the same values.
    fn reduce(&self, side: &BigUint) -> usize {
        match saturated(side) {
            small if small < self.preperiod => small,
            _ => self.preperiod + saturated(&((side - self.preperiod) % self.period)),
        }
    }

    fn nimber(&self, [width, height]: &Sheet) -> u8 {
        self.nimbers[self.reduce(width)][self.reduce(height)]
    }
}

struct Cutting;

type Sheet = [BigUint; 2];

impl Theory for Cutting {
    type Part = Sheet;

    fn read(&self, raw: &Position) -> Checked<Sheet> {
        pair(raw, 2)
    }

    fn value(&mut self, sheet: &Sheet, _: &Budget) -> Result<Value> {
        Ok(Value::of(TABLE.nimber(sheet)))
    }

    fn moves_to(&mut self, sheet: &Sheet, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        for (axis, side) in sheet.iter().enumerate() {
            let (mut cut, mut misses) = (BigUint::from(2u8), 0);
            while &cut + 2u8 <= *side && !found.is_full() {
                let mut halves = [sheet.clone(), sheet.clone()];
                (halves[0][axis], halves[1][axis]) = (cut.clone(), side - &cut);
                misses += 1;
                if Some(TABLE.nimber(&halves[0]) ^ TABLE.nimber(&halves[1])) == target.to_u8() {
                    found.add(halves.iter().map(ints))?;
                    misses = 0;
                }
                cut += 1u8;
                if misses > TABLE.preperiod + TABLE.period {
                    // A whole period has missed, so only the far end can differ.
                    cut = cut.max(side - TABLE.preperiod);
                }
            }
        }
        Ok(Coverage::All)
    }

    fn describe(&self, [width, height]: &Sheet, to: &[Sheet]) -> String {
        let halves = to.iter().map(|[width, height]| format!("{width} × {height}"));
        format!("cut the {width} × {height} piece into {}", words::list(halves, " and "))
    }

    fn explain(&mut self, sheet: &Sheet, _: &Budget) -> Result<String> {
        let [width, height] = sheet.each_ref().map(|side| TABLE.reduce(side));
        Ok(format!(
            "the table of cuts has the proved period {} from {} on, so this piece is worth as much \
             as {width} × {height}",
            TABLE.period, TABLE.preperiod
        ))
    }
}

fn poj2311(input: &mut Input, output: &mut String) -> Result<()> {
    while input.has_more()? {
        let sheet = [input.natural("a width", 2)?, input.natural("a height", 2)?];
        verdict(output, TABLE.nimber(&sheet) != 0, ["WIN", "LOSE"]);
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_period_is_the_one_in_the_text_and_gives_the_known_totals() {
        assert_eq!((TABLE.preperiod, TABLE.period), (55, 34));
        let sheets = (2..=200u8).flat_map(|w| (2..=200u8).map(move |h| [w.into(), h.into()]));
        let values: Vec<u32> = sheets.map(|sheet| TABLE.nimber(&sheet).into()).collect();
        assert_eq!(values.iter().filter(|&&value| value == 0).count(), 1089);
        assert_eq!(values.iter().sum::<u32>(), 59962);
    }
}
