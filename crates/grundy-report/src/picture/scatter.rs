//! A sequence of nimbers, as dots.

use grundy::Table;

use super::axis::{self, Axis, Direction};
use super::colour::{self, Colour};
use super::legend::Legend;
use super::scene::{Image, LINE, Scene};
use super::{MARGIN, value};

const WIDTH: usize = 900;
const HEIGHT: usize = 520;
/// Keeps the dots off the frame.
const INSET: usize = 8;

pub(super) fn draw(scene: &mut Scene, table: &Table, range: usize, top: usize) {
    let count = table.cell_count();
    let largest = table.summary().max().and_then(|max| max.to_string().parse::<f64>().ok());
    let largest = largest.unwrap_or(0.0).clamp(1.0, super::HUGE);
    let rise = (HEIGHT - 1 - 2 * INSET) as f64 / largest;
    let row = |nimber: f64| HEIGHT - 1 - INSET - (nimber * rise + 0.5) as usize;

    // By columns, as that is the order in which the cells come.
    let (mut hits, mut zeros) = (vec![0_u32; WIDTH * HEIGHT], Vec::new());
    // A cell is drawn at its middle.
    let first_cell =
        |column: usize| (column as f64 * count as f64 / WIDTH as f64 - 0.5).ceil() as u64;
    for (column, hits) in hits.chunks_mut(HEIGHT).enumerate() {
        let mut has_zero = false;
        for nimber in (first_cell(column)..first_cell(column + 1)).filter_map(|n| value(table, n)) {
            has_zero |= nimber == 0.0;
            hits[row(nimber)] += u32::from(nimber != 0.0);
        }
        zeros.extend(has_zero.then_some(column));
    }

    let radius = [300, 5000].iter().filter(|&&few| count <= few).count() * 3 / 2;
    // Bands of single pixels would be mostly gaps.
    let thickness = if radius == 0 { rise.clamp(1.0, 3.0) as usize } else { 1 };
    let most = f64::from(hits.iter().copied().fold(1, u32::max));
    let mut image = Image { width: WIDTH, pixels: vec![colour::PAPER; WIDTH * HEIGHT] };
    for (index, &hits) in hits.iter().enumerate().filter(|&(_, &hits)| hits > 0) {
        let density = if most > 1.0 { f64::from(hits).ln() / most.ln() } else { 0.5 };
        let (x, y) = (index / HEIGHT, index % HEIGHT);
        (y..y + thickness).for_each(|y| dot(&mut image, (x, y), radius, ink(density)));
    }
    for column in zeros {
        dot(&mut image, (column, row(0.0)), radius.max(2), colour::ZERO);
    }

    let name = (&*table.names()[range], Direction::Across);
    let across = Axis::of_range(name, (count, count, WIDTH), &table.ranges()[range], 1);
    let down = Axis::of_nimbers(largest, HEIGHT, row);
    let at = (MARGIN + down.breadth(), top + LINE);
    scene.image(at, image, (1, 1));
    axis::frame(scene, at, &across, &down);
    let mut legend = Legend::new(scene, at.1);
    legend.swatch(colour::ZERO, "0: P-position");
    if most > 1.0 {
        legend.swatch(ink(0.0), "1 position");
        legend.swatch(ink(1.0), &format!("{most} positions"));
    } else {
        legend.swatch(ink(0.5), "N-position");
    }
}

fn ink(density: f64) -> Colour {
    colour::ramp(0.4 + 0.6 * density)
}

fn dot(image: &mut Image, (x, y): (usize, usize), radius: usize, colour: Colour) {
    for column in x.saturating_sub(radius)..WIDTH.min(x + radius + 1) {
        for row in y - radius..=y + radius {
            if column.abs_diff(x).pow(2) + row.abs_diff(y).pow(2) <= radius * (radius + 1) {
                image.pixels[row * WIDTH + column] = colour;
            }
        }
    }
}
