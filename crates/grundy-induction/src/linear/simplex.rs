//! Whether bounds on linear forms have a rational solution, by Dutertre and de Moura's simplex.
//!
//! Rows are kept in integers. Nothing here is trusted: a conflict is a list of bounds with weights,
//! which the caller adds up for itself. `None` says that a number outgrew 128 bits.

use num_integer::Integer;

/// A bound, and the number of the inequality that it came from.
type Bound = Option<(i128, usize)>;

/// `scale` times the basic variable is the sum of each factor times its column's variable.
struct Row {
    basic: usize,
    scale: i128,
    factors: Vec<i128>,
}

#[derive(Clone, Copy)]
enum Place {
    Row(usize),
    Column(usize),
}

pub(super) struct Simplex {
    rows: Vec<Row>,
    /// The variable of each column, and its value, which is an integer.
    columns: Vec<(usize, i128)>,
    places: Vec<Place>,
    /// The lower and upper bound of each variable.
    pub(super) bounds: Vec<[Bound; 2]>,
    /// How many numbers have been read, for the budget.
    pub(super) effort: u64,
}

impl Row {
    fn reduce(&mut self) {
        let mut divisor = self.scale.abs();
        for factor in self.factors.iter().filter(|&&factor| factor != 0) {
            if divisor == 1 {
                break;
            }
            divisor = divisor.gcd(factor);
        }
        let divisor = divisor * self.scale.signum();
        if divisor != 1 {
            self.scale /= divisor;
            self.factors.iter_mut().for_each(|factor| *factor /= divisor);
        }
    }

    /// Adds `weight` times another row's basic variable to the right side.
    fn add(&mut self, weight: i128, other: &Row) -> Option<()> {
        self.scale = self.scale.checked_mul(other.scale)?;
        for (own, &theirs) in self.factors.iter_mut().zip(&other.factors) {
            if *own != 0 || theirs != 0 {
                let sum = own.checked_mul(other.scale)?.checked_add(theirs.checked_mul(weight)?)?;
                *own = Some(sum).filter(|&sum| sum != i128::MIN)?;
            }
        }
        self.reduce();
        Some(())
    }
}

impl Simplex {
    pub(super) fn new(unknowns: usize) -> Self {
        Simplex {
            rows: Vec::new(),
            columns: (0..unknowns).map(|unknown| (unknown, 0)).collect(),
            places: (0..unknowns).map(Place::Column).collect(),
            bounds: vec![[None; 2]; unknowns],
            effort: 0,
        }
    }

    /// A new variable that stands for a sum of unknowns.
    pub(super) fn define(&mut self, form: &[(usize, i128)]) -> Option<usize> {
        let mut row =
            Row { basic: self.places.len(), scale: 1, factors: vec![0; self.columns.len()] };
        for &(unknown, factor) in form {
            let weight = factor.checked_mul(row.scale)?;
            match self.places[unknown] {
                Place::Row(index) => row.add(weight, &self.rows[index])?,
                Place::Column(index) => {
                    row.factors[index] = row.factors[index].checked_add(weight)?
                }
            }
        }
        self.places.push(Place::Row(self.rows.len()));
        self.bounds.push([None; 2]);
        Some(self.rows.push_mut(row).basic)
    }

    /// As a numerator, and a denominator that is positive.
    pub(super) fn value(&self, variable: usize) -> Option<(i128, i128)> {
        let row = match self.places[variable] {
            Place::Column(index) => return Some((self.columns[index].1, 1)),
            Place::Row(index) => &self.rows[index],
        };
        let mut terms = row.factors.iter().zip(&self.columns).filter(|(factor, _)| **factor != 0);
        let sum = terms.try_fold(0_i128, |sum, (factor, (_, value))| {
            sum.checked_add(factor.checked_mul(*value)?)
        });
        Some((sum?, row.scale))
    }

    /// For a basic variable, the whole multiples of the columns that its row holds, with their values.
    pub(super) fn whole_part(&self, variable: usize) -> Vec<(usize, i128, i128)> {
        let Place::Row(index) = self.places[variable] else { return Vec::new() };
        let row = &self.rows[index];
        let terms = self
            .columns
            .iter()
            .zip(&row.factors)
            .map(|(&(of, value), factor)| (of, factor / row.scale, value));
        terms.filter(|(_, times, _)| *times != 0).collect()
    }

    /// Finds a solution, or else gives inequalities with the weights at which they add up to a falsehood.
    pub(super) fn solve(&mut self) -> Option<Result<(), Vec<(usize, i128)>>> {
        for bounds in &self.bounds {
            if let [Some((low, first)), Some((high, second))] = *bounds
                && low > high
            {
                return Some(Err(vec![(first, 1), (second, 1)]));
            }
        }
        for (variable, value) in &mut self.columns {
            let [low, high] = self.bounds[*variable].map(|bound| bound.map(|(limit, _)| limit));
            *value = (*value).clamp(low.unwrap_or(i128::MIN), high.unwrap_or(i128::MAX));
        }
        // Bland's rule, which takes the least variable each time, cannot cycle.
        while let Some((index, side, limit, reason)) = self.first_breach()? {
            let row = &self.rows[index];
            // The bound that stops each column from helping.
            let stop = |column: usize| {
                let (variable, value) = self.columns[column];
                let side = usize::from((row.factors[column] > 0) == (side == 0));
                self.bounds[variable][side].filter(|(limit, _)| *limit == value)
            };
            let used = (0..self.columns.len()).filter(|&column| row.factors[column] != 0);
            let free = used.clone().filter(|&column| stop(column).is_none());
            let Some(column) = free.min_by_key(|&column| self.columns[column].0) else {
                let stops =
                    used.filter_map(|column| Some((stop(column)?.1, row.factors[column].abs())));
                return Some(Err(stops.chain([(reason, row.scale)]).collect()));
            };
            self.pivot(index, column, limit)?;
        }
        Some(Ok(()))
    }

    /// The row of the least basic variable that is out of bounds, the side, and that bound.
    fn first_breach(&mut self) -> Option<Option<(usize, usize, i128, usize)>> {
        for (variable, bounds) in self.bounds.iter().enumerate() {
            let (Place::Row(index), [Some(_), _] | [_, Some(_)]) = (self.places[variable], bounds)
            else {
                continue;
            };
            self.effort += self.columns.len() as u64;
            let (value, scale) = self.value(variable)?;
            for (side, &(limit, reason)) in
                bounds.iter().enumerate().filter_map(|(side, it)| Some((side, it.as_ref()?)))
            {
                let scaled = limit.checked_mul(scale)?;
                if if side == 0 { value < scaled } else { value > scaled } {
                    return Some(Some((index, side, limit, reason)));
                }
            }
        }
        Some(None)
    }

    /// Swaps a row's variable with a column's, and gives the former this value.
    fn pivot(&mut self, index: usize, column: usize, value: i128) -> Option<()> {
        let Row { basic: leaving, scale, factors } = &self.rows[index];
        let (leaving, entering) = (*leaving, self.columns[column].0);
        let mut solved = Row { basic: entering, scale: -factors[column], factors: factors.clone() };
        solved.factors[column] = -scale;
        solved.reduce();
        for (_, row) in self.rows.iter_mut().enumerate().filter(|(other, _)| *other != index) {
            let weight = std::mem::take(&mut row.factors[column]);
            if weight != 0 {
                self.effort += 4 * solved.factors.len() as u64;
                row.add(weight, &solved)?;
            }
        }
        self.rows[index] = solved;
        self.columns[column] = (leaving, value);
        (self.places[leaving], self.places[entering]) = (Place::Column(column), Place::Row(index));
        Some(())
    }
}
