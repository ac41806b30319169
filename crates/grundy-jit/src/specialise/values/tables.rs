//! Look-ups in what is known while compiling, as loads from an array.

use grundy_core::saturate;

use crate::ir::{Binary, Cell, Condition, Effect, Interval, Value};
use crate::runtime::{Kind, Object, Routine, Word};
use crate::specialise::state::value::Val;
use crate::specialise::values::sequences::LENGTHS;
use crate::specialise::{Specialiser, Step};

/// The most cells in an array that stands for a set or a dict.
const MAX_CELLS: u64 = 1 << 14;
/// An array reaches so far past its keys, if it then needs no test of bounds.
const MARGIN: i64 = 8;

/// A key that is an int, a letter or a tuple of ints, as a point in space.
#[derive(PartialEq)]
enum Form {
    Int,
    Letter,
    Tuple(usize),
}

fn point_of_word(word: Word) -> Option<(Form, Vec<i64>)> {
    let Some(object) = word.as_object() else {
        let letter = || Some((Form::Letter, vec![word.as_letter()?.into()]));
        return word.as_small().map(|int| (Form::Int, vec![int])).or_else(letter);
    };
    match object.kind() {
        Kind::Str if object.len() == 1 => point_of_word(object.items().get(0)),
        Kind::Tuple => {
            let ints = object.items().iter().map(Word::as_small).collect::<Option<_>>()?;
            Some((Form::Tuple(object.len()), ints))
        }
        _ => None,
    }
}

fn point_of(key: &Val) -> Option<(Form, Vec<Value>)> {
    match *key {
        Val::Int(int) => Some((Form::Int, vec![int])),
        Val::Letter(code) => Some((Form::Letter, vec![code])),
        Val::Seq(ref seq) if seq.kind == Kind::Tuple => {
            let ints = seq.ints()?;
            Some((Form::Tuple(ints.len()), ints))
        }
        _ => None,
    }
}

/// Where a key lies in an array, and for each cell the place of its key in a set or dict, or -1.
pub(in crate::specialise) struct Lookup {
    index: Value,
    places: Vec<i64>,
}

impl Specialiser {
    /// The item at `index`, which must be within the items.
    pub(in crate::specialise) fn tabulated(&mut self, items: Vec<i64>, index: Value) -> Value {
        if let Some(&item) = self.b.known(index).and_then(|index| items.get(saturate(index as u64)))
        {
            return self.b.constant(item);
        }
        let range = items.iter().map(|&item| Interval::point(item)).reduce(Interval::hull);
        if let Some(only) = range.and_then(Interval::constant) {
            return self.b.constant(only);
        }
        let array = self.constant_array(items);
        let from = self.address(array, index, Cell::I64);
        self.b.load_fixed(from, range.unwrap_or(Interval::FULL))
    }

    /// Some function of the place that was looked up.
    pub(in crate::specialise) fn of_place(
        &mut self,
        lookup: &Lookup,
        f: impl Fn(i64) -> i64,
    ) -> Value {
        self.tabulated(lookup.places.iter().map(|&place| f(place)).collect(), lookup.index)
    }

    /// Looks for a key in a lasting set or dict.
    pub(in crate::specialise) fn look_up(&mut self, table: Object, key: Val) -> Step<Lookup> {
        if let Some(lookup) = self.look_up_point(table, &key) {
            return Ok(lookup);
        }
        let args = [self.constant_word(table.word()), self.lend(key)?];
        let place = self.find(args[0], args[1]);
        let index = self.b.with(Binary::Add, place, 1);
        Ok(Lookup { index, places: (-1..table.len() as i64).collect() })
    }

    fn look_up_point(&mut self, table: Object, key: &Val) -> Option<Lookup> {
        let (form, coordinates) = point_of(key).filter(|_| table.len() as u64 <= MAX_CELLS)?;
        let points =
            table.items().iter().map(|key| point_of_word(key).filter(|point| point.0 == form));
        let points: Vec<_> = points.map(|point| Some(point?.1)).collect::<Option<_>>()?;
        // Each axis of the array, and whether it has one more cell for all that lies outside.
        let (mut axes, mut cells) = (Vec::new(), 1u64);
        for (at, &coordinate) in coordinates.iter().enumerate() {
            let keys =
                points.iter().map(|point| Interval::point(point[at])).reduce(Interval::hull)?;
            let range = self.b.range(coordinate);
            let is_near = range.is_within(Interval::new(keys.low - MARGIN, keys.high + MARGIN));
            let axis = if is_near { range } else { keys };
            let len = axis.high.abs_diff(axis.low) + 1 + u64::from(!is_near);
            cells = cells.checked_mul(len).filter(|&cells| cells <= MAX_CELLS)?;
            axes.push((axis, len as i64, is_near));
        }
        let mut places = vec![-1; cells as usize];
        for (point, place) in points.iter().zip(0..) {
            let index = axes.iter().zip(point).try_fold(0, |index, (&(axis, len, _), &at)| {
                Interval::point(at).is_within(axis).then(|| index * len + at - axis.low)
            });
            index.into_iter().for_each(|index| places[index as usize] = place);
        }
        let mut index = self.b.constant(0);
        for (coordinate, (axis, len, is_near)) in coordinates.into_iter().zip(axes) {
            let mut offset = self.b.with(Binary::Sub, coordinate, axis.low);
            if !is_near {
                let outside = self.b.constant(len - 1);
                let is_inside = self.b.compare(Condition::Below, offset, outside);
                offset = self.b.select(is_inside, offset, outside);
                self.b.narrow(offset, Interval::new(0, len - 1));
            }
            let row = self.b.with(Binary::Mul, index, len);
            index = self.b.binary(Binary::Add, row, offset);
        }
        Some(Lookup { index, places })
    }

    /// The place of a key in a set or dict, or -1, if that can be read from an array.
    pub(in crate::specialise) fn tabulated_place(
        &mut self,
        table: &Val,
        key: &Val,
    ) -> Option<Value> {
        // Where positions are ints, the search for shapes must see the test for what it is.
        let (&Val::Boxed(word, _), false) = (table, self.universes.is_empty()) else { return None };
        let is_table = |table: &Object| table.kind().is_set() || table.kind().is_dict();
        let table = self.known_word(word)?.as_object().filter(is_table)?;
        let lookup = self.look_up_point(table, key)?;
        Some(self.of_place(&lookup, |place| place))
    }

    /// The place of a key in a set or dict, or -1.
    pub(in crate::specialise) fn find(&mut self, table: Value, key: Value) -> Value {
        let place = self.routine(Routine::Find, &[table, key], Effect::Any);
        let place = self.b.with(Binary::Sar, place, 1);
        self.b.narrow(place, Interval::new(-1, LENGTHS.high))
    }
}
