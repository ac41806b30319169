//! Orange against blues, which every common kind of colour blindness tells apart.

pub(super) type Colour = [u8; 3];

pub(super) const PAPER: Colour = [255, 255, 255];
pub(super) const INK: Colour = [20, 20, 20];
pub(super) const FAINT_INK: Colour = [95, 95, 95];
/// The P-positions.
pub(super) const ZERO: Colour = [230, 97, 0];
pub(super) const WIN: Colour = [226, 238, 248];
pub(super) const DRAWN: Colour = [12, 52, 120];
pub(super) const NOT_VALID: Colour = [170, 170, 170];

/// Each is darker than the last, so the order survives in grey.
const RAMP: [Colour; 5] = [WIN, [150, 202, 228], [66, 146, 200], [22, 82, 160], [8, 20, 66]];

/// The colour of a nimber that is this share of the largest.
pub(super) fn ramp(share: f64) -> Colour {
    let place = share.clamp(0.0, 1.0) * (RAMP.len() - 1) as f64;
    let below = (place as usize).min(RAMP.len() - 2);
    mix(RAMP[below], RAMP[below + 1], place - below as f64)
}

pub(super) fn mix(from: Colour, to: Colour, share: f64) -> Colour {
    [0, 1, 2].map(|i| (f64::from(from[i]) * (1.0 - share) + f64::from(to[i]) * share + 0.5) as u8)
}

/// A colour for text on `ground`.
pub(super) fn ink_on(ground: Colour) -> Colour {
    if ground[1] < 140 { PAPER } else { INK }
}
