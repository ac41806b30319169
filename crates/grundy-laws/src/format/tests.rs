use std::fs;
use std::path::Path;

use grundy_automata::Numeration;

use super::*;
use crate::expr::{Binary, Fold, Formula, Gather, Series, Unary};
use crate::{DigitAutomaton, Point};

fn fixture(name: &str) -> String {
    let folder = Path::new(env!("CARGO_MANIFEST_DIR")).join("../../testdata/laws/saved-1");
    fs::read_to_string(folder.join(name).with_extension("law")).unwrap()
}

#[test]
fn the_fixtures_are_written_again_byte_for_byte() {
    for name in ["automaton", "beatty", "fold", "period", "recurrence"] {
        assert_eq!(Saved::read(&fixture(name)).unwrap().write().unwrap(), fixture(name));
    }
}

#[test]
fn what_no_fixture_holds_keeps_its_spelling() {
    let holds = |saved: &Saved, spelling: &str| {
        let text = saved.write().unwrap();
        assert!(text.contains(spelling), "{text}");
        assert_eq!(Saved::read(&text).unwrap().law, saved.law);
    };
    let mut saved = Saved::read(&fixture("period")).unwrap();
    saved.law.exceptions.push((Point::of_ints(vec![7]), 2));
    holds(&saved, r#""exceptions":[[{"ints":[7],"items":[]},2]]"#);

    let system = Numeration::ostrowski(&[1]).unwrap();
    let machine = DigitAutomaton::new(system, 1, false, vec![0, 1, 0, 1], vec![0, 1]).unwrap();
    saved.law.form = Form::Automaton(machine);
    holds(
        &saved,
        r#"{"automaton":{"numeration":{"ostrowski":[1]},"arity":1,"reads_value":false,"table":[0,1,0,1],"outputs":[0,1]}}"#,
    );

    let series = Series { exponents_of: Some(Expr::Var(1)), ..Series::default() };
    let term =
        Expr::Pick([3, 4].into(), Expr::binary(Binary::AtMost, Expr::Place, Expr::Item).into());
    saved.law.form = Form::Formula(Formula {
        named: vec![("m".into(), Expr::unary(Unary::PrimesUpTo, Expr::Var(0)))],
        body: Expr::Fold(Fold { gather: Gather::Columns(3), series, term }.into()),
    });
    holds(&saved, r#""named":[["m",{"unary":["primes_up_to",{"var":0}]}]]"#);
    holds(&saved, r#"{"gather":{"columns":3},"series":{"exponents_of":{"var":1},"#);
    holds(&saved, r#""term":{"pick":[[3,4],{"binary":["at_most","place","item"]}]}"#);
}

#[test]
fn the_checksum_ignores_spaces_and_escapes_and_nothing_else() {
    let mut saved = Saved::read(&fixture("beatty")).unwrap();
    saved.origin.constants = r#"É="a b\""#.into();
    let text = saved.write().unwrap();
    let spaced = text.replace("\":", "\" :\t").replace(",\"", ",\r\n  \"").replace('É', "\\u00c9");
    assert_eq!(Saved::read(&spaced).unwrap().write().unwrap(), text);
    for (from, to) in [("a b", "ab"), ("\"square\":5", "\"square\":6"), ("É", "\\ud800")] {
        let cause = Saved::read(&text.replace(from, to)).unwrap_err();
        assert_eq!(cause, "damaged: its checksum is wrong");
    }
}

#[test]
fn other_files_are_named_for_what_they_are() {
    for text in ["[]", "3", "{}", r#"{"format":"other"}"#] {
        assert_eq!(Saved::read(text).unwrap_err(), "not a saved law");
    }
    let later = fixture("fold").replace("\"version\":1", "\"version\":2");
    assert!(Saved::read(&later).unwrap_err().starts_with("a law of format version 2,"));
}

#[test]
fn a_set_is_saved_as_a_set_and_a_string_not_at_all() {
    let with = |kind: ArgumentKind| {
        let mut saved = Saved::read(&fixture("fold")).unwrap();
        saved.law.arguments[0].kind = kind;
        saved.domain.arguments.clone_from(&saved.law.arguments);
        saved
    };
    let set = with(ArgumentKind::set_of_ints());
    let text = set.write().unwrap();
    assert!(text.contains(r#""kind":"tuple""#) && text.contains(r#""is_set":true"#));
    assert_eq!(Saved::read(&text).unwrap().domain, set.domain);
    assert_eq!(with(ArgumentKind::Text).write(), None);
}
