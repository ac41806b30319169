//! A scene as pixels, with a font of its own for the Latin alphabets.

use std::io::{self, Write};

use noto_sans_mono_bitmap::{FontWeight, RasterHeight, get_raster, get_raster_width};

use super::colour::{self, Colour};
use super::fonts::{self, Ink};
use super::scene::{self, Image, Mark, Point, Scene};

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

    fn letter(&mut self, (mut x, y): Point, text: &str, colour: Colour) {
        for letter in text.chars() {
            let width = scene::letter_width(letter);
            for ((across, down), cover) in ink(letter).unwrap_or_else(|| fonts::missing(width)) {
                let pixel = &mut self.pixels[(y + down) * self.width + x + across];
                *pixel = colour::mix(*pixel, colour, cover.min(1.0));
            }
            x += width;
        }
    }
}

/// `None` if no font has the letter.
pub(super) fn ink(letter: char) -> Option<Ink> {
    let plain = match letter {
        '–' | '—' | '−' => '-',
        '‘' | '’' => '\'',
        _ if letter.is_whitespace() || letter.is_control() || scene::letter_width(letter) == 0 => {
            return Some(Ink::new());
        }
        _ => letter,
    };
    let Some(glyph) = get_raster(plain, WEIGHT, SIZE) else {
        return fonts::ink(letter, scene::letter_width(letter));
    };
    let row = |(y, covers): (usize, &[u8])| {
        Vec::from_iter(
            covers.iter().enumerate().map(|(x, &cover)| ((x, y), f64::from(cover) / 200.0)),
        )
    };
    Some(glyph.rows().enumerate().flat_map(row).collect())
}

pub(super) fn write(out: &mut impl Write, image: &Image, title: &str) -> io::Result<()> {
    let mut bytes = Vec::new();
    let mut encoder = png::Encoder::new(&mut bytes, image.width as u32, image.height() as u32);
    encoder.set_color(png::ColorType::Rgb);
    encoder.set_compression(png::Compression::Fast);
    if !title.is_empty() {
        encoder.add_itxt_chunk("Title".into(), title.into())?;
    }
    let mut writer = encoder.write_header()?;
    writer.write_image_data(image.pixels.as_flattened())?;
    writer.finish()?;
    out.write_all(&bytes)
}
