//! Sizes of memory, as people type them.

/// Reads `512M` or `4G`, or says what to write.
pub fn parse_size(word: &str) -> Result<u64, &'static str> {
    let number = word.trim_end_matches(|c: char| c.is_ascii_alphabetic());
    let unit = word[number.len()..].to_ascii_uppercase();
    let unit = unit.strip_suffix("IB").or_else(|| unit.strip_suffix('B')).unwrap_or(&unit);
    let power = (0..).zip(["", "K", "M", "G", "T"]).find(|&(_, known)| known == unit);
    let bytes =
        number.parse::<f64>().ok().zip(power).map(|(n, (power, _))| n * 1024_f64.powi(power));
    // Less than a mebibyte is a forgotten unit. The cast saturates.
    let bytes = bytes.filter(|&bytes| bytes >= f64::from(1 << 20)).map(|bytes| bytes as u64);
    bytes.ok_or("write a size of at least 1M, such as 512M or 4G")
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sizes_are_binary() {
        assert_eq!(parse_size("512M"), Ok(512 << 20));
        assert_eq!(parse_size("1.5GiB"), Ok(3 << 29));
        assert_eq!(parse_size("2097152"), Ok(2 << 20));
        for word in ["512", "-1G", "G", "4X", "nan", ""] {
            assert!(parse_size(word).is_err(), "{word}");
        }
    }
}
