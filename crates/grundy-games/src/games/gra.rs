use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "gra",
    description: "Jump pawns along a strip; the first to reach its end wins",
    rules: "Pawns stand on distinct squares of a strip 1 to m, none on m. Move one to the first \
        free square on its right. Whoever puts a pawn on m wins.",
    position: "`m,(pawns)`.",
    example: "'20,(3,4,9,15)'",
    law: "With a pawn on m − 1, the winning moves are those of the unbroken run that ends there. \
        Otherwise a pawn's step is the number of free squares to its right, up to m − 2, and the \
        player to move loses exactly when the numbers of pawns on the odd steps xor to 0. The law \
        gives no nimber.",
    proof: "Entering m − 1 loses, so the strip ends at m − 2. Moving the j-th pawn from a run's \
        right end sends j pawns down one step, which is staircase Nim.",
    rule_file: include_str!("gra.py"),
    problems: &[Problem {
        id: "luogu-p8382",
        source: "POI 2004, Luogu P8382",
        input: "`m n`, then n increasing squares below m",
        output: "the number of winning moves",
        solve: luogu_p8382,
    }],
    open: |_| expert(Gra),
    ..Entry::USUAL
};

struct Gra;

/// The free squares between a pawn and the next, or square m. All that matters is whether they
/// are 0, 1, even or odd, so more than 3 are held as 2 or 3.
type Gap = u8;

#[inline]
fn gap(free: u64) -> Gap {
    free.min(2 | free & 1) as u8
}

#[derive(Clone, Copy)]
struct Pawn {
    index: usize,
    /// Its place in its run, from 1 at the right end.
    rank: usize,
    /// How many pawns are on the step below.
    below: usize,
    /// The gaps to its right added up: one more than its step, but exact only in parity and up to 2.
    free: usize,
    /// It is the left end of its run.
    ends_run: bool,
}

impl Pawn {
    fn is_on_odd_step(self) -> bool {
        self.free.is_multiple_of(2)
    }
}

/// Shows `visit` each pawn from the right, with no branch on the gaps to mispredict.
#[inline]
fn each_pawn(gaps: &[Gap], mut visit: impl FnMut(Pawn)) {
    let mut pawn = Pawn { index: 0, rank: 0, below: 0, free: 0, ends_run: false };
    for (index, &gap) in gaps.iter().enumerate().rev() {
        let [same, next] = [0, 1].map(|free| usize::from(gap == free).wrapping_neg());
        pawn = Pawn {
            index,
            rank: (same & pawn.rank) + 1,
            below: same & pawn.below | next & pawn.rank,
            free: pawn.free + usize::from(gap),
            ends_run: gaps.get(index.wrapping_sub(1)).is_none_or(|&gap| gap != 0),
        };
        visit(pawn);
    }
}

fn odd_steps(gaps: &[Gap]) -> usize {
    let mut sum = 0;
    each_pawn(gaps, |pawn| sum ^= pawn.rank * usize::from(pawn.ends_run & pawn.is_on_odd_step()));
    sum
}

/// Shows `visit` a flag and an index. Where the flag is set, moving that pawn wins.
#[inline]
fn each_candidate(gaps: &[Gap], mut visit: impl FnMut(bool, usize)) {
    if gaps.last() == Some(&0) {
        return each_pawn(gaps, |pawn| visit(pawn.free == 0, pawn.index));
    }
    let sum = odd_steps(gaps);
    each_pawn(gaps, |pawn| {
        let lowered = pawn.rank.wrapping_sub(pawn.rank ^ sum);
        let raised = (pawn.below ^ sum).wrapping_sub(pawn.below);
        let moved = std::hint::select_unpredictable(pawn.is_on_odd_step(), lowered, raised);
        let wins = pawn.ends_run & (pawn.free > 1) & (moved.wrapping_sub(1) < pawn.rank);
        visit(wins, (pawn.index + pawn.rank).wrapping_sub(moved));
    });
}

fn count(gaps: &[Gap]) -> u64 {
    let mut count = 0;
    each_candidate(gaps, |wins, _| count += u64::from(wins));
    count
}

#[derive(PartialEq)]
struct Strip {
    end: BigUint,
    /// Ascending.
    pawns: Vec<BigUint>,
    /// Empty once a pawn is on the last square.
    gaps: Vec<Gap>,
}

impl Strip {
    fn new(position: &Position) -> Checked<Self> {
        let [end, pawns] = fields(position)?;
        let end = at_least(end, 1)?;
        let mut pawns =
            members(pawns)?.iter().map(|p| at_least(p, 1)).collect::<Checked<Vec<_>>>()?;
        pawns.sort_unstable();
        if let Some(twins) = pawns.windows(2).find(|pair| pair[0] == pair[1]) {
            return Err(format!("two pawns are on square {}", twins[0]));
        } else if pawns.last().is_some_and(|last| *last > end) {
            return Err("a pawn is past the end of the strip".into());
        }
        let between = |(pawn, next): (&BigUint, &BigUint)| {
            let free = next - pawn - 1u8;
            gap(free.to_u64().unwrap_or(2 + u64::from(free.bit(0))))
        };
        let playing = if pawns.last() == Some(&end) { &[] } else { &pawns[..] };
        let gaps = playing.iter().zip(pawns.iter().skip(1).chain([&end])).map(between).collect();
        Ok(Strip { end, pawns, gaps })
    }

    fn with<'a>(&self, pawns: impl Iterator<Item = &'a BigUint>) -> Position {
        Position::tuple([int(self.end.clone()), Position::set(pawns.cloned().map(int))])
    }
}

fn jump(from: &BigUint, to: &BigUint) -> String {
    format!("move the pawn on {from} to {to}")
}

impl Theory for Gra {
    type Part = Strip;

    fn read(&self, raw: &Position) -> Checked<Strip> {
        let is_set = matches!(fields(raw)?, [_, Position::Set(_)]);
        if is_set { Strip::new(raw) } else { Err("its pawns must be a set".into()) }
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<Strip>>> {
        let strip = Strip::new(typed)?;
        if strip.pawns.last() == Some(&strip.end) {
            return Err("a pawn is on the last square, so the game is over".into());
        }
        Ok(Some(vec![(strip, 1)]))
    }

    fn write(&self, strip: &Strip) -> Option<Position> {
        Some(strip.with(strip.pawns.iter()))
    }

    fn value(&mut self, strip: &Strip, _: &Budget) -> Result<Value> {
        Ok(Value::of_outcome(count(&strip.gaps) > 0))
    }

    fn moves_to(&mut self, strip: &Strip, target: &BigUint, found: &mut Found) -> Result<Coverage> {
        if !target.is_zero() {
            return Ok(Coverage::Partial);
        }
        let mut winning = Vec::new();
        each_candidate(&strip.gaps, |wins, index| winning.extend(wins.then_some(index)));
        let mut run_end = 0;
        for index in winning.into_iter().rev() {
            run_end = index.max(run_end);
            while strip.gaps[run_end] == 0 && run_end + 1 < strip.gaps.len() {
                run_end += 1;
            }
            let (from, to) = (&strip.pawns[index], &strip.pawns[run_end] + 1u8);
            found.add_told(jump(from, &to), strip.pawns.len(), || {
                vec![
                    strip
                        .with(strip.pawns.iter().map(|pawn| if pawn == from { &to } else { pawn })),
                ]
            })?;
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &Strip, to: &[Strip]) -> String {
        let (before, after) = (&from.pawns, &to[0].pawns);
        let first = first_change(before, after);
        let shifted = before[first..].iter().zip(&after[first..]).take_while(|(a, b)| a != b);
        jump(&before[first], &after[first + shifted.count() - 1])
    }

    fn explain(&mut self, strip: &Strip, _: &Budget) -> Result<String> {
        if strip.gaps.last() == Some(&0) {
            return Ok("a pawn is next to the last square, and its whole run can jump there".into());
        }
        let mut runs = Vec::new();
        each_pawn(&strip.gaps, |p| {
            runs.extend((p.ends_run && p.is_on_odd_step()).then_some(p.rank))
        });
        let (runs, sum) = (words::list(runs, " ^ "), odd_steps(&strip.gaps));
        Ok(format!(
            "the runs on odd steps are {runs} = {sum}, so {}",
            words::wins_or_loses(sum != 0)
        ))
    }

    fn effort(&self, strip: &Strip) -> f64 {
        let squares = strip.pawns.first().map_or(0.0, |first| roughly(&(&strip.end - first)) + 1.0);
        let pawns = strip.pawns.len() as f64;
        // Each move builds a set.
        choose(squares, pawns) * pawns * (100.0 + 20.0 * pawns)
    }

    fn count_moves(&self, parts: &[(&Strip, u64)]) -> Option<u64> {
        Some(count(&parts.first()?.0.gaps))
    }
}

fn luogu_p8382(input: &mut Input, output: &mut String) -> Result<()> {
    let end = input.within("the length of the strip", 2..=u64::MAX)?;
    let pawns = input.within("the number of pawns", 0..=end - 1)?;
    let (mut gaps, mut last) = (room_for(pawns + 1), 0);
    for waiting in (0..pawns).rev() {
        let square = input.within("the next pawn's square", last + 1..=end - 1 - waiting)?;
        gaps.push(gap(square - last - 1));
        last = square;
    }
    gaps.push(gap(end - last - 1));
    *output = format!("{}\n", count(&gaps[1..]));
    Ok(())
}
