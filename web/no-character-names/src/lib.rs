//! The parser of Python carries the name of every character, for escapes such as `"\N{BULLET}"`. That
//! table would be a tenth of the playground's download, so there such an escape is an error.

pub fn character(_name: &str) -> Option<char> {
    None
}
