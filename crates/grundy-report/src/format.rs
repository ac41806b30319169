//! The formats of results, and the endings of their files.

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    Text,
    Csv,
    Json,
    Bfile,
    Png,
    Svg,
}

impl Format {
    /// The format that owns this ending, in lower case. Each format's name is one of its endings.
    pub fn of_ending(ending: &str) -> Option<Self> {
        Some(match ending {
            "text" | "txt" => Format::Text,
            "csv" => Format::Csv,
            "json" | "jsonl" | "ndjson" => Format::Json,
            "bfile" | "b" => Format::Bfile,
            "png" => Format::Png,
            "svg" => Format::Svg,
            _ => return None,
        })
    }

    pub fn is_picture(self) -> bool {
        matches!(self, Format::Png | Format::Svg)
    }
}
