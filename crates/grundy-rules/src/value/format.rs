//! Format specs, and `%` formatting, which shares them.

use std::iter::Peekable;
use std::str::Chars;

use grundy_core::saturate;

use super::{Kind, Value, float, int};
use crate::error::{Run, fault};
use crate::meter;

/// Rust formats no more digits than this.
const MAX_PRECISION: usize = 60_000;

#[derive(Default)]
struct Spec {
    fill: Option<char>,
    align: Option<char>,
    sign: Option<char>,
    no_negative_zero: bool,
    alternate: bool,
    zero: bool,
    width: usize,
    grouping: Option<char>,
    precision: Option<usize>,
    kind: Option<char>,
}

type Letters<'a> = Peekable<Chars<'a>>;

fn number(letters: &mut Letters) -> Option<usize> {
    std::iter::from_fn(|| letters.next_if(char::is_ascii_digit)?.to_digit(10))
        .map(|digit| digit as usize)
        .reduce(|total, digit| total.saturating_mul(10).saturating_add(digit))
}

/// `format(value, spec)`
pub(crate) fn format(value: &Value, text: &str) -> Run<String> {
    if let Some(shown) = value.special("__format__", &[text.into()])? {
        return Ok(shown.text()?.to_string());
    } else if text.is_empty() {
        return value.str();
    }
    let spec = Spec::parse(text).ok_or_else(|| fault!("`{text}` is not a format spec"))?;
    match (value, spec.kind) {
        (Value::Str(text), None | Some('s')) if spec.suits_text() => spec.text(text, '<'),
        (_, None | Some('b' | 'o' | 'd' | 'n' | 'x' | 'X' | 'c'))
            if value.is_int() && spec.precision.is_none() =>
        {
            spec.int(value)
        }
        (Value::Float(real), None | Some('n')) => spec.float(*real),
        (_, Some('e' | 'E' | 'f' | 'F' | 'g' | 'G' | '%')) if value.is_number() => {
            spec.float(value.real()?)
        }
        _ => Err(fault!("the format `{text}` does not suit {}", value.describe())),
    }
}

impl Spec {
    fn parse(text: &str) -> Option<Self> {
        let mut letters = text.chars().peekable();
        let has_fill = text.chars().nth(1).is_some_and(|second| "<>=^".contains(second));
        let fill = letters.next_if(|_| has_fill);
        let mut one_of = |set: &str| letters.next_if(|letter| set.contains(*letter));
        let mut spec = Spec {
            fill,
            align: one_of("<>=^"),
            sign: one_of("+- "),
            no_negative_zero: one_of("z").is_some(),
            alternate: one_of("#").is_some(),
            zero: one_of("0").is_some(),
            ..Spec::default()
        };
        spec.width = number(&mut letters).unwrap_or(0);
        spec.grouping = letters.next_if(|letter| ",_".contains(*letter));
        if letters.next_if_eq(&'.').is_some() {
            spec.precision = Some(number(&mut letters)?);
        }
        spec.kind = letters.next();
        letters.next().is_none().then_some(spec)
    }

    fn suits_text(&self) -> bool {
        self.sign.or(self.grouping).is_none() && !self.alternate && self.align != Some('=')
    }

    fn fill(&self) -> char {
        self.fill.unwrap_or(if self.zero { '0' } else { ' ' })
    }

    fn pad(&self, prefix: &str, body: &str, usual: char) -> Run<String> {
        let room = self.width.saturating_sub(prefix.len() + body.chars().count());
        meter::afford::<char>(room)?;
        let fill = |count| self.fill().to_string().repeat(count);
        Ok(match self.align.unwrap_or(usual) {
            '<' => [prefix, body, &fill(room)].concat(),
            '^' => [&fill(room / 2), prefix, body, &fill(room - room / 2)].concat(),
            '=' => [prefix, &fill(room), body].concat(),
            _ => [&fill(room), prefix, body].concat(),
        })
    }

    fn text(&self, text: &str, usual: char) -> Run<String> {
        let kept: String = text.chars().take(self.precision.unwrap_or(usize::MAX)).collect();
        self.pad("", &kept, usual)
    }

    /// Lays out a number from its sign, the prefix of its base, its whole digits and the rest.
    fn number(&self, negative: bool, base: &str, whole: &str, rest: &str) -> Run<String> {
        let sign = if negative { Some('-') } else { self.sign.filter(|sign| *sign != '-') };
        let prefix: String = sign.into_iter().chain(base.chars()).collect();
        let usual = if self.zero { '=' } else { '>' };
        let Some(separator) = self.grouping.filter(|_| !whole.is_empty()) else {
            return self.pad(&prefix, &[whole, rest].concat(), usual);
        };
        let group = if matches!(self.kind, Some('b' | 'o' | 'x' | 'X')) { 4 } else { 3 };
        let pads_with_digits = self.fill() == '0' && self.align.unwrap_or(usual) == '=';
        let least = if pads_with_digits { self.width } else { 0 };
        meter::afford::<char>(least)?;
        let (mut digits, mut reversed) = (whole.chars().rev().peekable(), Vec::new());
        while digits.peek().is_some() || prefix.len() + reversed.len() + rest.len() < least {
            if reversed.len() % (group + 1) == group {
                reversed.push(separator);
            }
            reversed.push(digits.next().unwrap_or('0'));
        }
        self.pad(
            &prefix,
            &reversed.into_iter().rev().chain(rest.chars()).collect::<String>(),
            usual,
        )
    }

    fn int(&self, value: &Value) -> Run<String> {
        let (radix, base) = match self.kind {
            Some('c') => return self.pad("", &letter(value)?.to_string(), '>'),
            Some('b') => (2, "0b"),
            Some('o') => (8, "0o"),
            Some('x') => (16, "0x"),
            Some('X') => (16, "0X"),
            _ => (10, ""),
        };
        let mut digits = int::digits(value, radix)?;
        if base == "0X" {
            digits.make_ascii_uppercase();
        }
        let zeros = self.precision.unwrap_or(0).saturating_sub(digits.len());
        meter::afford::<u8>(zeros)?;
        digits.insert_str(0, &"0".repeat(zeros));
        self.number(value.clamped()? < 0, if self.alternate { base } else { "" }, &digits, "")
    }

    fn float(&self, real: f64) -> Run<String> {
        let precision = self.precision.unwrap_or(6);
        if precision > MAX_PRECISION {
            return Err(fault!("a float is formatted with at most {MAX_PRECISION} digits"));
        }
        let size = real.abs() * if self.kind == Some('%') { 100.0 } else { 1.0 };
        let mut body = match self.kind {
            _ if !size.is_finite() => float::repr(size),
            None if self.precision.is_none() => float::repr(size),
            Some('f' | 'F' | '%') => self.with_point(format!("{size:.precision$}")),
            Some('e' | 'E') => {
                let scientific = format!("{size:.precision$e}");
                let (digits, exponent) = float::split_exponent(&scientific);
                format!("{}e{exponent:+03}", self.with_point(digits.into()))
            }
            _ => self.general(size, precision.max(1) - 1),
        };
        if matches!(self.kind, Some('E' | 'F' | 'G')) {
            body.make_ascii_uppercase();
        }
        let is_hidden = real.is_nan() || self.no_negative_zero && body.parse() == Ok(0.0);
        body.extend(self.kind.filter(|kind| *kind == '%'));
        let (whole, rest) =
            body.split_at(body.find(|c: char| !c.is_ascii_digit()).unwrap_or(body.len()));
        self.number(real.is_sign_negative() && !is_hidden, "", whole, rest)
    }

    fn with_point(&self, digits: String) -> String {
        if self.alternate && !digits.contains('.') { digits + "." } else { digits }
    }

    /// The format `g`, with one digit before the point and `places` after it.
    fn general(&self, size: f64, places: usize) -> String {
        let tidy = |digits: &str| match digits.contains('.') && !self.alternate {
            true => digits.trim_end_matches('0').trim_end_matches('.').to_owned(),
            false => self.with_point(digits.into()),
        };
        let scientific = format!("{size:.places$e}");
        let (digits, exponent) = float::split_exponent(&scientific);
        if exponent < -4 || exponent > places as i64 - i64::from(self.kind.is_none()) {
            return format!("{}e{exponent:+03}", tidy(digits));
        }
        let fixed = tidy(&format!("{size:.*}", (places as i64 - exponent) as usize));
        if self.kind.is_none() && !fixed.contains('.') { fixed + ".0" } else { fixed }
    }
}

/// `chr(code)`
pub(crate) fn letter(code: &Value) -> Run<char> {
    let letter = u32::try_from(code.clamped()?).ok().and_then(char::from_u32);
    letter.ok_or_else(|| fault!("{} is not the code of a character", code.brief()))
}

/// `template % operand`
pub(crate) fn percent(template: &str, operand: &Value) -> Run<String> {
    let mut values = match operand {
        Value::Tuple(tuple) => tuple.iter(),
        _ => std::slice::from_ref(operand).iter(),
    };
    let mut next = || values.next().cloned().ok_or_else(|| fault!("the format needs more values"));
    let (mut out, mut letters) = (String::new(), template.chars().peekable());
    while let Some(letter) = letters.next() {
        if letter != '%' || letters.next_if_eq(&'%').is_some() {
            out.push(letter);
            continue;
        }
        let mut named = None;
        if let Value::Dict(dict) = operand
            && letters.next_if_eq(&'(').is_some()
        {
            let key: String = letters.by_ref().take_while(|letter| *letter != ')').collect();
            let value = dict.read().get(&key.as_str().into())?.cloned();
            named = Some(value.ok_or_else(|| fault!("the format needs the key '{key}'"))?);
        }
        let spec = percent_spec(&mut letters, &mut next)?;
        out += &percent_field(spec, &named.map_or_else(&mut next, Ok)?)?;
        meter::afford::<u8>(out.len())?;
    }
    match values.next() {
        Some(_) if !matches!(operand.kind().base(), Kind::Dict | Kind::List) => {
            Err(fault!("`%` on a string formats it, and this one has no place for a value")
                .help("for a remainder, write `int(text) % n`"))
        }
        _ => Ok(out),
    }
}

fn percent_spec(letters: &mut Letters, next: &mut impl FnMut() -> Run<Value>) -> Run<Spec> {
    let mut spec = Spec::default();
    while let Some(flag) = letters.next_if(|letter| "-+ #0".contains(*letter)) {
        match flag {
            '-' => spec.align = Some('<'),
            '#' => spec.alternate = true,
            '0' => spec.zero = true,
            _ => spec.sign = spec.sign.max(Some(flag)),
        }
    }
    let mut count = |letters: &mut Letters| match letters.next_if_eq(&'*') {
        Some(_) => next()?.clamped(),
        None => Ok(number(letters).map_or(0, |count| (count as u64).min(1 << 60) as i64)),
    };
    let width = count(letters)?;
    spec.width = saturate(width.unsigned_abs());
    spec.align = spec.align.or((width < 0).then_some('<'));
    if letters.next_if_eq(&'.').is_some() {
        spec.precision = Some(saturate(count(letters)?.max(0) as u64));
    }
    letters.next_if(|letter| "hlL".contains(*letter));
    spec.kind = letters.next();
    spec.zero &= spec.align.is_none() && !matches!(spec.kind, Some('s' | 'r' | 'a' | 'c'));
    Ok(spec)
}

fn percent_field(spec: Spec, value: &Value) -> Run<String> {
    match (spec.kind, value) {
        (Some('s'), _) | (Some('c'), Value::Str(_)) => spec.text(&value.str()?, '>'),
        (Some('r'), _) => spec.text(&value.repr()?, '>'),
        (Some('a'), _) => spec.text(&value.ascii()?, '>'),
        (Some('d' | 'i' | 'u'), _)
            if let Some(int) = value.converted("__int__", Value::is_int)? =>
        {
            spec.int(&int)
        }
        (Some('d' | 'i' | 'u'), Value::Float(real)) => spec.int(&float::to_int(*real)?),
        (Some('d' | 'i' | 'u' | 'o' | 'x' | 'X' | 'c'), _) => spec.int(&value.integer()?),
        (Some('e' | 'E' | 'f' | 'F' | 'g' | 'G'), _) => spec.float(value.real()?),
        _ => Err(fault!("a `%` in the format is not followed by a conversion")
            .help("write `%d` or `%s` for a value, and `%%` for the sign itself")),
    }
}
