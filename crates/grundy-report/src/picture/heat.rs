//! Heat maps: one grid, several side by side, or a folded sequence. The first argument runs down.

use grundy::Table;

use super::axis::{self, Axis, Direction};
use super::legend::Legend;
use super::pool::{Fit, Pool};
use super::scene::{self, Anchor, Image, LINE, Point, Scene};
use super::{MARGIN, colour, value};

/// The most pixels that the grids take, along each side.
const SIDE: usize = 1000;
/// The least side of a P-position in pixels, where they are thin.
const DOT: usize = 3;

pub(super) fn draw_folded(scene: &mut Scene, table: &Table, range: usize, wrap: u64, top: usize) {
    let (name, wrap) = (&*table.names()[range], wrap.min(table.cell_count()));
    let fits @ [down, across] = Fit::both([table.cell_count().div_ceil(wrap), wrap], SIDE);
    let axes = [
        Axis::of_range((name, Direction::Down), down.size(), &table.ranges()[range], wrap),
        Axis::of_places(("offset", Direction::Across), across.size(), 0, |n| format!("+{n}")),
    ];
    draw(scene, table, fits, &axes, &[String::new()], top);
}

/// A grid of the first two of `ranges` for each choice of the rest.
pub(super) fn draw_grids(scene: &mut Scene, table: &Table, ranges: &[usize], top: usize) {
    let mut captions = vec![String::new()];
    for &index in &ranges[2..] {
        let (name, range) = (&table.names()[index], &table.ranges()[index]);
        let longer = |start: String| range.values().map(move |v| format!("{start}{name} = {v}, "));
        captions = captions.into_iter().flat_map(longer).collect();
    }
    let count = |index: usize| table.ranges()[ranges[index]].count().unwrap_or(1);
    let fits = Fit::both([count(0), count(1)], SIDE / columns(captions.len()));
    let axes = [(0, Direction::Down), (1, Direction::Across)].map(|(index, direction)| {
        let (name, range) = (&*table.names()[ranges[index]], &table.ranges()[ranges[index]]);
        Axis::of_range((name, direction), fits[index].size(), range, 1)
    });
    draw(scene, table, fits, &axes, &captions, top);
}

fn columns(slices: usize) -> usize {
    (slices - 1).isqrt() + 1
}

fn draw(
    scene: &mut Scene,
    table: &Table,
    fits @ [down, across]: [Fit; 2],
    axes: &[Axis; 2],
    captions: &[String],
    top: usize,
) {
    let pool = Pool::new(table, fits, captions.len());
    let mut colours = pool.colours();
    let (width, height, left) = (across.size().2, down.size().2, axes[0].breadth());
    let captions: Vec<_> =
        captions.iter().map(|text| scene::shortened(text.trim_end_matches(", "), 40)).collect();
    let width = captions.iter().map(|text| scene::width(text)).fold(width, usize::max);
    let (columns, scale) = (columns(captions.len()), (across.pixels_a_spot, down.pixels_a_spot));
    for (slice, caption) in captions.iter().enumerate() {
        let x = MARGIN + left + slice % columns * (width + left + LINE);
        let y = top + LINE + slice / columns * (height + 4 * LINE);
        let pixels: Vec<_> = colours.by_ref().take(across.spots() * down.spots()).collect();
        scene.image((x, y), Image { width: across.spots(), pixels: pixels.clone() }, scale);
        if pool.are_zeros_thin && scale.0.min(scale.1) < DOT {
            thicken(scene, (x, y), scale, across.spots(), &pixels);
        }
        if table.has_nimbers() && has_room_for_digits(fits, pool.largest) {
            let cells = (slice as u64..table.cell_count()).step_by(captions.len());
            let values = cells.map(|cell| value(table, cell));
            write_digits(scene, (x, y), scale, across.spots(), values.zip(pixels));
        }
        axis::frame(scene, (x, y), &axes[1], &axes[0]);
        if !caption.is_empty() {
            scene.text((x, y - LINE - 2), Anchor::Start, caption, colour::INK);
        }
    }
    explain(Legend::new(scene, top + LINE), table, &pool, fits);
}

/// A ray of single pixels fades when a picture is scaled down, so each zero gets a dot.
fn thicken(
    scene: &mut Scene,
    (x, y): Point,
    (across, down): Point,
    columns: usize,
    pixels: &[colour::Colour],
) {
    let size = (across.max(DOT), down.max(DOT));
    for (index, _) in pixels.iter().enumerate().filter(|&(_, &pixel)| pixel == colour::ZERO) {
        let (x, y) = (x + index % columns * across, y + index / columns * down);
        scene.block((x - (size.0 - across) / 2, y - (size.1 - down) / 2), size, colour::ZERO);
    }
}

fn has_room_for_digits([down, across]: [Fit; 2], largest: f64) -> bool {
    down.pixels_a_spot >= LINE + 4
        && across.pixels_a_spot >= scene::width(&axis::number(largest)) + 8
}

fn write_digits(
    scene: &mut Scene,
    (x, y): Point,
    (across, down): Point,
    columns: usize,
    cells: impl Iterator<Item = (Option<f64>, colour::Colour)>,
) {
    for (index, (value, ground)) in cells.enumerate() {
        let (column, row) = (index % columns, index / columns);
        let at = (x + column * across + across / 2, y + row * down + (down - LINE) / 2);
        if let Some(value) = value {
            scene.text(at, Anchor::Middle, &axis::number(value), colour::ink_on(ground));
        }
    }
}

fn explain(mut legend: Legend, table: &Table, pool: &Pool, [down, across]: [Fit; 2]) {
    if table.has_nimbers() {
        legend.swatch(colour::ZERO, "0: P-position");
        legend.ramp(pool.largest);
    } else {
        legend.swatch(colour::ZERO, "P: the mover loses");
        legend.swatch(colour::WIN, "N: the mover wins");
    }
    if pool.has_draws() {
        legend.swatch(colour::DRAWN, "D: a draw");
    }
    if pool.has_blanks() {
        legend.swatch(colour::NOT_VALID, "not valid");
    }
    if down.cells_a_spot * across.cells_a_spot > 1 {
        let size = format!("{} × {} cells,", down.cells_a_spot, across.cells_a_spot);
        let rule = if pool.are_zeros_rare { "orange if any is P" } else { "and shows their mean" };
        legend.note(&["A spot holds", &size, rule]);
    }
}
