//! The games of a survey, in order.

use grundy::{Position, PositionKind, Range};

use crate::{Error, Result};

const MAX_MEMBERS: usize = 1 << 20;
/// Of values, before those that do not increase are dropped.
const MAX_CHOICES: usize = 1 << 26;

/// A game or a template, and the values that each name runs through.
pub(super) struct Family {
    word: String,
    pub(super) over: Vec<(String, Vec<Position>)>,
    /// The place of each among all choices of values, where the last name varies fastest.
    members: Vec<usize>,
}

/// Whether `word` is a code or a subtraction set with `{name}` in it.
pub fn is_template(word: &str) -> bool {
    word.contains('{') && !grundy::GameBuilder::is_path(word) && !word.starts_with("graph:")
}

/// The values of a range, or of a list such as `2,3,5`.
pub fn parse_values(word: &str) -> Result<Vec<Position>> {
    let range: Range = word.parse()?;
    if range.count().is_none_or(|count| count > MAX_MEMBERS as u64) {
        return Err(too_many());
    }
    let values: Vec<Position> = range.values().collect();
    Ok(match &values[..] {
        [list] if list.kind() == PositionKind::Tuple && !word.starts_with("seq:") => {
            list.items().collect()
        }
        _ => values,
    })
}

impl Family {
    pub(super) fn new(
        word: &str,
        over: Vec<(String, Vec<Position>)>,
        increasing: bool,
    ) -> Result<Self> {
        for (index, (name, _)) in over.iter().enumerate() {
            if over[..index].iter().any(|(earlier, _)| earlier == name) {
                let cause = format!("`{name}` is given values twice");
                return Err(Error::usage(cause, "give them in one list, such as 2,3,5"));
            }
        }
        let choices = over.iter().try_fold(1_usize, |count, (_, all)| count.checked_mul(all.len()));
        let choices = choices.filter(|&count| count <= MAX_CHOICES).ok_or_else(too_many)?;
        let mut family = Family { word: word.into(), over, members: Vec::new() };
        if is_template(word) {
            family.check_template()?;
        }
        if increasing && family.over.iter().flat_map(|(_, all)| all).any(|v| v.to_i64().is_none()) {
            return Err(Error::usage("only integers can increase", "give ranges such as 1..30"));
        }
        let rises = |&choice: &usize| {
            family
                .backwards(choice)
                .map(Position::to_i64)
                .is_sorted_by(|later, earlier| later > earlier)
        };
        let members = (0..choices).filter(|choice| !increasing || rises(choice));
        family.members = members.take(MAX_MEMBERS + 1).collect();
        match family.len() {
            0 => Err(Error::usage("this family has no game", "give each name more values")),
            1..=MAX_MEMBERS => Ok(family),
            _ => Err(too_many()),
        }
    }

    pub(super) fn len(&self) -> usize {
        self.members.len()
    }

    /// The value of each name for one game.
    pub(super) fn values(&self, member: usize) -> Vec<(&str, &Position)> {
        let names = self.over.iter().rev().map(|(name, _)| &**name);
        let mut values: Vec<_> = names.zip(self.backwards(self.members[member])).collect();
        values.reverse();
        values
    }

    pub(super) fn word(&self, member: usize) -> String {
        let values = self.values(member).into_iter().filter(|_| is_template(&self.word));
        values.fold(self.word.clone(), |word, (name, value)| {
            word.replace(&blank(name), &self.spell(value).unwrap_or_default())
        })
    }

    /// The constants to replace, with their literals.
    pub(super) fn settings(&self, member: usize) -> Vec<(String, String)> {
        let values = self.values(member).into_iter().filter(|_| !is_template(&self.word));
        values.map(|(name, value)| (name.into(), value.to_string())).collect()
    }

    fn backwards(&self, mut choice: usize) -> impl Iterator<Item = &Position> {
        self.over.iter().rev().map(move |(_, all)| {
            let value = &all[choice % all.len()];
            choice /= all.len();
            value
        })
    }

    /// What stands for `value` in the template, if anything can.
    fn spell(&self, value: &Position) -> Option<String> {
        if !self.word.starts_with("sub:") {
            let digit = value.to_i64().filter(|digit| (0..16).contains(digit))?;
            return Some(format!("{digit:X}"));
        }
        let digits = |take: Position| Some(take.to_integer()?.to_string());
        match value.kind() {
            PositionKind::Tuple | PositionKind::Set => {
                Some(value.items().map(digits).collect::<Option<Vec<_>>>()?.join(","))
            }
            _ => digits(value.clone()),
        }
    }

    fn check_template(&self) -> Result<()> {
        let (word, mut rest) = (&self.word, self.word.clone());
        for (name, all) in &self.over {
            if !word.contains(&blank(name)) {
                let cause = format!("{word} has no `{}`", blank(name));
                return Err(Error::usage(cause, "use each name, as in `0.{a}{b}` or `sub:1,{a}`"));
            }
            if let Some(value) = all.iter().find(|value| self.spell(value).is_none()) {
                let help = "a code takes digits from 0 to 15, and a subtraction set integers";
                return Err(Error::usage(format!("`{name}` cannot be {value} in {word}"), help));
            }
            rest = rest.replace(&blank(name), "4");
        }
        if rest.contains(['{', '}']) {
            let cause = format!("a name in {word} has no values");
            return Err(Error::usage(cause, "give each `{name}` its own with `--over`"));
        }
        if !rest.starts_with("sub:") && !rest.starts_with(|c: char| c == '.' || c.is_ascii_digit())
        {
            let cause = format!("{word} is not a code or a subtraction set");
            return Err(Error::usage(cause, "write a template such as `0.{a}{b}` or `sub:1,{a}`"));
        }
        Ok(())
    }
}

fn blank(name: &str) -> String {
    format!("{{{name}}}")
}

fn too_many() -> Error {
    Error::usage("this family has too many games", "survey at most 2^20 at a time")
}
