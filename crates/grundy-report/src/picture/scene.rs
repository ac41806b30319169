//! What a picture holds, in pixels from its top left corner.

use unicode_width::UnicodeWidthChar;

use super::colour::Colour;

/// The size of a letter's box.
pub(super) const LETTER: usize = super::png::LETTER_WIDTH;
pub(super) const LINE: usize = 16;

pub(super) type Point = (usize, usize);

/// It grows to hold what is added.
#[derive(Default)]
pub(super) struct Scene {
    pub(super) title: String,
    pub(super) width: usize,
    pub(super) height: usize,
    pub(super) marks: Vec<(Point, Mark)>,
}

pub(super) enum Mark {
    /// Each of its pixels is stretched to this size.
    Image(Image, Point),
    Block(Colour, Point),
    Text(Colour, String),
}

pub(super) struct Image {
    pub(super) width: usize,
    pub(super) pixels: Vec<Colour>,
}

#[derive(Clone, Copy)]
pub(super) enum Anchor {
    Start,
    Middle,
    End,
}

impl Image {
    pub(super) fn height(&self) -> usize {
        self.pixels.len() / self.width
    }
}

impl Scene {
    pub(super) fn image(&mut self, at: Point, image: Image, scale: Point) {
        let size = (image.width * scale.0, image.height() * scale.1);
        self.add(at, size, Mark::Image(image, scale));
    }

    pub(super) fn block(&mut self, at: Point, size: Point, colour: Colour) {
        self.add(at, size, Mark::Block(colour, size));
    }

    pub(super) fn text(&mut self, (x, y): Point, anchor: Anchor, text: &str, colour: Colour) {
        let width = width(text);
        let x = x.saturating_sub(match anchor {
            Anchor::Start => 0,
            Anchor::Middle => width / 2,
            Anchor::End => width,
        });
        self.add((x, y), (width, LINE), Mark::Text(colour, text.into()));
    }

    fn add(&mut self, at: Point, size: Point, mark: Mark) {
        self.width = self.width.max(at.0 + size.0);
        self.height = self.height.max(at.1 + size.1);
        self.marks.push((at, mark));
    }
}

pub(super) fn width(text: &str) -> usize {
    text.chars().map(letter_width).sum()
}

/// A Chinese character takes two boxes.
pub(super) fn letter_width(letter: char) -> usize {
    letter.width().unwrap_or(1) * LETTER
}

/// At most so many letters, with the middle left out.
pub(super) fn shortened(text: &str, most: usize) -> String {
    let letters: Vec<char> = text.chars().collect();
    if letters.len() <= most {
        return text.into();
    }
    let (head, tail) = (&letters[..most / 2 - 1], &letters[letters.len() + 2 - most / 2..]);
    head.iter().chain(&['.'; 3]).chain(tail).collect()
}
