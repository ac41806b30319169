//! A table as a picture. A chart lays it out as a scene, which is written as PNG or SVG.
//!
//! A sequence is a scatter plot, and anything else a heat map. Where there are more cells than
//! pixels, neighbours are pooled, so the time is linear in the cells and the picture stays small.

mod axis;
mod colour;
mod fonts;
mod heat;
mod legend;
mod png;
mod pool;
mod scatter;
mod scene;
mod svg;

use std::collections::BTreeSet;
use std::io::{self, Write};
use std::num::NonZeroU64;

use grundy::{Game, Outcome, Range, Table};

use self::scene::{Anchor, LINE, Scene};

/// The most grids that are drawn side by side.
const MAX_SLICES: u64 = 100;
const MARGIN: usize = 16;

/// A table, laid out.
pub struct Picture(Scene);

impl Picture {
    /// Why a table over these ranges cannot be drawn, and what to do instead.
    pub fn obstacle(ranges: &[Range], wrap: Option<NonZeroU64>) -> Option<(String, &'static str)> {
        let drawn = drawn(ranges);
        let mut rest = drawn.iter().skip(2).map(|&index| ranges[index].count());
        let slices = rest.try_fold(1_u64, |slices, count| slices.checked_mul(count?));
        if ranges.is_empty() {
            Some(("a picture needs a range".into(), "give one such as `0..100`"))
        } else if wrap.is_some() && drawn.len() > 1 {
            Some(("only a sequence can be folded".into(), "give one range, or do not wrap"))
        } else if slices.is_none_or(|slices| slices > MAX_SLICES) {
            let help = "each value of the third and later ranges gets one, so shorten those";
            Some((format!("a picture holds at most {MAX_SLICES} grids"), help))
        } else {
            None
        }
    }

    /// Lays out a table whose ranges have no [`Picture::obstacle`].
    pub fn new(game: &Game, table: &Table, wrap: Option<NonZeroU64>) -> Self {
        let mut scene = Scene::default();
        let (drawn, top) = (drawn(table.ranges()), MARGIN + 3 * LINE);
        // Two rows of dots would show no pattern.
        let wrap = wrap.map(NonZeroU64::get).or_else(|| {
            (!table.has_nimbers()).then(|| 10_u64.pow(table.cell_count().ilog10().div_ceil(2)))
        });
        match (&drawn[..], wrap) {
            (&[only], None) => scatter::draw(&mut scene, table, only, top),
            (&[only], Some(wrap)) => heat::draw_folded(&mut scene, table, only, wrap, top),
            _ => heat::draw_grids(&mut scene, table, &drawn, top),
        }
        scene.title = title(game);
        let room = (scene.width / scene::LETTER).max(60);
        for (row, text) in [title(game), subtitle(game, table, &drawn)].iter().enumerate() {
            let (y, text) = (MARGIN + row * (LINE + 2), scene::shortened(text, room));
            scene.text((MARGIN, y), Anchor::Start, &text, [colour::INK, colour::FAINT_INK][row]);
        }
        scene.width += MARGIN;
        scene.height += MARGIN;
        Picture(scene)
    }

    /// The letters that a PNG would show as boxes, since no font has them.
    pub fn missing_letters(&self) -> String {
        let texts = self.0.marks.iter().filter_map(|(_, mark)| match mark {
            scene::Mark::Text(_, text) => Some(text),
            _ => None,
        });
        let letters: BTreeSet<char> = texts.flat_map(|text| text.chars()).collect();
        letters.into_iter().filter(|&letter| png::ink(letter).is_none()).collect()
    }

    pub fn write_png(&self, out: &mut impl Write) -> io::Result<()> {
        png::write(out, &png::paint(&self.0), &self.0.title)
    }

    pub fn write_svg(&self, out: &mut impl Write) -> io::Result<()> {
        svg::write(out, &self.0)
    }
}

/// The ranges that get an axis or slices: those with several values, or else the last.
fn drawn(ranges: &[Range]) -> Vec<usize> {
    let several: Vec<_> = (0..ranges.len()).filter(|&i| ranges[i].count() != Some(1)).collect();
    if several.is_empty() { ranges.len().checked_sub(1).into_iter().collect() } else { several }
}

fn title(game: &Game) -> String {
    game.description().and_then(|text| text.lines().next()).unwrap_or(game.name()).into()
}

fn subtitle(game: &Game, table: &Table, drawn: &[usize]) -> String {
    let what = if table.has_nimbers() { "Nimbers" } else { "P-positions" };
    let mut text = format!("{what} of {}", game.name());
    text += if game.is_misere() { ", misère" } else { "" };
    for (index, (name, range)) in table.names().iter().zip(table.ranges()).enumerate() {
        if !drawn.contains(&index) {
            text += &format!(", {name} = {range}");
        }
    }
    text
}

/// A cell as a number: its nimber, or else 0 for P, 1 for N and [`DRAW`]. `None` if it is not valid.
#[inline(always)]
fn value(table: &Table, cell: u64) -> Option<f64> {
    if !table.has_nimbers() {
        return Some(match table.outcome(cell)? {
            Outcome::SecondWins => 0.0,
            Outcome::FirstWins => 1.0,
            Outcome::Draw => DRAW,
        });
    }
    let nimber = table.nimber(cell)?;
    Some(match nimber.to_u64() {
        Some(small) => small as f64,
        None => nimber.to_string().parse().unwrap_or(HUGE).min(HUGE),
    })
}

const DRAW: f64 = -1.0;
/// Larger nimbers are drawn as this, so that sums of them stay finite.
const HUGE: f64 = 1e280;
