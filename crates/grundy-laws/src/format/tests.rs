use std::fs;
use std::path::{Path, PathBuf};

use grundy_automata::Numeration;

use super::*;
use crate::expr::{Binary, Formula, Gather, Unary};
use crate::{DigitAutomaton, Point};

fn folder(version: u64) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("../../testdata/laws/saved-{version}"))
}

fn fixture(name: &str) -> String {
    fs::read_to_string(folder(1).join(name).with_extension("law")).unwrap()
}

#[test]
fn every_fixture_opens_whole_and_the_latest_are_written_again_byte_for_byte() {
    for version in 1..=VERSION {
        let paths = fs::read_dir(folder(version)).unwrap().map(|entry| entry.unwrap().path());
        let paths: Vec<_> =
            paths.filter(|path| path.extension().is_some_and(|end| end == "law")).collect();
        assert!(paths.len() >= 5);
        for text in paths.into_iter().map(|path| fs::read_to_string(path).unwrap()) {
            let saved = Saved::read(&text).unwrap();
            let again = saved.write().unwrap();
            let read = Saved::read(&again).unwrap();
            assert_eq!((&read.law, &read.domain), (&saved.law, &saved.domain));
            assert!(version < VERSION || again == text, "{text}");
        }
    }
}

#[test]
fn a_fold_of_format_1_keeps_its_meaning() {
    let read = |series: &str| {
        let fold = format!(
            r#"{{"gather":"sum","series":{{{series}}},"term":{{"binary":["mul","place","item"]}}}}"#
        );
        let fold = serde_json::from_str::<sequences::FlatFold>(&fold).unwrap().read().unwrap();
        let at = Point::flat(vec![360], vec![7, 1, 4, 20, 9]);
        fold.value_with::<i64>(&at.ints, at.sequences())
    };
    // The gaps are 1, 3, 3, 2, 11, and 360 has the exponents 3, 2, 1.
    assert_eq!(
        read(r#""exponents_of":null,"sorted":true,"gaps":true,"reversed":true,"alternate":0"#),
        Some(3 + 2)
    );
    assert_eq!(
        read(r#""exponents_of":null,"sorted":false,"gaps":false,"reversed":false,"alternate":1"#),
        Some(20)
    );
    assert_eq!(
        read(
            r#""exponents_of":{"var":0},"sorted":false,"gaps":false,"reversed":true,"alternate":null"#
        ),
        Some(2 + 6)
    );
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

    let term =
        Expr::Pick([3, 4].into(), Expr::binary(Binary::AtMost, Expr::Place, Expr::Item(0)).into());
    saved.law.form = Form::Formula(Formula {
        named: vec![("m".into(), Expr::unary(Unary::PrimesUpTo, Expr::Var(0)))],
        body: Seq::Exponents(Expr::Var(1).into()).each(term).reduce(Gather::Columns(3)),
    });
    holds(&saved, r#""named":[["m",{"unary":["primes_up_to",{"var":0}]}]]"#);
    holds(&saved, r#"{"reduce":[{"columns":3},{"each":{"over":[{"exponents":{"var":1}}],"#);
    holds(&saved, r#""term":{"pick":[[3,4],{"binary":["at_most","place",{"member":0}]}]}"#);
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
    let later = fixture("fold").replace("\"version\":1", "\"version\":3");
    assert!(Saved::read(&later).unwrap_err().starts_with("a law of format version 3,"));
}

#[test]
fn a_set_of_format_1_stays_a_set() {
    let file: BTreeMap<String, Box<RawValue>> = serde_json::from_str(&fixture("fold")).unwrap();
    let content = file["content"].get().replace(r#""is_set":false"#, r#""is_set":true"#);
    let set = content::read(&content).unwrap();
    assert_eq!(set.domain.arguments[0].kind, ArgumentKind::set_of_ints());
    assert_eq!(Saved::read(&set.write().unwrap()).unwrap().domain, set.domain);
}

#[test]
fn a_shape_that_does_not_suit_its_kind_is_damage() {
    let mut saved = Saved::read(&fixture("fold")).unwrap();
    saved.law.arguments[0].shape.layout = grundy_model::Layout::Edges { base: 0 };
    saved.domain.arguments.clone_from(&saved.law.arguments);
    assert!(Saved::read(&saved.write().unwrap()).unwrap_err().starts_with("damaged"));
}
