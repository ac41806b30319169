//! A scene as pixels, with a font of its own.

use std::io::{self, Write};

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::colour::{self, Colour};
use super::scene::{Image, Mark, Point, Scene};

const WEIGHT: FontWeight = FontWeight::Regular;
const SIZE: RasterHeight = RasterHeight::Size16;
pub(super) const LETTER_WIDTH: usize = get_raster_width(WEIGHT, SIZE);

pub(super) fn paint(scene: &Scene) -> Image {
    let pixels = vec![colour::PAPER; scene.width * scene.height];
    let mut canvas = Image { width: scene.width, pixels };
    for &((x, y), ref mark) in &scene.marks {
        match *mark {
            Mark::Block(colour, size) => canvas.fill((x, y), size, colour),
            Mark::Text(colour, ref text) => canvas.letter((x, y), text, colour),
            Mark::Image(ref image, (across, down)) => {
                for (row, pixels) in image.pixels.chunks(image.width).enumerate() {
                    for (column, &colour) in pixels.iter().enumerate() {
                        canvas.fill((x + column * across, y + row * down), (across, down), colour);
                    }
                }
            }
        }
    }
    canvas
}

impl Image {
    fn fill(&mut self, (x, y): Point, (width, height): Point, colour: Colour) {
        for row in y..y + height {
            self.pixels[row * self.width + x..][..width].fill(colour);
        }
    }

    fn letter(&mut self, (x, y): Point, text: &str, colour: Colour) {
        let glyph = |letter| get_raster(letter, WEIGHT, SIZE);
        let glyphs = text.chars().filter_map(|letter| match letter {
            '–' | '—' | '−' => glyph('-'),
            '‘' | '’' => glyph('\''),
            _ => glyph(letter).or_else(|| glyph('?')),
        });
        for (index, glyph) in glyphs.enumerate() {
            for (row, covers) in glyph.rows().enumerate() {
                let start = (y + row) * self.width + x + index * LETTER_WIDTH;
                for (pixel, &cover) in self.pixels[start..].iter_mut().zip(covers) {
                    *pixel = colour::mix(*pixel, colour, (f64::from(cover) / 200.0).min(1.0));
                }
            }
        }
    }
}

pub(super) fn write(out: &mut impl Write, image: &Image) -> io::Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width as u32, image.height() as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.pixels.as_flattened())?;
    writer.finish()?;
    out.write_all(&bytes)
}
