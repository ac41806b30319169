//! Folds and their lists in the target language.

use itertools::Itertools;

use super::Language::{Cpp, Python, Rust};
use super::expression::{Code, Scope, Writer};
use crate::ArgumentKind;
use crate::expr::bounds::{Bounds, LENGTH_BITS};
use crate::expr::{Each, Expr, Fold, Gather, Level, Notation, Seq, Step, View, comprehension};

/// A state whose bounds have not settled after so many turns may be anything.
const TURNS_TO_SETTLE: usize = 4;

/// A list's code, with the bounds of a member; and those of its length.
struct List {
    code: Code,
    count: Bounds,
}

impl Writer {
    pub(super) fn fold(&self, fold: &Fold, scope: &Scope) -> Code {
        let mut inner = scope.clone();
        match fold {
            Fold::Reduce(gather, of) => {
                let List { code, count } = self.list(of, scope);
                self.gathered(*gather, &code, &count)
            }
            Fold::Carry(of, step) => {
                let members = self.list(of, scope).code;
                inner.items[0].bounds = members.bounds.clone();
                self.settle_state(&mut inner, |inner| self.int(step, inner).bounds);
                let lambda = self.lambda(&[Expr::State, Expr::Item(0)], step, &inner);
                Code::atom(format!("carry({}, {lambda})", members.text), inner.state.bounds)
            }
            Fold::FromLeaves { parents, labels, gather, term } => {
                let List { code: parents, count } = self.list(parents, scope);
                let labels = labels.as_ref().map(|labels| self.list(labels, scope).code);
                for item in &mut inner.items {
                    item.bounds = labels.as_ref().unwrap_or(&parents).bounds.clone();
                }
                self.settle_state(&mut inner, |inner| {
                    self.gathered(*gather, &self.int(term, inner), &count).bounds
                });
                let Code { text, bounds, .. } = self.int(term, &inner);
                let Scope { items: [x, y, _], state, group, .. } = &inner;
                let rest = if self.language == Python {
                    let terms = format!("[{text} for {}, {} in {group}]", x.text, state.text);
                    let gathered = self.gathered(*gather, &Code::atom(terms, bounds), &count).text;
                    let labels =
                        labels.map(|labels| format!(", {}", labels.text)).unwrap_or_default();
                    format!("lambda {}, {group}: {gathered}{labels}", y.text)
                } else {
                    let term =
                        self.lambda(&[Expr::State, Expr::Item(0), Expr::Item(1)], term, &inner);
                    let gather = self.gathering(*gather, (&bounds, &count), scope).text;
                    format!("{}, {term}, {gather}", labels.as_ref().unwrap_or(&parents).text)
                };
                Code::atom(format!("from_leaves({}, {rest})", parents.text), inner.state.bounds)
            }
        }
    }

    /// Widens the bounds of the state, from 0, until they hold the next one.
    fn settle_state(&self, scope: &mut Scope, next: impl Fn(&Scope) -> Bounds) {
        scope.state.bounds = Bounds::new(0, 0);
        for _ in 0..TURNS_TO_SETTLE {
            let wider = next(scope).or(&scope.state.bounds);
            if wider == std::mem::replace(&mut scope.state.bounds, wider.clone()) {
                return;
            }
        }
        // All arithmetic on it is then checked.
        scope.state.bounds = Bounds::signed(self.bits);
    }

    fn gathered(&self, gather: Gather, members: &Code, count: &Bounds) -> Code {
        let parameter = gather.parameter().map(|last| self.literal(last.into()));
        let operands: Vec<&Code> = [members].into_iter().chain(&parameter).collect();
        self.call(gather.operator(), &operands, &members.bounds.gathered(gather, count))
    }

    /// The function that gathers a group, in C++ or Rust, with the bounds of its result.
    fn gathering(
        &self,
        gather: Gather,
        (member, count): (&Bounds, &Bounds),
        scope: &Scope,
    ) -> Code {
        let (group, int) = (&scope.group, self.int_type());
        let call = self.gathered(gather, &Code::atom(group, member.clone()), count);
        let text = match self.language {
            Cpp => format!("[](const std::vector<{int}>& {group}) {{ return {}; }}", call.text),
            _ => format!("|{group}| {}", call.text),
        };
        Code { text, ..call }
    }

    fn lambda(&self, parameters: &[Expr], term: &Expr, scope: &Scope) -> String {
        let (int, text) = (self.int_type(), self.int(term, scope).text);
        let mut names = parameters.iter().map(|parameter| {
            let name = self.int(parameter, scope).text;
            match (self.language, term.mentions(parameter)) {
                (Python, _) | (Rust, true) => name,
                (Rust, false) => "_".into(),
                (Cpp, true) => format!("{int} {name}"),
                (Cpp, false) => int.into(),
            }
        });
        let names = names.join(", ");
        match self.language {
            Python => format!("lambda {names}: {text}"),
            Cpp => format!("[&]({names}) -> {int} {{ return {text}; }}"),
            Rust => format!("|{names}| {text}"),
        }
    }

    /// The call of a helper that makes a list.
    fn made(&self, name: &str, operands: &str) -> String {
        format!("{}{name}({operands})", if self.language == Rust { "&" } else { "" })
    }

    fn list(&self, list: &Seq, scope: &Scope) -> List {
        let any_count = Bounds::unsigned(LENGTH_BITS);
        let (text, bounds, count) = match list {
            Seq::Argument(index, view) => {
                return List { code: self.view(*index, *view, scope), count: any_count };
            }
            Seq::Exponents(number) => {
                let number = self.word(number, scope);
                let most = Bounds::new(0, number.bounds.high.bits());
                (self.made("exponents", &number.text), most.clone(), most)
            }
            Seq::Step(step, of) => {
                let List { code, mut count } = self.list(of, scope);
                let mut bounds = code.bounds.stepped(*step, &count);
                if let (Step::Gaps, Seq::Step(Step::Sorted | Step::Distinct, _)) = (step, &**of) {
                    bounds.low = code.bounds.low.clone().min(0.into());
                }
                count.high += u8::from(*step == Step::UnderRoot);
                let text = match step.operator().notation {
                    Notation::Pattern { text, .. } if self.language == Python => {
                        text.replace('_', &code.text)
                    }
                    _ if let Some(checked) = step.operator().checked
                        && !self.holds(&bounds) =>
                    {
                        self.made(checked, &code.text)
                    }
                    _ => self.made(&self.spelled(step.operator()), &code.text),
                };
                (text, self.held(&bounds), count)
            }
            Seq::Each(each) => return self.each(each, scope),
            Seq::Groups(gather, both) => {
                let [keys, values] = both.each_ref().map(|list| self.list(list, scope));
                let (lists, group) =
                    (format!("{}, {}", keys.code.text, values.code.text), &scope.group);
                let Code { text, bounds, .. } = match self.language {
                    Python => self.gathered(
                        *gather,
                        &Code::atom(group, values.code.bounds),
                        &values.count,
                    ),
                    _ => self.gathering(*gather, (&values.code.bounds, &values.count), scope),
                };
                let text = match self.language {
                    Python => format!("[{text} for {group} in groups({lists})]"),
                    _ => self.made("groups", &format!("{lists}, {text}")),
                };
                (text, bounds, keys.count)
            }
            Seq::Rooted(ends, root) => {
                let operands =
                    format!("{}, {}", self.list(ends, scope).code.text, self.int(root, scope).text);
                (self.made("rooted", &operands), Bounds::new(-1, any_count.high.clone()), any_count)
            }
        };
        List { code: Code::atom(text, bounds), count }
    }

    fn view(&self, index: usize, view: View, scope: &Scope) -> Code {
        let (Code { text: name, bounds, .. }, argument) = &scope.sequences[index];
        let (kind, is_python) = (&argument.kind, self.language == Python);
        let mut rows = name.clone();
        if matches!(kind, ArgumentKind::Set(_)) {
            rows = self.made(if is_python { "sorted" } else { "sorted_rows" }, &rows);
        }
        if self.language == Rust && argument.has_letters() {
            rows = self.made("letter_rows", &rows);
        }
        let text = match view {
            View::Field(place) => self.made(view.name(), &format!("{rows}, {place}")),
            _ if kind.has_rows() || view == View::Parents && is_python => {
                self.made(view.name(), &rows)
            }
            _ if is_python => name.clone(),
            _ if *kind == ArgumentKind::Text => self.made("letters", name),
            _ if self.bits > 64 => self.made("widened", name),
            _ => name.clone(),
        };
        let places = Bounds::unsigned(LENGTH_BITS);
        Code::atom(
            text,
            if matches!(view, View::Rows | View::Columns | View::Lengths) {
                places
            } else {
                bounds.clone()
            },
        )
    }

    fn each(&self, each: &Each, scope: &Scope) -> List {
        let (lists, mut inner) =
            (each.over.iter().map(|list| self.list(list, scope)).collect_vec(), scope.clone());
        let count = lists[0].count.clone();
        inner.place.bounds = count.clone();
        inner
            .items
            .iter_mut()
            .zip(&lists)
            .for_each(|(item, list)| item.bounds = list.code.bounds.clone());
        let (term, lists) = (
            self.int(&each.term, &inner),
            lists.into_iter().map(|list| list.code.text).collect_vec(),
        );
        let items = (0..lists.len() as u8).map(Expr::Item);
        let text = if self.language == Python {
            let names = items.map(|item| self.int(&item, &inner).text).collect_vec();
            let test =
                each.test.as_ref().map(|test| self.test(test, true, &inner).within(Level::Or));
            let place = each.has_place().then_some(&*inner.place.text);
            format!("[{}]", comprehension(&term.text, (&names, &lists), place, test.as_deref()))
        } else {
            let (name, parameters) = (
                ["each", "each_pair", "each_triple"][lists.len() - 1],
                items.chain([Expr::Place]).collect_vec(),
            );
            let all = |term: &Expr| {
                self.made(
                    name,
                    &format!("{}, {}", lists.join(", "), self.lambda(&parameters, term, &inner)),
                )
            };
            match &each.test {
                // The term may have no value where the test fails.
                Some(test) => {
                    let guarded = Expr::choice(test.clone(), each.term.clone(), Expr::Int(0));
                    self.made("kept", &format!("{}, {}", all(&guarded), all(test)))
                }
                None => all(&each.term),
            }
        };
        List { code: Code::atom(text, term.bounds), count }
    }
}
