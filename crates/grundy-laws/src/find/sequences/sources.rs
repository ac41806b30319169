//! The lists that the arguments give before any work is done on them.

use grundy_model::{Entries, Layout};

use crate::expr::{Binary, Expr, Seq, Step, View};
use crate::find::Example;
use crate::{Argument, ArgumentKind};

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

    /// The same amounts, less the least that any example has, if that is not 0.
    pub(super) fn counted_from_least(&self, examples: &[&Example]) -> Option<Self> {
        let members = examples.iter().filter_map(|example| self.seq.members(&example.at)).flatten();
        let least = members.min().filter(|&least| least != 0 && self.kind == Kind::Amounts)?;
        let seq = self.seq.clone().each(Expr::binary(Binary::Sub, Expr::Item(0), Expr::Int(least)));
        Some(Self { seq, kind: Kind::Amounts, cost: self.cost + 1, ..*self })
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
                let steps = [Step::Depths, Step::Heights, Step::Sizes, Step::Children];
                sources.extend(steps.map(|step| Source {
                    cost: 1,
                    ..Source::unordered(parents.clone().then(step))
                }));
                trees.push(Tree { parents, labels: labels.clone().map(Seq::entries).collect() });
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
    if argument.has_letters() && argument.letters().iter().all(char::is_ascii_digit) {
        sources.push(Source::new(Seq::entries(index).then(Step::Digits), Kind::Amounts));
    }
    sources
}
