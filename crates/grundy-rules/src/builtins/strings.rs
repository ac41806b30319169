//! The methods of strings.

use grundy_core::saturate;

use super::lists::{absent, encoded};
use super::{ANY, Args, receiver, template};
use crate::error::{Run, fault};
use crate::meter;
use crate::value::{Flavour, Kind, Stride, Table, Text, Value, format, is_printable};
use crate::vm::{Vm, join};

receiver!(text, Str, Text);

natives! { vm, a;
    "str" (0, 1) => match a.first() {
        Some(text @ Value::Str(_)) => text.clone(),
        other => other.map_or(Ok(String::new()), Value::str)?.into(),
    };
    "chr" (1, 1) => format::letter(&a[0])?;
    "ord" (1, 1) => i64::from(u32::from(letter(&a[0])?));
    "str.join" (2, 2) => join(text(a), &vm.values(&a[1])?)?;
    "str.format" (1, ANY) "**" => template::format(vm, text(a), a.skip(1))?;
    "str.format_map" (2, 2) => template::format_map(vm, text(a), &a[1])?;
    "str.expandtabs" (1, 2) "tabsize" => {
        expand_tabs(text(a), a.either(1, "tabsize").map_or(Ok(8), Value::clamped)?)?
    };
    "str.isprintable" (1, 1) => text(a).chars().all(is_printable);
    "str.isidentifier" (1, 1) => {
        text(a).starts_with(|first| first == '_' || unicode_ident::is_xid_start(first))
            && text(a).chars().all(unicode_ident::is_xid_continue)
    };
    "str.encode" (1, 2) "encoding" =>
        Value::sequence(Kind::Bytes, encoded(text(a), a.either(1, "encoding").unwrap_or(&"utf8".into()))?);
    "str.count" (2, 4) => {
        let part: &str = a[1].text()?;
        window(a)?.map_or(0, |(_, within)| within.matches(part).count())
    };
    "str.find" (2, 4) => find(a, false)?.map_or(-1, |index| index as i64);
    "str.rfind" (2, 4) => find(a, true)?.map_or(-1, |index| index as i64);
    "str.index" (2, 4) => find(a, false)?.ok_or_else(|| absent(a))?;
    "str.rindex" (2, 4) => find(a, true)?.ok_or_else(|| absent(a))?;
    "str.startswith" (2, 4) => has_end(a, |text, part| text.starts_with(part))?;
    "str.endswith" (2, 4) => has_end(a, |text, part| text.ends_with(part))?;
    "str.removeprefix" (2, 2) => text(a).strip_prefix(&**a[1].text()?).unwrap_or(text(a));
    "str.removesuffix" (2, 2) => text(a).strip_suffix(&**a[1].text()?).unwrap_or(text(a));
    "str.strip" (1, 2) => text(a).trim_matches(strippable(a)?);
    "str.lstrip" (1, 2) => text(a).trim_start_matches(strippable(a)?);
    "str.rstrip" (1, 2) => text(a).trim_end_matches(strippable(a)?);
    "str.replace" (3, 4) => {
        let (old, new, most): (&str, &str, _) = (a[1].text()?, a[2].text()?, limit(a.get(3))?);
        let count = text(a).matches(old).take(most).count();
        meter::afford::<u8>(count.saturating_mul(new.len()).saturating_add(text(a).len()))?;
        text(a).replacen(old, new, count)
    };
    "str.split" (1, 3) "sep maxsplit" => split(a, false)?;
    "str.rsplit" (1, 3) "sep maxsplit" => split(a, true)?;
    "str.splitlines" (1, 2) "keepends" => lines(text(a), a.either(1, "keepends").is_some_and(Value::is_true))?;
    "str.partition" (2, 2) => partition(a, false)?;
    "str.rpartition" (2, 2) => partition(a, true)?;
    "str.ljust" (2, 3) => pad(a, |_, _| 0)?;
    "str.rjust" (2, 3) => pad(a, |room, _| room)?;
    "str.center" (2, 3) => pad(a, |room, width| room / 2 + (room & width & 1))?;
    "str.zfill" (2, 2) => {
        let (sign, digits) = text(a).split_at(text(a).starts_with(['+', '-']).into());
        let room = a[1].count()?.saturating_sub(text(a).count());
        meter::afford::<char>(room)?;
        [sign, &"0".repeat(room), digits].concat()
    };
    "str.lower" (1, 1) => text(a).to_lowercase();
    "str.upper" (1, 1) => text(a).to_uppercase();
    "str.casefold" (1, 1) => recase(&text(a).to_uppercase(), |_, _| false);
    "str.swapcase" (1, 1) => recase(text(a), |_, letter| letter.is_lowercase());
    "str.capitalize" (1, 1) => recase(text(a), |before, _| before.is_none());
    "str.title" (1, 1) => title(text(a));
    "str.istitle" (1, 1) => text(a).contains(is_cased) && title(text(a)) == **text(a);
    "str.islower" (1, 1) => text(a).contains(is_cased) && !text(a).contains(char::is_uppercase);
    "str.isupper" (1, 1) => text(a).contains(is_cased) && !text(a).contains(char::is_lowercase);
    "str.isalpha" (1, 1) => is_all(a, char::is_alphabetic);
    "str.isalnum" (1, 1) => is_all(a, char::is_alphanumeric);
    "str.isspace" (1, 1) => is_all(a, is_space);
    "str.isnumeric" (1, 1) => is_all(a, char::is_numeric);
    "str.isdigit" (1, 1) => is_digits(a)?;
    "str.isdecimal" (1, 1) => is_digits(a)?;
    "str.isascii" (1, 1) => text(a).is_ascii();
    "str.maketrans" (1, 3) => Value::dict(Flavour::Plain, translation(a)?);
    "str.translate" (2, 2) => translate(vm, text(a), &a[1])?;
}

fn letter(value: &Value) -> Run<char> {
    let text = value.text()?;
    text.chars().next().filter(|_| text.count() == 1).ok_or_else(|| value.is_not("one character"))
}

fn is_space(letter: char) -> bool {
    letter.is_whitespace() || matches!(letter, '\x1c'..='\x1f')
}

fn is_cased(letter: char) -> bool {
    letter.is_lowercase() || letter.is_uppercase()
}

fn is_all(args: Args, test: fn(char) -> bool) -> bool {
    !text(args).is_empty() && text(args).chars().all(test)
}

fn is_digits(args: Args) -> Run<bool> {
    match is_all(args, char::is_numeric) {
        true if !text(args).is_ascii() => {
            Err(fault!("only ASCII digits can be told from other numerals")
                .help("write `c in \"0123456789\"`"))
        }
        answer => Ok(answer),
    }
}

/// Puts each letter in upper case where `raises` says so of the letter before and itself.
fn recase(text: &str, raises: fn(Option<char>, char) -> bool) -> String {
    let (mut out, mut before) = (String::new(), None);
    for letter in text.chars() {
        match raises(before.replace(letter), letter) {
            true => out.extend(letter.to_uppercase()),
            false => out.extend(letter.to_lowercase()),
        }
    }
    out
}

fn title(text: &str) -> String {
    recase(text, |before, _| !before.is_some_and(is_cased))
}

fn expand_tabs(text: &str, size: i64) -> Run<String> {
    let (mut out, mut column, size) = (String::new(), 0, saturate(size.max(0) as u64));
    for letter in text.chars() {
        if letter == '\t' {
            let room = size - usize::checked_rem(column, size).unwrap_or(0);
            meter::afford::<u8>(out.len().saturating_add(room))?;
            out.extend(std::iter::repeat_n(' ', room));
            column = 0;
        } else {
            out.push(letter);
            column = if matches!(letter, '\n' | '\r') { 0 } else { column + 1 };
        }
    }
    Ok(out)
}

/// A count where a negative one, or none, means no limit.
fn limit(count: Option<&Value>) -> Run<usize> {
    Ok(usize::try_from(count.map_or(Ok(-1), Value::clamped)?).unwrap_or(usize::MAX))
}

/// The start of the stretch that a search's bounds pick, and its text. None if they cross.
fn window<'a>(args: Args<'a>) -> Run<Option<(usize, &'a str)>> {
    let (text, bound) = (text(args), |index| args.get(index).cloned().unwrap_or(Value::None));
    meter::bulk(text.len())?;
    let fit = |bounds| Stride::new(&bounds, text.count());
    let start = fit([bound(2), Value::None, Value::None])?.start as usize;
    let end = fit([Value::None, bound(3), Value::None])?.count;
    let is_past = bound(2).count().is_ok_and(|start| start > text.count());
    Ok((start <= end && !is_past).then(|| (start, &text[text.offset(start)..text.offset(end)])))
}

fn find(args: Args, backward: bool) -> Run<Option<usize>> {
    let part: &str = args[1].text()?;
    Ok(window(args)?.and_then(|(start, within)| {
        let offset = if backward { within.rfind(part) } else { within.find(part) }?;
        Some(start + within[..offset].chars().count())
    }))
}

fn has_end(args: Args, test: fn(&str, &str) -> bool) -> Run<bool> {
    let parts = if let Value::Tuple(parts) = &args[1] { parts } else { &args[1..2] };
    let Some((_, within)) = window(args)? else { return Ok(false) };
    parts.iter().try_fold(false, |found, part| Ok(found || test(within, part.text()?)))
}

fn strippable(args: Args<'_>) -> Run<impl Fn(char) -> bool> {
    let letters = args.optional(1, "").map(Value::text).transpose()?;
    Ok(move |letter| letters.map_or_else(|| is_space(letter), |letters| letters.contains(letter)))
}

fn separator(value: &Value) -> Run<&str> {
    Some(&**value.text()?).filter(|text| !text.is_empty()).ok_or_else(|| {
        fault!("the separator is empty")
            .raising("ValueError")
            .help("write `list(text)` for its letters")
    })
}

fn split(args: Args, backward: bool) -> Run<Value> {
    let (mut rest, most): (&str, _) = (text(args), limit(args.either(2, "maxsplit"))?);
    let mut parts = Vec::new();
    let mut add =
        |part: &str| meter::step().and_then(|()| meter::push(&mut parts, Value::from(part)));
    match args.optional(1, "sep").map(separator).transpose()? {
        Some(separator) if backward => {
            rest.rsplitn(most.saturating_add(1), separator).try_for_each(add)?
        }
        Some(separator) => rest.splitn(most.saturating_add(1), separator).try_for_each(add)?,
        None => {
            for done in 0.. {
                rest = if backward {
                    rest.trim_end_matches(is_space)
                } else {
                    rest.trim_start_matches(is_space)
                };
                if rest.is_empty() {
                    break;
                }
                let cut = if backward {
                    rest.rsplit_once(is_space).map(|(a, b)| (b, a))
                } else {
                    rest.split_once(is_space)
                };
                let (word, after) = cut.filter(|_| done < most).unwrap_or((rest, ""));
                add(word)?;
                rest = after;
            }
        }
    }
    if backward {
        parts.reverse();
    }
    Ok(Value::list(parts))
}

fn lines(mut rest: &str, keeps_ends: bool) -> Run<Value> {
    let is_break = |letter| matches!(letter, '\n'..='\r' | '\x1c'..='\x1e' | '\u{85}' | '\u{2028}' | '\u{2029}');
    let mut lines = Vec::new();
    while !rest.is_empty() {
        let (at, end) = rest.match_indices(is_break).next().unwrap_or((rest.len(), ""));
        let next = at + if rest[at..].starts_with("\r\n") { 2 } else { end.len() };
        meter::push(&mut lines, Value::from(&rest[..if keeps_ends { next } else { at }]))?;
        rest = &rest[next..];
    }
    Ok(Value::list(lines))
}

fn partition(args: Args, backward: bool) -> Run<Value> {
    let (text, separator): (&str, _) = (text(args), separator(&args[1])?);
    let parts =
        match if backward { text.rsplit_once(separator) } else { text.split_once(separator) } {
            Some((before, after)) => [before, separator, after],
            None if backward => ["", "", text],
            None => [text, "", ""],
        };
    Ok(Value::tuple(parts.map(Value::from)))
}

/// `left` gives the fill on the left, from all the fill and the width.
fn pad(args: Args, left: fn(usize, usize) -> usize) -> Run<String> {
    let (width, fill) = (args[1].count()?, args.get(2).map_or(Ok(' '), letter)?.to_string());
    let room = width.saturating_sub(text(args).count());
    meter::afford::<char>(room)?;
    Ok(fill.repeat(left(room, width)) + text(args) + &fill.repeat(room - left(room, width)))
}

fn code(letter: char) -> Value {
    Value::Int(u32::from(letter).into())
}

fn translation(args: Args) -> Run<Table<Value>> {
    let mut table = Table::default();
    match args.values {
        [Value::Dict(dict)] => {
            for entry in dict.read().entries() {
                let key =
                    if entry.key.is_int() { entry.key.clone() } else { code(letter(&entry.key)?) };
                table.insert(key, entry.value.clone())?;
            }
        }
        [from, to, dropped @ ..] if from.text()?.count() == to.text()?.count() => {
            from.text()?
                .chars()
                .zip(to.text()?.chars())
                .try_for_each(|(from, to)| table.insert(code(from), code(to)))?;
            for letters in dropped {
                letters
                    .text()?
                    .chars()
                    .try_for_each(|letter| table.insert(code(letter), Value::None))?;
            }
        }
        _ => return Err(fault!("`maketrans` takes a dict, or two strings of one length")),
    }
    Ok(table)
}

fn translate(vm: &mut Vm, text: &str, table: &Value) -> Run<Value> {
    if !matches!(table.kind(), Kind::Dict) {
        return Err(table.is_not("a dict from `str.maketrans`"));
    }
    let mut parts = Vec::new();
    for letter in text.chars() {
        let image = if vm.contains(table, &code(letter))? {
            vm.index(table, &code(letter))?
        } else {
            letter.into()
        };
        match image {
            Value::None => {}
            Value::Str(_) => meter::push(&mut parts, image)?,
            _ => meter::push(&mut parts, format::letter(&image)?.into())?,
        }
    }
    join("", &parts)
}
