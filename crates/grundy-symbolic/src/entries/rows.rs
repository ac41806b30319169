//! Sequences that are made of the entries before and after the one that moves, and of its pieces.

use grundy_core::Position;

/// Its stretches, in this order: pieces, the entries before, pieces, the entries after, pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) struct Row {
    pub(super) head: bool,
    pub(super) before: bool,
    pub(super) middle: Middle,
    pub(super) after: bool,
    pub(super) tail: bool,
    /// It was then sorted, and whether in reverse.
    pub(super) sorted: Option<bool>,
    pub(super) filter: Option<Filter>,
    pub(super) holder: Holder,
}

/// What stands in the place of the entry.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Middle {
    Nothing,
    Entry,
    One,
    Any,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Holder {
    Tuple,
    List,
    /// A list that outlives the turn, and so must not change.
    SharedList,
    Iterator,
}

/// Which items are kept. Where all moves have one filter, what has passed it once always will.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Filter {
    Truthy,
    NotZero,
    Positive,
}

/// Where a move puts the pieces.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Placement {
    InPlace,
    AtEnd,
    AtFront,
    /// The first in the entry's place, and the rest at the end.
    FirstInPlace,
    Sorted {
        is_reversed: bool,
    },
}

/// What all the moves have in common.
#[derive(Clone, Debug)]
pub(super) struct Layout {
    /// Each of these describes every move. There is at least one.
    placements: Vec<Placement>,
    pub(super) filter: Option<Filter>,
    /// Every move leaves exactly one piece.
    pub(super) leaves_one: bool,
}

impl Middle {
    fn is_single(self) -> bool {
        matches!(self, Middle::Entry | Middle::One)
    }

    fn then(self, next: Self) -> Self {
        match (self, next) {
            (only, Middle::Nothing) | (Middle::Nothing, only) => only,
            _ => Middle::Any,
        }
    }
}

impl Row {
    pub(super) const EMPTY: Row = Row {
        head: false,
        before: false,
        middle: Middle::Nothing,
        after: false,
        tail: false,
        sorted: None,
        filter: None,
        holder: Holder::Tuple,
    };
    pub(super) const WHOLE: Row =
        Row { before: true, middle: Middle::Entry, after: true, ..Row::EMPTY };

    pub(super) fn of_pieces(middle: Middle) -> Self {
        Row { middle, ..Row::EMPTY }
    }

    pub(super) fn held(self, holder: Holder) -> Self {
        Row { holder, ..self }
    }

    pub(super) fn is_whole(self) -> bool {
        self.held(Holder::Tuple) == Row::WHOLE
    }

    fn is_as_built(self) -> bool {
        self.sorted.is_none() && self.filter.is_none()
    }

    /// Whether the entry's index gives what is in its place.
    pub(super) fn is_aligned(self) -> bool {
        self.is_as_built() && self.before && !self.head && self.middle.is_single()
    }

    /// `self + next`
    pub(super) fn then(self, next: Self) -> Option<Self> {
        let has_pieces = |row: Row| row.head || row.middle != Middle::Nothing;
        let joined = match (self.before || self.after, next.before || next.after) {
            _ if !self.is_as_built() || !next.is_as_built() => return None,
            (_, false) if self.after => Row { tail: self.tail || has_pieces(next), ..self },
            (false, _) if next.before => Row { head: next.head || has_pieces(self), ..next },
            _ if self.after || next.before => return None,
            _ => Row {
                head: self.head,
                before: self.before,
                middle: self.middle.then(next.middle),
                ..next
            },
        };
        Some(joined.held(self.holder))
    }

    /// Cuts are 0 at the start, 1 before the entry, 2 after it and 3 at the end.
    pub(super) fn slice(self, from: u8, to: u8) -> Option<Self> {
        let has = |stretch: u8| (from..to).contains(&stretch);
        ((from, to) == (0, 3) || self.is_aligned())
            .then_some(Row {
                before: self.before && has(0),
                middle: if has(1) { self.middle } else { Middle::Nothing },
                after: self.after && has(2),
                tail: self.tail && has(2),
                ..self
            })
            // Pieces at the end are told from those in the middle only by the entries between.
            .filter(|row| row.after || !row.tail)
    }

    /// A row that describes both.
    pub(super) fn either(self, other: Self) -> Option<Self> {
        let middle = match (self.middle, other.middle) {
            (a, b) if a == b => a,
            (a, b) if a.is_single() && b.is_single() => Middle::One,
            _ => Middle::Any,
        };
        let (head, tail) = (self.head || other.head, self.tail || other.tail);
        let widen = |row: Row| Row { head, middle, tail, ..row };
        (widen(self) == widen(other)).then(|| widen(self))
    }

    /// What is known of the moves, once this is one of them.
    pub(super) fn as_option(self, so_far: Option<Layout>) -> Option<Layout> {
        let Row { head, middle, tail, filter, .. } = self;
        let is_gone = middle == Middle::Nothing;
        let fits = [
            (Placement::InPlace, !head && !tail),
            (Placement::AtEnd, !head && is_gone),
            (Placement::AtFront, !tail && is_gone),
            (
                Placement::FirstInPlace,
                !head && filter.is_none() && (middle.is_single() || is_gone && !tail),
            ),
        ];
        let mut layout = Layout {
            placements: match self.sorted {
                Some(is_reversed) => vec![Placement::Sorted { is_reversed }],
                None => fits.into_iter().filter(|(_, fits)| *fits).map(|(way, _)| way).collect(),
            },
            filter,
            leaves_one: middle.is_single() && !head && !tail && filter.is_none(),
        };
        if let Some(so_far) = so_far {
            layout
                .placements
                .retain(|way| so_far.placements.contains(way) && so_far.filter == filter);
            layout.leaves_one &= so_far.leaves_one;
        }
        let is_position = self.before && self.after && self.holder == Holder::Tuple;
        (is_position && !layout.placements.is_empty()).then_some(layout)
    }
}

impl Layout {
    pub(super) fn placement(&self) -> Placement {
        self.placements[0]
    }
}

impl Placement {
    pub(super) fn apply(
        self,
        entries: &[Position],
        place: usize,
        pieces: &[Position],
    ) -> Vec<Position> {
        let (before, after) = (&entries[..place], &entries[place + 1..]);
        let (first, rest) = pieces.split_at(pieces.len().min(1));
        let mut row = match self {
            Placement::AtEnd => [before, after, pieces].concat(),
            Placement::AtFront => [pieces, before, after].concat(),
            Placement::FirstInPlace => [before, first, after, rest].concat(),
            Placement::InPlace | Placement::Sorted { .. } => [before, pieces, after].concat(),
        };
        if let Placement::Sorted { is_reversed } = self {
            row.sort_by(|a, b| if is_reversed { b.cmp(a) } else { a.cmp(b) });
        }
        row
    }
}
