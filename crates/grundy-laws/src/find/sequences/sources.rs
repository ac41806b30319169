//! The lists that the arguments give before any work is done on them.

use grundy_model::{Entries, Layout};
use itertools::Itertools;

use crate::expr::{Binary, Each, Expr, Seq, Step, View};
use crate::{Argument, ArgumentKind};

/// The numbers that each vertex has, with their costs.
const OF_TREES: [(Step, usize); 6] = [
    (Step::Depths, 1),
    (Step::Heights, 1),
    (Step::Sizes, 1),
    (Step::Children, 1),
    (Step::Degrees, 2),
    (Step::LongestPaths, 2),
];
/// A string is searched for its short words, if there are no more than so many of a length.
const MOST_WORDS: usize = 9;

pub(super) struct Source {
    pub(super) seq: Seq,
    pub(super) kind: Kind,
    pub(super) cost: usize,
    /// Whether the order of its members may matter.
    pub(super) has_order: bool,
}

/// What a list's members are, which says what may be done with them.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(super) enum Kind {
    Amounts,
    /// They say where the members of another list lie.
    Places,
    Letters(std::rc::Rc<[char]>),
}

/// A tree, and the lists that have an entry for each of its vertices.
pub(super) struct Tree {
    pub(super) parents: Seq,
    pub(super) labels: Vec<Seq>,
}

impl Source {
    fn new(seq: Seq, kind: Kind) -> Self {
        Self { seq, kind, cost: 0, has_order: true }
    }

    /// Whether it tells where entries lie, as a row or a depth does.
    pub(super) fn is_structure(&self) -> bool {
        self.kind == Kind::Places || !self.has_order
    }

    pub(super) fn unordered(seq: Seq) -> Self {
        Self { has_order: false, ..Self::new(seq, Kind::Amounts) }
    }
}

pub(super) fn of_arguments(arguments: &[Argument]) -> (Vec<Source>, Vec<Tree>) {
    let (ints, sequences): (Vec<_>, Vec<_>) =
        arguments.iter().partition(|argument| argument.kind == ArgumentKind::Int);
    let vertices = (0..ints.len()).filter(|&index| ints[index].shape.entries == Entries::Vertices);
    let labels = (0..sequences.len()).filter(|&index| sequences[index].shape.is_aligned);
    let labels =
        labels.filter(|&index| sequences[index].has_amounts() && !sequences[index].kind.has_rows());
    let (mut sources, mut trees) = (Vec::new(), Vec::new());
    for (index, argument) in sequences.iter().enumerate() {
        let roots = vertices.clone().map(|vertex| Some(Expr::Var(vertex)));
        let roots = roots.chain(vertices.clone().next().is_none().then_some(None));
        for parents in roots.filter_map(|root| argument.parents(index, root)) {
            if trees.iter().all(|tree: &Tree| tree.parents != parents) {
                sources.extend(OF_TREES.map(|(step, cost)| Source {
                    cost,
                    ..Source::unordered(parents.clone().then(step))
                }));
                let has_slots = matches!(argument.shape.layout, Layout::Slots(_));
                let nodes = has_slots.then(|| parents.clone().nodes());
                let labels = labels.clone().map(Seq::entries).chain(nodes).collect();
                trees.push(Tree { parents, labels });
            }
        }
        if argument.parents(index, None).is_none()
            && !(argument.shape.is_aligned && argument.shape.entries == Entries::Vertices)
        {
            sources.extend(views(index, argument));
        }
    }
    (sources, trees)
}

/// For each short word, whether it starts at each place.
fn words(index: usize, letters: &[char]) -> impl Iterator<Item = Source> {
    let is_short = move |&length: &usize| letters.len().saturating_pow(length as u32) <= MOST_WORDS;
    let words = (2..=Each::MOST_LISTS)
        .filter(is_short)
        .flat_map(move |length| std::iter::repeat_n(letters, length).multi_cartesian_product());
    words.filter_map(move |word| {
        let rest = |list: &Seq| Some(list.clone().then(Step::Rest));
        let over = std::iter::successors(Some(Seq::entries(index)), rest).take(word.len());
        let is_there =
            |(item, &&letter)| Expr::binary(Binary::Equal, Expr::Item(item), Expr::Letter(letter));
        let term = (0..).zip(&word).map(is_there).reduce(|a, b| Expr::binary(Binary::And, a, b))?;
        let seq = Seq::Each(Each { over: over.collect(), term, test: None }.into());
        Some(Source { cost: 2, ..Source::new(seq, Kind::Amounts) })
    })
}

fn views(index: usize, argument: &Argument) -> Vec<Source> {
    let kind = match argument.letters() {
        [] => Kind::Amounts,
        letters => Kind::Letters(letters.into()),
    };
    let view = |view, kind| Source::new(Seq::Argument(index, view), kind);
    let mut sources = match (&argument.kind, argument.shape.layout) {
        (_, Layout::Records(width)) => {
            (0..width as u8).map(|place| view(View::Field(place), kind.clone())).collect()
        }
        (own, _) if own.has_rows() => vec![
            view(View::Entries, kind),
            view(View::Rows, Kind::Places),
            view(View::Columns, Kind::Places),
            view(View::Lengths, Kind::Amounts),
        ],
        (ArgumentKind::Set(_), _) => {
            vec![Source::new(Seq::entries(index).then(Step::Sorted), kind)]
        }
        _ => {
            let places = Source::new(Seq::entries(index).each(Expr::Place), Kind::Places);
            vec![view(View::Entries, kind), Source { cost: 1, ..places }]
        }
    };
    if argument.kind == ArgumentKind::Text {
        sources.extend(words(index, argument.letters()));
        // Two letters are steps up and down, as brackets are.
        if let &[up, _] = argument.letters() {
            let is_up = Expr::binary(Binary::Equal, Expr::Item(0), Expr::Letter(up));
            let steps = Seq::entries(index).each(Expr::choice(is_up, Expr::Int(1), Expr::Int(-1)));
            sources.push(Source {
                cost: 2,
                ..Source::new(steps.then(Step::RunningSums), Kind::Amounts)
            });
        }
    }
    if argument.has_letters() && argument.letters().iter().all(char::is_ascii_digit) {
        sources.push(Source::new(Seq::entries(index).then(Step::Digits), Kind::Amounts));
    }
    sources
}
