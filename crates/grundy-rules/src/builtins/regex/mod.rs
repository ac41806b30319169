//! The matching behind `re`.

mod syntax;

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use fancy_regex::Regex;
use rustc_hash::FxHashMap;

use self::syntax::Translation;
use super::Args;
use crate::error::{Run, fault};
use crate::meter;
use crate::value::{Flavour, Table, Value};

const MOST_KEPT: usize = 256;
/// What a search is charged beside its text.
const SEARCH_STEPS: usize = 20;
/// The ways to search, each with what stands around the pattern. After an empty match, the next may
/// start at the same place, but must go *onward*.
const MANNERS: [(&str, &str, &str); 4] =
    [("anywhere", "", ""), ("here", r"\G", ""), ("whole", r"\G", r"\z"), ("onward", "", r"(?!\G)")];

natives! { vm, a;
    "_regex_groups" (2, 2) => {
        let (pattern, mut names) = (pattern(a)?, Table::default());
        for (name, number) in &pattern.translation.names {
            names.insert(name.as_str().into(), Value::from(*number))?;
        }
        Value::tuple([pattern.translation.groups.into(), Value::dict(Flavour::Plain, names)])
    };
    "_regex_find" (5, 5) => find(a)?;
}

struct Pattern {
    translation: Translation,
    compiled: [OnceCell<Option<Regex>>; MANNERS.len()],
}

/// From a pattern's text and its flags.
fn pattern(args: Args) -> Run<Rc<Pattern>> {
    type Kept = FxHashMap<(Arc<str>, i64), Rc<Pattern>>;
    thread_local! {
        static KEPT: RefCell<Kept> = RefCell::default();
    }
    let key = (args[0].text().map_err(|error| error.refused())?.shared(), args[1].clamped()?);
    KEPT.with_borrow_mut(|kept| {
        if let Some(known) = kept.get(&key) {
            return Ok(known.clone());
        } else if kept.len() >= MOST_KEPT {
            kept.clear();
        }
        let translation = Translation::of(&key.0, key.1).ok_or_else(|| unsupported(args))?;
        Ok(kept
            .entry(key)
            .or_insert(Rc::new(Pattern { translation, compiled: Default::default() }))
            .clone())
    })
}

fn unsupported(args: Args) -> crate::error::VmError {
    fault!("a rule file cannot use the pattern {}", args[0].brief()).refused()
}

/// The span of each group, or None. The last arguments are the text, where to start, and the manner.
fn find(args: Args) -> Run<Value> {
    let (pattern, text, manner) = (pattern(args)?, args[2].text()?, args[4].text()?);
    if pattern.translation.needs_ascii && !text.is_ascii() {
        let error =
            fault!("a rule file can use the pattern {} only on ASCII text", args[0].brief());
        return Err(error.help("list the letters, as in `[0-9]`").refused());
    }
    meter::steps(SEARCH_STEPS)?;
    let index = MANNERS.iter().position(|it| it.0 == &**manner).unwrap_or(0);
    let regex = pattern.compiled[index].get_or_init(|| {
        let (_, before, after) = MANNERS[index];
        Regex::new(&format!("{before}(?:{}){after}", pattern.translation.text)).ok()
    });
    let (regex, start) =
        (regex.as_ref().ok_or_else(|| unsupported(args))?, text.offset(args[3].count()?));
    let found = regex.captures_from_pos(&**text, start).map_err(|_| {
        fault!("the pattern {} takes too many steps on this text", args[0].brief()).refused()
    })?;
    let end = found.as_ref().and_then(|groups| groups.get(0)).map_or(text.len(), |all| all.end());
    meter::steps(end - start)?;
    let place = |offset| {
        Value::from(if text.count() == text.len() {
            offset
        } else {
            text[..offset].chars().count()
        })
    };
    Ok(found.map_or(Value::None, |groups| {
        Value::tuple(groups.iter().map(|group| {
            Value::tuple(
                group.map_or([-1, -1].map(Value::Int), |it| [it.start(), it.end()].map(place)),
            )
        }))
    }))
}
