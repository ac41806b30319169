//! Gathers a grid's cells into no more spots than there are pixels.

use grundy::Table;

use super::colour::{self, Colour};
use super::legend::shade;
use super::{DRAW, value};

/// The most pixels that a cell takes along an axis.
const LARGEST_CELL: f64 = 32.0;
/// P-positions are rare if they are in less than this share of the spots.
const RARE: f64 = 0.1;
/// They are thin if they are less than this share of the cells, or of the spots.
const THIN: f64 = 0.01;

/// How the cells along one axis become pixels.
#[derive(Clone, Copy)]
pub(super) struct Fit {
    pub(super) cells: u64,
    pub(super) cells_a_spot: u64,
    pub(super) pixels_a_spot: usize,
}

impl Fit {
    /// Cells are square within `pixels`, unless that would make the grid a sliver.
    pub(super) fn both(cells: [u64; 2], pixels: usize) -> [Fit; 2] {
        let square = cells[0].max(cells[1]) as f64 / pixels as f64;
        cells.map(|cells| {
            let cells_a_pixel = square.min(cells as f64 / (pixels / 4) as f64);
            let pixels_a_spot = (1.0 / cells_a_pixel).clamp(1.0, LARGEST_CELL) as usize;
            Fit { cells, cells_a_spot: cells_a_pixel.ceil() as u64, pixels_a_spot }
        })
    }

    pub(super) fn spots(self) -> usize {
        self.cells.div_ceil(self.cells_a_spot) as usize
    }

    /// The cells, the cells that would fill every spot, and the pixels.
    pub(super) fn size(self) -> (u64, u64, usize) {
        (self.cells, self.spots() as u64 * self.cells_a_spot, self.spots() * self.pixels_a_spot)
    }
}

/// The cells that share one colour.
#[derive(Clone, Copy, Default)]
struct Spot {
    cells: u32,
    zeros: u32,
    draws: u32,
    not_valid: u32,
    sum: f64,
}

/// The spots of each slice, row by row.
pub(super) struct Pool {
    spots: Vec<Spot>,
    has_nimbers: bool,
    pub(super) largest: f64,
    /// One P-position then colours its whole spot, where a mean would hide it.
    pub(super) are_zeros_rare: bool,
    /// There is room to draw each one larger than its spot.
    pub(super) are_zeros_thin: bool,
}

impl Pool {
    /// The table's cells come row by row, and then slice by slice within a cell of the grid.
    pub(super) fn new(table: &Table, [down, across]: [Fit; 2], slices: usize) -> Self {
        let (width, area) = (across.spots(), across.spots() * down.spots());
        let (mut spots, mut largest) = (vec![Spot::default(); area * slices], 0_f64);
        let grid_cells = table.cell_count() / slices as u64;
        for (slice, spots) in spots.chunks_mut(area).enumerate() {
            for row in 0..down.cells {
                let (mut next, end) =
                    (row * across.cells, grid_cells.min((row + 1) * across.cells));
                for spot in &mut spots[(row / down.cells_a_spot) as usize * width..][..width] {
                    let (mut sum, stop) = (*spot, end.min(next + across.cells_a_spot));
                    for cell in next..stop {
                        let Some(value) = value(table, cell * slices as u64 + slice as u64) else {
                            sum.not_valid += 1;
                            continue;
                        };
                        largest = if value > largest { value } else { largest };
                        sum.cells += 1;
                        sum.zeros += u32::from(value == 0.0);
                        sum.draws += u32::from(value == DRAW);
                        sum.sum += value;
                    }
                    (*spot, next) = (sum, stop);
                }
            }
        }
        let count = |has: fn(&&Spot) -> bool| spots.iter().filter(has).count() as f64;
        let total =
            |of: fn(&Spot) -> u32| spots.iter().map(|spot| f64::from(of(spot))).sum::<f64>();
        let share = count(|spot| spot.zeros > 0) / count(|spot| spot.cells > 0);
        let are_zeros_rare = share < RARE
            || share < 0.5 && total(|spot| spot.zeros) < THIN * total(|spot| spot.cells);
        Pool {
            spots,
            has_nimbers: table.has_nimbers(),
            largest,
            are_zeros_rare,
            are_zeros_thin: share < THIN,
        }
    }

    pub(super) fn has_draws(&self) -> bool {
        self.spots.iter().any(|spot| spot.draws > 0)
    }

    pub(super) fn has_blanks(&self) -> bool {
        self.spots.iter().any(|spot| spot.cells == 0 && spot.not_valid > 0)
    }

    pub(super) fn colours(&self) -> impl Iterator<Item = Colour> {
        self.spots.iter().map(|spot| {
            let (cells, zeros) = (f64::from(spot.cells), f64::from(spot.zeros));
            match spot.cells {
                0 if spot.not_valid > 0 => colour::NOT_VALID,
                0 => colour::PAPER,
                _ if zeros == cells || zeros > 0.0 && self.are_zeros_rare => colour::ZERO,
                _ if self.has_nimbers => shade(spot.sum / cells, self.largest),
                _ => {
                    let drawn = f64::from(spot.draws) / (cells - zeros);
                    let rest = colour::mix(colour::WIN, colour::DRAWN, drawn);
                    colour::mix(rest, colour::ZERO, zeros / cells)
                }
            }
        })
    }
}
