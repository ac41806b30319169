//! Whether bounds on linear forms have a rational solution, by Dutertre and de Moura's simplex.
//!
//! As many forms as there are unknowns are columns, each held at an integer. Only the unknowns keep a
//! row, which gives them by the columns. The row of another form is added up when it breaks a bound, so
//! a pivot costs little however many forms there are.
//!
//! Nothing here is trusted: a conflict is a list of bounds with weights, which the caller adds up for
//! itself. `None` says that a number outgrew 128 bits.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use num_integer::Integer;

use super::clauses::Literal;
use super::row::{Row, Terms, times};

/// After so many pivots in a row, Bland's rule takes over. It is slow, but cannot cycle.
const FREE_PIVOTS: usize = 200;

/// A limit, and the literal that set it.
type Bound = Option<(i128, Literal)>;

#[derive(Clone, Default)]
pub(super) struct Form {
    /// Over the unknowns.
    pub(super) terms: Terms,
    /// The lower and the upper.
    pub(super) bounds: [Bound; 2],
    /// Its value, while it is a column.
    pub(super) held: i128,
    is_suspect: bool,
    has_moved: bool,
}

#[derive(Clone)]
pub(super) struct Unknown {
    /// Over the columns.
    pub(super) row: Row,
    /// Its value, times the scale of the row.
    pub(super) scaled: i128,
    /// The forms that it is in.
    forms: Vec<usize>,
}

pub(super) enum Progress {
    Feasible,
    Pivoted,
    /// Bounds that add up to a falsehood, with their weights.
    Conflict(Vec<(Literal, i128)>),
}

#[derive(Clone, Default)]
pub(super) struct Simplex {
    pub(super) forms: Vec<Form>,
    pub(super) unknowns: Vec<Unknown>,
    /// The forms that may be out of bounds.
    suspects: BinaryHeap<Reverse<usize>>,
    /// The forms whose values may have changed since the caller last asked.
    moved: Vec<usize>,
    /// For each bound that was set: its place in the trail, its form and side, and what it replaced.
    history: Vec<(usize, usize, usize, Bound)>,
    /// How many numbers have been read, for the budget.
    pub(super) effort: usize,
}

impl Simplex {
    /// A new unknown, at 0, and the form that is just it.
    pub(super) fn fresh(&mut self) -> (usize, usize) {
        let (unknown, row) = (self.unknowns.len(), Row::whole(vec![(self.forms.len(), 1)]));
        self.unknowns.push(Unknown { row, scaled: 0, forms: Vec::new() });
        (unknown, self.define(vec![(unknown, 1)]))
    }

    pub(super) fn define(&mut self, terms: Terms) -> usize {
        let form = self.forms.len();
        terms.iter().for_each(|&(unknown, _)| self.unknowns[unknown].forms.push(form));
        self.forms.push(Form { terms, ..Form::default() });
        form
    }

    /// The floor and the ceiling of a form's value.
    pub(super) fn value(&self, form: usize) -> Option<[i128; 2]> {
        let (mut sum, mut scale) = (0_i128, 1);
        for &(unknown, mut factor) in &self.forms[form].terms {
            let Unknown { row, scaled, .. } = &self.unknowns[unknown];
            if row.scale == 1 {
                factor = times(factor, scale)?;
            } else if row.scale != scale {
                let common = if scale == 1 { 1 } else { scale.gcd(&row.scale) };
                factor = times(factor, scale / common)?;
                (sum, scale) = (times(sum, row.scale / common)?, times(scale, row.scale / common)?);
            }
            sum = sum.checked_add(times(factor, *scaled)?)?;
        }
        if scale == 1 {
            return Some([sum; 2]);
        }
        let (floor, rest) = sum.div_mod_floor(&scale);
        Some([floor, floor + i128::from(rest != 0)])
    }

    /// Sets a bound, if it is tighter, for the literal at this place in the trail.
    pub(super) fn bound(&mut self, place: usize, literal: Literal, form: usize, limit: i128) {
        let side = usize::from(!literal.is_negated());
        let bound = &mut self.forms[form].bounds[side];
        if bound.is_none_or(|(old, _)| if side == 0 { limit > old } else { limit < old }) {
            self.history.push((place, form, side, bound.replace((limit, literal))));
            self.suspect(form);
        }
    }

    /// Keeps the bounds of so much of the trail. The point stays where it is.
    pub(super) fn backtrack(&mut self, kept: usize) {
        while let Some((_, form, side, old)) = self.history.pop_if(|entry| entry.0 >= kept) {
            self.forms[form].bounds[side] = old;
        }
    }

    fn suspect(&mut self, form: usize) {
        let Form { bounds, is_suspect, .. } = &mut self.forms[form];
        if bounds.iter().any(Option::is_some) && !std::mem::replace(is_suspect, true) {
            self.suspects.push(Reverse(form));
        }
    }

    pub(super) fn note_move(&mut self, form: usize) {
        if !std::mem::replace(&mut self.forms[form].has_moved, true) {
            self.moved.push(form);
        }
    }

    pub(super) fn next_moved(&mut self) -> Option<usize> {
        self.moved.pop().inspect(|&form| self.forms[form].has_moved = false)
    }

    /// Mends the first form that is out of bounds. `pivots` counts the steps since a bound was set.
    pub(super) fn step(&mut self, pivots: usize) -> Option<Progress> {
        while let Some(&Reverse(form)) = self.suspects.peek() {
            let [floor, ceiling] = self.value(form)?;
            self.effort += 4 + self.forms[form].terms.len();
            match self.forms[form].bounds {
                [Some(low), _] if floor < low.0 => return self.mend(form, true, low, pivots),
                [_, Some(high)] if ceiling > high.0 => return self.mend(form, false, high, pivots),
                _ => self.forms[form].is_suspect = false,
            }
            self.suspects.pop();
        }
        Some(Progress::Feasible)
    }

    fn mend(
        &mut self,
        form: usize,
        must_rise: bool,
        (limit, literal): (i128, Literal),
        pivots: usize,
    ) -> Option<Progress> {
        let mut row = Row::whole(Vec::new());
        for &(unknown, factor) in &self.forms[form].terms {
            row = row.plus((factor, 1), &self.unknowns[unknown].row)?;
            self.effort += 10 + 2 * row.terms.len();
        }
        // The bound that stops a column from helping.
        let stop = |&(column, factor): &(usize, i128)| {
            let Form { bounds, held, .. } = &self.forms[column];
            let (limit, literal) = bounds[usize::from((factor > 0) == must_rise)]?;
            (if (factor > 0) == must_rise { *held >= limit } else { *held <= limit })
                .then_some((literal, factor.abs()))
        };
        // A small factor keeps the point whole, and a column with no bounds is seldom needed again.
        let cost = |&&(column, factor): &&(usize, i128)| {
            let bounds = self.forms[column].bounds.iter().flatten().count();
            (pivots < FREE_PIVOTS).then_some((factor.abs(), bounds, Reverse(column)))
        };
        match row.terms.iter().filter(|term| stop(term).is_none()).min_by_key(cost) {
            Some(&term) => self.pivot(form, &row, term, limit).map(|()| Progress::Pivoted),
            None => {
                let stops = row.terms.iter().filter_map(stop);
                Some(Progress::Conflict(stops.chain([(literal, row.scale)]).collect()))
            }
        }
    }

    /// Makes the form a column, at this value, in place of one in its row. An overflow changes nothing.
    fn pivot(&mut self, form: usize, row: &Row, leaving: (usize, i128), value: i128) -> Option<()> {
        // The row less the form is 0, so a multiple of it takes the column out of any other row.
        // If the form is itself that column, this is empty, and only the values change.
        let mut zero = row.plus((-1, 1), &Row::whole(vec![(form, 1)]))?;
        zero.scale = zero.factor(leaving.0).map_or(1, i128::abs);
        let held = |column: usize| if column == form { value } else { self.forms[column].held };
        let mut changed = Vec::new();
        for (index, Unknown { row, .. }) in self.unknowns.iter().enumerate() {
            let Some(factor) = row.factor(leaving.0) else { continue };
            let row = row.plus((-factor * leaving.1.signum(), row.scale), &zero)?;
            let add = |sum: i128, term: &(_, _)| sum.checked_add(times(term.1, held(term.0))?);
            self.effort += 10 + 3 * row.terms.len();
            changed.push((index, row.terms.iter().try_fold(0, add)?, row));
        }
        self.effort += self.unknowns.len();
        self.forms[form].held = value;
        for (index, scaled, row) in changed {
            let forms = std::mem::take(&mut self.unknowns[index].forms);
            self.effort += forms.len();
            for &form in &forms {
                self.suspect(form);
                self.note_move(form);
            }
            self.unknowns[index] = Unknown { row, scaled, forms };
        }
        Some(())
    }
}
