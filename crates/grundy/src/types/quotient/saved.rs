//! A quotient as a file, which every later release must open. `docs/misere.md` has the format.
//!
//! It names no rules and has no checksum, since the checker proves it again when it is read.

use grundy_misere::Element;
use serde::{Deserialize, Serialize};

use super::Quotient;
use crate::Position;

const FORMAT: &str = "grundy quotient";
const VERSION: u64 = 1;

#[derive(Serialize, Deserialize)]
struct Header {
    format: String,
    version: u64,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Saved {
    #[serde(flatten)]
    header: Header,
    /// As Python literals, each after the parts of its options.
    pub(crate) parts: Vec<String>,
    /// For each part, its row of `products`.
    pub(crate) images: Vec<u32>,
    pub(crate) products: Vec<Vec<Element>>,
    pub(crate) lost: Vec<bool>,
    pub(crate) growth: Vec<(u32, usize)>,
}

impl Saved {
    /// Or else what the text is, in words that follow "is".
    pub(crate) fn read(text: &str) -> Result<Self, String> {
        match serde_json::from_str::<Header>(text) {
            Ok(Header { format, version: VERSION }) if format == FORMAT => {}
            Ok(Header { format, version }) if format == FORMAT => {
                return Err(format!(
                    "a quotient of format version {version}, and this grundy reads version {VERSION}"
                ));
            }
            Ok(_) => return Err("not a saved quotient".into()),
            Err(cause) => return Err(format!("not a saved quotient: {cause}")),
        }
        let saved: Self =
            serde_json::from_str(text).map_err(|cause| format!("damaged: {cause}"))?;
        let fits = saved.parts.len() == saved.images.len();
        fits.then_some(saved).ok_or_else(|| "damaged: its parts do not fit together".into())
    }

    pub(crate) fn write<'a>(
        monoid: &grundy_misere::Quotient,
        parts: impl Iterator<Item = &'a grundy_core::Position>,
        growth: &[(u32, usize)],
    ) -> String {
        let (products, lost, images) = monoid.tables();
        let saved = Saved {
            header: Header { format: FORMAT.into(), version: VERSION },
            parts: parts.take(images.len()).map(ToString::to_string).collect(),
            images: images.into(),
            products: products.into(),
            lost: lost.into(),
            growth: growth.into(),
        };
        serde_json::to_string(&saved).expect("it is plain data") + "\n"
    }
}

impl Quotient {
    /// The text of a file that [`Solver::load_quotient`](crate::Solver::load_quotient) reads, and
    /// that serves as a [checkpoint](crate::Options::checkpoint), in this and every later release.
    pub fn saved(&self) -> String {
        Saved::write(&self.0.monoid, self.0.parts.iter().map(|Position(part)| part), &self.0.growth)
    }
}
