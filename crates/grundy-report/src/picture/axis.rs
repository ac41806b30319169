//! Ticks, their labels, and the frame that carries them.

use grundy::{Position, Range};

use super::colour::{FAINT_INK, INK};
use super::scene::{Anchor, LETTER, LINE, Point, Scene, shortened, width};

const TICK: usize = 4;
const LONGEST_LABEL: usize = 22;

pub(super) struct Axis {
    name: String,
    pixels: usize,
    /// Each with its distance from the left or the top.
    ticks: Vec<(usize, String)>,
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Direction {
    Across,
    Down,
}

impl Axis {
    /// An axis of `count` places, at which `label` gives the text. Ticks fall where a place plus
    /// `origin` is round, and `span` places fill the pixels.
    pub(super) fn of_places(
        (name, direction): (&str, Direction),
        (count, span, pixels): (u64, u64, usize),
        origin: i64,
        label: impl Fn(u64) -> String,
    ) -> Self {
        let label = |place| shortened(&label(place), LONGEST_LABEL);
        let room = match direction {
            Direction::Across => width(&label(0)).max(width(&label(count - 1))) + 3 * LETTER,
            Direction::Down => 2 * LINE,
        };
        let step = round_step(room as f64 * span as f64 / pixels as f64) as u64;
        let first = (-i128::from(origin)).rem_euclid(step.into()) as u64;
        let tick = |place: u64| {
            (((place as f64 + 0.5) / span as f64 * pixels as f64) as usize, label(place))
        };
        let places = (if first < count { first } else { 0 }..count).step_by(step as usize);
        Axis { name: shortened(name, LONGEST_LABEL), pixels, ticks: places.map(tick).collect() }
    }

    /// An axis of every `stride`th value of a range.
    pub(super) fn of_range(
        (name, direction): (&str, Direction),
        size: (u64, u64, usize),
        range: &Range,
        stride: u64,
    ) -> Self {
        let low = range.bounds().and_then(|(low, _)| low.to_string().parse::<i128>().ok());
        let label = |place: u64| match low.and_then(|low| low.checked_add((place * stride).into()))
        {
            Some(int) => int.to_string(),
            None => value(range, place * stride).to_string(),
        };
        // Every step divides this.
        let origin = low.filter(|_| stride == 1).map_or(0, |low| (low % 10_i128.pow(18)) as i64);
        Axis::of_places((name, direction), size, origin, label)
    }

    /// An axis of nimbers that rises from 0, where `place` gives the distance from the top.
    pub(super) fn of_nimbers(largest: f64, pixels: usize, place: impl Fn(f64) -> usize) -> Self {
        let step = round_step(largest * (3 * LINE) as f64 / pixels as f64);
        let values = (0..).map(|n| f64::from(n) * step).take_while(|&value| value <= largest);
        let ticks = values.map(|value| (place(value), number(value))).collect();
        Axis { name: "nimber".into(), pixels, ticks }
    }

    /// The room that it takes on the left of a frame.
    pub(super) fn breadth(&self) -> usize {
        let labels = self.ticks.iter().map(|(_, label)| width(label));
        labels.fold(width(&self.name), usize::max) + 2 * TICK
    }
}

pub(super) fn value(range: &Range, index: u64) -> Position {
    range.values().nth(index as usize).expect("the index is below the range's count")
}

pub(super) fn number(value: f64) -> String {
    if value < 1e15 { format!("{value:.0}") } else { format!("{value:.1e}") }
}

/// The least of 1, 2, 5, 10, 20, ... that is at least `least`.
fn round_step(least: f64) -> f64 {
    let power = 10_f64.powf(least.max(1.0).log10().floor());
    [1.0, 2.0, 5.0].map(|n| n * power).into_iter().find(|&n| n >= least).unwrap_or(10.0 * power)
}

/// Draws both axes around the area whose top left corner is `(x, y)`. The name of `down` goes
/// above its labels.
pub(super) fn frame(scene: &mut Scene, (x, y): Point, across: &Axis, down: &Axis) {
    let (width, height) = (across.pixels, down.pixels);
    for (at, size) in [
        ((x - 1, y - 1), (width + 2, 1)),
        ((x - 1, y + height), (width + 2, 1)),
        ((x - 1, y), (1, height)),
        ((x + width, y), (1, height)),
    ] {
        scene.block(at, size, FAINT_INK);
    }
    for (place, label) in &across.ticks {
        scene.block((x + place, y + height), (1, TICK), FAINT_INK);
        scene.text((x + place, y + height + TICK), Anchor::Middle, label, FAINT_INK);
    }
    for (place, label) in &down.ticks {
        scene.block((x - TICK, y + place), (TICK, 1), FAINT_INK);
        scene.text((x - 2 * TICK, y + place - LINE / 2), Anchor::End, label, FAINT_INK);
    }
    scene.text((x + width / 2, y + height + TICK + LINE), Anchor::Middle, &across.name, INK);
    scene.text((x - 2 * TICK, y - 3 * LINE / 2), Anchor::End, &down.name, INK);
}
