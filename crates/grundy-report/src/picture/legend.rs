//! What the colours mean, in a column beside the chart.

use super::axis::number;
use super::colour::{self, Colour, FAINT_INK, INK};
use super::scene::{Anchor, Image, LINE, Scene};

const SWATCH: usize = 12;
const RAMP_HEIGHT: usize = 8 * LINE;

pub(super) struct Legend<'a> {
    scene: &'a mut Scene,
    x: usize,
    y: usize,
}

impl<'a> Legend<'a> {
    /// To the right of all that has been drawn.
    pub(super) fn new(scene: &'a mut Scene, top: usize) -> Self {
        Legend { x: scene.width + LINE, y: top, scene }
    }

    pub(super) fn swatch(&mut self, colour: Colour, text: &str) {
        self.scene.block((self.x, self.y + 2), (SWATCH, SWATCH), colour);
        self.label(self.y, text);
        self.y += LINE + 4;
    }

    /// The colours from nimber 1 to the largest.
    pub(super) fn ramp(&mut self, largest: f64) {
        if largest <= 8.0 {
            for nimber in (1..=largest as u8).map(f64::from) {
                self.swatch(shade(nimber, largest), &number(nimber));
            }
            return;
        }
        let pixels = (0..RAMP_HEIGHT).map(|row| colour::ramp(row as f64 / RAMP_HEIGHT as f64));
        let image = Image { width: 1, pixels: pixels.collect() };
        self.scene.image((self.x, self.y + LINE / 2), image, (SWATCH, 1));
        for nimber in [1.0, ((1.0 + largest) / 2.0).floor(), largest] {
            let place = (nimber - 1.0) / (largest - 1.0) * RAMP_HEIGHT as f64;
            self.label(self.y + place as usize, &number(nimber));
        }
        self.y += RAMP_HEIGHT + LINE + 4;
    }

    pub(super) fn note(&mut self, lines: &[&str]) {
        self.y += LINE / 2;
        for line in lines {
            self.scene.text((self.x, self.y), Anchor::Start, line, FAINT_INK);
            self.y += LINE;
        }
    }

    fn label(&mut self, y: usize, text: &str) {
        self.scene.text((self.x + SWATCH + 6, y), Anchor::Start, text, INK);
    }
}

/// The colour of a nimber other than 0.
pub(super) fn shade(nimber: f64, largest: f64) -> Colour {
    colour::ramp((nimber - 1.0) / (largest - 1.0).max(1.0))
}
