mod runs;

use self::runs::{EMPTY, MAX_LENGTH, Runs};
use super::prelude::*;

pub(super) static ENTRY: Entry = Entry {
    name: "gurdurr",
    description: "Pull blocks out of a tower, and leave it standing",
    rules: "A tower has layers of three blocks, `I` for a block and `.` for a hole. It stands if \
        every layer is `III`, `II.`, `.II`, `I.I` or `.I.`, and no two `.I.` are adjacent. A move \
        removes one block and leaves the tower standing.",
    position: "A tuple of layers, top first, or `@FILE` of layers.",
    example: "III,II.,III,.I.",
    law: "The layers `I.I` and `.I.` have no move, and cut the tower. A layer beside a `.I.` is worth \
        1 if it is full, and else 0. What remains is runs of full and two-block layers, whose \
        nimbers come from a table by length and bit mask.",
    proof: "A move turns a full layer into a two-block one, or cuts its run into shorter ones. So \
        the table can be filled in order of length and mask.",
    rule_file: include_str!("gurdurr.py"),
    file: Some(FileForm::Rows("I.")),
    problems: &[Problem {
        id: "gym102341g",
        source: "Codeforces Gym 102341 G",
        input: "t, then for each case n and the n layers of a tower that stands",
        output: "`First` or `Second`",
        solve: gym102341g,
    }],
    open: |_| expert(Gurdurr(Runs::new())),
    ..Entry::USUAL
};

const STANDING: &str = "a layer: `III`, `II.`, `.II`, `I.I` or `.I.`";

/// A bit for each block, the left one lowest.
#[derive(Clone, Copy, PartialEq)]
struct Layer(u8);

const FULL: Layer = Layer(0b111);
const OUTER: Layer = Layer(0b101);
const MIDDLE: Layer = Layer(0b010);

impl Layer {
    #[inline]
    fn parse(letters: &[u8]) -> Option<Layer> {
        let letters: &[u8; 3] = letters.try_into().ok()?;
        let places = |wanted| {
            letters.iter().rfold(0, |bits, &letter| bits << 1 | u8::from(letter == wanted))
        };
        let layer = Layer(places(b'I'));
        ((layer.0 | places(b'.') == FULL.0) & layer.stands()).then_some(layer)
    }

    fn stands(self) -> bool {
        (self.0 & MIDDLE.0 != 0) | (self == OUTER)
    }

    fn is_dead(self) -> bool {
        (self == OUTER) | (self == MIDDLE)
    }

    fn letters(self) -> [u8; 3] {
        [1, 2, 4].map(|block| if self.0 & block == 0 { b'.' } else { b'I' })
    }
}

/// The index of the first layer that is too thin to carry the one above.
fn collapse(tower: &[Layer]) -> Option<usize> {
    tower.windows(2).position(|pair| pair == [MIDDLE; 2]).map(|above| above + 1)
}

fn pull(index: usize, block: u32) -> String {
    format!(
        "pull the {} block out of layer {}",
        ["left", "middle", "right"][block as usize],
        index + 1
    )
}

struct Gurdurr(Runs);

impl Gurdurr {
    /// Shows `visit` the nimber of each independent stretch.
    fn each_stretch(
        &mut self,
        tower: &[Layer],
        budget: &Budget,
        mut visit: impl FnMut(u8),
    ) -> Result<()> {
        let mut start = 0;
        for mut live in tower.split(|layer| layer.is_dead()) {
            let (above, below) = (tower[..start].last(), tower.get(start + live.len()));
            start += live.len() + 1;
            if above == Some(&MIDDLE)
                && let Some(&first) = live.split_off_first()
            {
                visit(u8::from(first == FULL));
            }
            if below == Some(&MIDDLE)
                && let Some(&last) = live.split_off_last()
            {
                visit(u8::from(last == FULL));
            }
            if live.len() > MAX_LENGTH {
                return Err(out_of_reach(format!(
                    "a run of a tower may have {MAX_LENGTH} live layers"
                )));
            } else if !live.is_empty() {
                let run =
                    live.iter().fold(EMPTY, |run, &layer| run << 1 | u128::from(layer == FULL));
                visit(self.0.nimber(run, budget)?);
            }
        }
        Ok(())
    }

    fn nimber(&mut self, tower: &[Layer], budget: &Budget) -> Result<u8> {
        let mut sum = 0;
        self.each_stretch(tower, budget, |nimber| sum ^= nimber).map(|()| sum)
    }
}

impl Theory for Gurdurr {
    type Part = Vec<Layer>;

    fn read(&self, raw: &Position) -> Checked<Self::Part> {
        let layer = |(number, item): (usize, &Position)| {
            let layer =
                if let Position::Str(text) = item { Layer::parse(text.as_bytes()) } else { None };
            layer.ok_or_else(|| format!("item {number}, {}, is not {STANDING}", item.brief()))
        };
        let tower: Vec<Layer> = (1..).zip(items(raw)?).map(layer).collect::<Checked<_>>()?;
        let fallen =
            |index| format!("it has fallen, since layers {index} and {} are both `.I.`", index + 1);
        collapse(&tower).map(fallen).map_or(Ok(tower), Err)
    }

    fn start(&self, typed: &Position) -> Checked<Option<Parts<Self::Part>>> {
        let Position::Str(_) = typed else { return Ok(None) };
        Ok(Some(vec![(self.read(&Position::tuple([typed.clone()]))?, 1)]))
    }

    fn write(&self, tower: &Self::Part) -> Option<Position> {
        Some(strings(&tower.iter().map(|layer| layer.letters()).collect::<Vec<_>>()))
    }

    fn value(&mut self, tower: &Self::Part, budget: &Budget) -> Result<Value> {
        self.nimber(tower, budget).map(Value::of)
    }

    fn moves_to(
        &mut self,
        tower: &Self::Part,
        target: &BigUint,
        found: &mut Found,
    ) -> Result<Coverage> {
        let (budget, mut after) = (found.budget(), tower.clone());
        let change = target ^ BigUint::from(self.nimber(tower, &budget)?);
        for index in (0..tower.len()).filter(|&index| !tower[index].is_dead()) {
            if found.is_full() {
                break;
            }
            // Nothing changes beyond the nearest dead layers.
            let first = tower[..index].iter().rposition(|layer| layer.is_dead()).unwrap_or(0);
            let below = tower[index..].iter().position(|layer| layer.is_dead());
            let near = first..below.map_or(tower.len(), |below| index + below + 1);
            let before = self.nimber(&tower[near.clone()], &budget)?;
            for block in (0..3).filter(|block| tower[index].0 >> block & 1 == 1) {
                after[index] = Layer(tower[index].0 ^ 1 << block);
                let stands = after[index].stands() && collapse(&after[near.clone()]).is_none();
                if stands
                    && Some(before ^ self.nimber(&after[near.clone()], &budget)?) == change.to_u8()
                {
                    found.add_told(pull(index, block), tower.len(), || {
                        Vec::from_iter(self.write(&after))
                    })?;
                }
            }
            after[index] = tower[index];
        }
        Ok(Coverage::All)
    }

    fn describe(&self, from: &Self::Part, to: &[Self::Part]) -> String {
        let index = first_change(from, &to[0]);
        pull(index, (from[index].0 ^ to[0][index].0).trailing_zeros())
    }

    fn explain(&mut self, tower: &Self::Part, budget: &Budget) -> Result<String> {
        let mut values = Vec::new();
        self.each_stretch(tower, budget, |nimber| values.push(nimber))?;
        let (values, sum) = (words::list(values, " ^ "), self.nimber(tower, budget)?);
        Ok(format!("its runs, and the layers beside a `.I.`, are worth {values} = {sum}"))
    }
}

fn gym102341g(input: &mut Input, output: &mut String) -> Result<()> {
    let (mut gurdurr, mut tower) = (Gurdurr(Runs::new()), Vec::new());
    for _ in 0..input.count("cases")? {
        tower.clear();
        for _ in 0..input.count("layers")? {
            let layer = input.choice(STANDING, Layer::parse)?;
            if (layer == MIDDLE) & (tower.last() == Some(&MIDDLE)) {
                return Err(input.fault("expected a tower that stands, but two `.I.` are adjacent"));
            }
            tower.push(layer);
        }
        verdict(output, gurdurr.nimber(&tower, input.budget())? != 0, ["First", "Second"]);
    }
    Ok(())
}
