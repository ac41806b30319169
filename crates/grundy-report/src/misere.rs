//! A misère quotient as JSON, and the genus in each format.

use std::fmt::{self, Display};
use std::io::{Result, Write};

use grundy::{Genus, Position, Quotient};
use serde::Serialize;

use crate::json::{self, Json};

/// The keys that a genus adds to an object.
#[derive(Serialize)]
pub(crate) struct GenusKeys<'a> {
    genus: (u32, &'a [u32]),
    tame: bool,
    canonical_form: Option<&'a str>,
}

impl<'a> GenusKeys<'a> {
    pub(crate) fn new(genus: &'a Genus) -> Self {
        let (tame, canonical_form) = (genus.is_tame(), genus.canonical_form());
        GenusKeys { genus: (genus.nimber(), genus.exponents()), tame, canonical_form }
    }
}

/// Such as "4^146, wild".
pub(crate) fn genus_in_words(genus: &Genus) -> impl Display {
    fmt::from_fn(move |f| write!(f, "{genus}, {}", if genus.is_tame() { "tame" } else { "wild" }))
}

/// A line for each position.
pub fn write_genus_text(out: &mut impl Write, table: &[(Position, Genus)]) -> Result<()> {
    table
        .iter()
        .try_for_each(|(position, genus)| writeln!(out, "{position}: {}", genus_in_words(genus)))
}

pub fn write_genus_json(out: &mut impl Write, table: &[(Position, Genus)]) -> Result<()> {
    #[derive(Serialize)]
    struct Cell<'a> {
        position: Json<'a, Position>,
        #[serde(flatten)]
        keys: GenusKeys<'a>,
    }
    #[derive(Serialize)]
    struct Whole<'a> {
        cells: Vec<Cell<'a>>,
    }
    let cells =
        table.iter().map(|(at, genus)| Cell { position: Json(at), keys: GenusKeys::new(genus) });
    json::write_line(out, &Whole { cells: cells.collect() })
}

/// `source` has a key only if there is one.
pub fn write_json(out: &mut impl Write, quotient: &Quotient, source: Option<&str>) -> Result<()> {
    #[derive(Serialize)]
    struct Whole<'a> {
        order: usize,
        p_size: usize,
        period: Option<u64>,
        preperiod: Option<u64>,
        status: String,
        generators: &'a [String],
        relations: &'a [(String, String)],
        p_portion: Vec<&'a str>,
        images: Vec<(Json<'a, Position>, &'a str)>,
        growth: Vec<(Json<'a, Position>, usize)>,
        #[serde(skip_serializing_if = "Option::is_none")]
        source: Option<&'a str>,
    }
    let whole = Whole {
        order: quotient.order(),
        p_size: quotient.p_portion().len(),
        period: quotient.period(),
        preperiod: quotient.preperiod(),
        status: quotient.status().to_string(),
        generators: quotient.generators(),
        relations: quotient.relations(),
        p_portion: quotient.p_portion(),
        images: quotient.images().map(|(position, image)| (Json(position), image)).collect(),
        growth: quotient.growth().map(|(part, order)| (Json(part), order)).collect(),
        source,
    };
    json::write_line(out, &whole)
}
