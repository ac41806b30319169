//! Letters that the built-in font lacks, from the fonts of the system.

use super::scene::LINE;

/// How much of each pixel a letter covers, from 0 to 1, by its place in the letter's box.
pub(super) type Ink = Vec<((usize, usize), f64)>;

/// `None` if no font has the letter.
#[cfg(feature = "files")]
pub(super) fn ink(letter: char, width: usize) -> Option<Ink> {
    use std::sync::LazyLock;

    use ab_glyph::{Font, FontRef, PxScale, point};

    /// The size of an em, and how far down its box a letter stands.
    const EM: f32 = 13.0;
    const BASELINE: f32 = 12.0;
    static SYSTEM: LazyLock<fontdb::Database> = LazyLock::new(|| {
        let mut fonts = fontdb::Database::new();
        fonts.load_system_fonts();
        fonts
    });

    let draw = |data: &[u8], index| {
        let font = FontRef::try_from_slice_and_index(data, index).ok()?;
        let id = Some(font.glyph_id(letter)).filter(|id| id.0 != 0)?;
        let scale = EM * font.height_unscaled() / font.units_per_em()?;
        let advance = font.h_advance_unscaled(id) * scale / font.height_unscaled();
        let scale = PxScale { x: scale * (width as f32 / advance).min(1.0), y: scale };
        let left = (width as f32 - advance).max(0.0) / 2.0;
        let outline =
            font.outline_glyph(id.with_scale_and_position(scale, point(left, BASELINE)))?;
        let (corner, mut ink) = (outline.px_bounds().min, Ink::new());
        outline.draw(|x, y, cover| {
            let (x, y) = (corner.x + x as f32, corner.y + y as f32);
            if (0.0..width as f32).contains(&x) && (0.0..LINE as f32).contains(&y) {
                ink.push(((x as usize, y as usize), cover.into()));
            }
        });
        Some(ink)
    };
    let mut faces: Vec<_> = SYSTEM.faces().collect();
    // The same fonts then give the same picture, in whatever order they were found.
    faces.sort_by_key(|face| {
        let is_plain = face.style == fontdb::Style::Normal && face.weight == fontdb::Weight::NORMAL;
        (!is_plain, !face.monospaced, &face.post_script_name)
    });
    faces.into_iter().find_map(|face| SYSTEM.with_face_data(face.id, draw)?)
}

#[cfg(not(feature = "files"))]
pub(super) fn ink(_letter: char, _width: usize) -> Option<Ink> {
    None
}

/// An empty box, which stands for a letter that no font has.
pub(super) fn missing(width: usize) -> Ink {
    let (across, down) = (1..width - 1, 3..LINE - 3);
    let sides = down.clone().flat_map(|y| [(across.start, y), (across.end - 1, y)]);
    let ends = across.clone().flat_map(|x| [(x, down.start), (x, down.end - 1)]);
    sides.chain(ends).map(|at| (at, 0.6)).collect()
}
