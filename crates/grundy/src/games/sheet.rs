//! Reads one position from a file of numbers, of rows or of records.

use std::ops::Range;
use std::path::Path;

use grundy_games::FileForm;

use super::edges::split;
use crate::error::counted;
use crate::words::read_integer;
use crate::{Error, Integer, Position, Result, text};

const MAX_BYTES: u64 = 64 << 20;

/// Where the cells of a line are in the text. Never empty.
type Line = Vec<Range<usize>>;

struct Sheet<'a> {
    name: &'a str,
    text: &'a str,
}

pub(super) fn read(path: &Path, form: FileForm) -> Result<Position> {
    let text = text::read_file(path, MAX_BYTES)?;
    Sheet { name: &path.to_string_lossy(), text: &text }.position(form)
}

impl Sheet<'_> {
    fn position(&self, form: FileForm) -> Result<Position> {
        let (mut lines, mut cells) = (Vec::new(), Vec::new());
        for (offset, line) in text::lines(self.text) {
            split(line, &mut cells).map_err(|error| error.moved(self.name, self.text, offset))?;
            let line: Line =
                cells.iter().map(|cell| offset + cell.start..offset + cell.end).collect();
            lines.extend((!line.is_empty()).then_some(line));
        }
        // Among numbers, a leading line with no digit can only be a title.
        let has_digit = |line: &Line| self.text[whole(line)].contains(|c: char| c.is_numeric());
        let numbers = &lines[lines.iter().position(has_digit).unwrap_or(0)..];
        match form {
            _ if lines.is_empty() => Err(Error::input(format!("{} holds no position", self.name))),
            FileForm::Numbers => self.numbers(numbers),
            FileForm::Records(fields) => self.records(numbers, fields),
            FileForm::Rows(letters) => self.rows(&lines, letters),
        }
    }

    fn fault(&self, line: &Line, cause: impl Into<String>, help: &str) -> Error {
        Error::input(cause).in_file(self.name, self.text, whole(line)).help(help)
    }

    fn integer(&self, cell: &Range<usize>) -> Result<Position> {
        let word = &self.text[cell.clone()];
        let value = read_integer(word, 0..word.len()).map_err(|error| {
            let help = "write integers in plain digits, and start a title with `#`";
            error.moved(self.name, self.text, cell.start).help(help)
        })?;
        Ok(Integer(value).into())
    }

    /// Whether the line holds just these counts.
    fn states(&self, line: &Line, counts: &[usize]) -> bool {
        line.iter()
            .map(|cell| self.text[cell.clone()].parse().ok())
            .eq(counts.iter().copied().map(Some))
    }

    fn numbers(&self, lines: &[Line]) -> Result<Position> {
        let lines = match lines {
            [count, row] if row.len() > 1 && self.states(count, &[row.len()]) => &lines[1..],
            _ => lines,
        };
        let numbers: Vec<_> =
            lines.iter().flatten().map(|cell| self.integer(cell)).collect::<Result<_>>()?;
        match lines.iter().find(|line| line.len() > 1 && lines.len() > 1) {
            None => Ok(Position::tuple(numbers)),
            Some(line) => Err(self.fault(
                line,
                "these numbers are neither one row nor one column",
                "write them all on one line, or one a line, with no thousands separator",
            )),
        }
    }

    fn records(&self, lines: &[Line], fields: &[&str]) -> Result<Position> {
        // A tree's count is of its vertices, which are one more than its edges.
        let is_count =
            |line| [lines.len() - 1, lines.len()].iter().any(|&n| self.states(line, &[n]));
        let record = |line: &Line| {
            if line.len() != fields.len() {
                let (wanted, has) = (fields.join(" "), counted(line.len(), "value"));
                let cause = format!("expected `{wanted}`, but this line has {has}");
                return Err(self.fault(line, cause, "start a title or a line of counts with `#`"));
            }
            line.iter().map(|cell| self.integer(cell)).collect::<Result<Vec<_>>>()
        };
        let records = lines[usize::from(is_count(&lines[0]))..].iter().map(record);
        Ok(Position::tuple(records.collect::<Result<Vec<_>>>()?))
    }

    fn rows(&self, lines: &[Line], letters: &str) -> Result<Position> {
        let joined =
            |line: &Line| line.iter().map(|cell| &self.text[cell.clone()]).collect::<String>();
        let size = [lines.len() - 1, lines.get(1).map_or(0, |line| joined(line).len())];
        let has_size = self.states(&lines[0], &size) || self.states(&lines[0], &size[..1]);
        let mut rows: Vec<String> = Vec::new();
        for line in &lines[usize::from(has_size)..] {
            let row = joined(line);
            if let Some(letter) = row.chars().find(|&letter| !letters.contains(letter)) {
                let cause = format!("a row holds only `{letters}`, but this one has {letter:?}");
                return Err(self.fault(line, cause, "use capitals, and start a title with `#`"));
            } else if let Some(first) = rows.first().filter(|first| first.len() != row.len()) {
                let (has, wanted) = (counted(row.len(), "letter"), first.len());
                let cause = format!("this row has {has}, but the first has {wanted}");
                return Err(self.fault(line, cause, "give every cell a letter"));
            }
            rows.push(row);
        }
        Ok(Position::tuple(rows))
    }
}

fn whole(line: &Line) -> Range<usize> {
    line[0].start..line[line.len() - 1].end
}

#[cfg(test)]
mod tests {
    use super::*;

    const EDGES: FileForm = FileForm::Records(&["from", "to"]);

    fn read(text: &str, form: FileForm) -> Result<String> {
        Sheet { name: "f.txt", text }.position(form).map(|position| position.to_string())
    }

    #[test]
    fn files_as_people_save_them_read_alike() {
        for text in ["1 2\n2 3\n", "from,to\r\n1,2\r\n\r\n2,3", "3\n1\t2\n\"2\";\"3\"; # last\n"] {
            assert_eq!(read(text, EDGES).unwrap(), "((1, 2), (2, 3))");
        }
        for text in ["4 1 7", "piles\n4\n1\n7\n", "3\n4, 1, 7\n"] {
            assert_eq!(read(text, FileForm::Numbers).unwrap(), "(4, 1, 7)");
        }
        for text in ["HT\nTT\n", "2 2\r\nH T\r\nT T\r\n", "# coins\nH,T\n\nT,T"] {
            assert_eq!(read(text, FileForm::Rows("HT")).unwrap(), "('HT', 'TT')");
        }
    }

    #[test]
    fn a_line_that_does_not_fit_is_shown() {
        for (text, form) in [
            ("1 2\n2 3 4\n", EDGES),
            ("1 2\nb c\n", EDGES),
            ("1 2\n2 3.5\n", EDGES),
            ("5\n1,000\n", FileForm::Numbers),
            ("5\n#N/A\n7\n", FileForm::Numbers),
            ("5\n1 2\n3 4\n", FileForm::Numbers),
            ("HT\nht\n", FileForm::Rows("HT")),
            ("HT\nH,,\n", FileForm::Rows("HT")),
        ] {
            assert!(read(text, form).unwrap_err().to_string().contains("f.txt:2:"), "{text}");
        }
        assert!(read("# nothing\n", EDGES).is_err());
    }
}
