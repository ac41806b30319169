//! The Rust types that can be positions.

use std::collections::BTreeSet;

use self::sealed::Typed;
use crate::types::signature::{Argument, Hint, Signature};
use crate::{Position, PositionKind};

/// A Rust type that can be the position of [`Rules`](crate::Rules): an integer, a `String`, or a
/// tuple (of up to six), array, `Vec` or `BTreeSet` of these. Only this crate implements it.
pub trait TypedPosition: Typed {}

impl<T: Typed> TypedPosition for T {}

pub(super) mod sealed {
    use crate::Position;
    use crate::types::signature::Hint;

    pub trait Typed: Sized {
        const HINT: Hint = Hint::Any;
        const IS_INT: bool = false;
        /// How many ints this is, if it is one int or a fixed row of them.
        const INTS: Option<usize> = None;

        fn into_position(self) -> Position;

        fn from_position(position: &Position) -> Option<Self>;

        /// One for each argument, if this is several.
        fn hints() -> Option<Vec<Hint>> {
            None
        }

        /// Int number `index` of `INTS`, if it fits.
        fn int(&self, _index: usize) -> Option<i64> {
            None
        }

        /// The value that `INTS` ints make, if they fit.
        fn from_ints(_ints: &[i64]) -> Option<Self> {
            None
        }
    }
}

pub(super) fn signature<P: Typed>() -> Signature {
    let argument = |(index, hint)| Argument { name: format!("x{index}"), hint };
    match P::hints() {
        // A row of one is one argument, which is a tuple.
        Some(hints) if hints.len() != 1 => Signature {
            required: hints.into_iter().enumerate().map(argument).collect(),
            rest: None,
        },
        _ => Signature::single("x", P::HINT),
    }
}

fn items<T: Typed, C: FromIterator<T>>(position: &Position, kind: PositionKind) -> Option<C> {
    let items = position.items().map(|item| T::from_position(&item));
    (position.kind() == kind).then(|| items.collect())?
}

const fn plural(hint: Hint) -> Hint {
    if matches!(hint, Hint::Text) { Hint::Texts } else { Hint::Any }
}

macro_rules! typed_ints {
    ($($int:ty),*) => {$(
        impl Typed for $int {
            const IS_INT: bool = true;
            const INTS: Option<usize> = Some(1);

            fn into_position(self) -> Position {
                self.into()
            }

            fn from_position(position: &Position) -> Option<Self> {
                match position.to_i64() {
                    Some(int) => Self::from_ints(&[int]),
                    None => position.to_integer()?.0.try_into().ok(),
                }
            }

            #[inline]
            fn int(&self, _index: usize) -> Option<i64> {
                i64::try_from(*self).ok()
            }

            #[inline]
            fn from_ints(ints: &[i64]) -> Option<Self> {
                Self::try_from(*ints.first()?).ok()
            }
        }
    )*};
}
typed_ints!(i8, i16, i32, i64, i128, isize, u8, u16, u32, u64, u128, usize);

impl Typed for String {
    const HINT: Hint = Hint::Text;

    fn into_position(self) -> Position {
        self.into()
    }

    fn from_position(position: &Position) -> Option<Self> {
        position.as_str().map(String::from)
    }
}

impl<T: Typed> Typed for Vec<T> {
    const HINT: Hint = plural(T::HINT);

    fn into_position(self) -> Position {
        Position::tuple(self.into_iter().map(T::into_position))
    }

    fn from_position(position: &Position) -> Option<Self> {
        items(position, PositionKind::Tuple)
    }
}

impl<T: Typed + Ord> Typed for BTreeSet<T> {
    const HINT: Hint = plural(T::HINT);

    fn into_position(self) -> Position {
        Position::set(self.into_iter().map(T::into_position))
    }

    fn from_position(position: &Position) -> Option<Self> {
        items(position, PositionKind::Set)
    }
}

impl<T: Typed, const N: usize> Typed for [T; N] {
    const HINT: Hint = plural(T::HINT);
    const INTS: Option<usize> = if T::IS_INT { Some(N) } else { None };

    fn into_position(self) -> Position {
        Position::tuple(self.map(T::into_position))
    }

    fn from_position(position: &Position) -> Option<Self> {
        Vec::from_position(position)?.try_into().ok()
    }

    fn hints() -> Option<Vec<Hint>> {
        Some(vec![T::HINT; N])
    }

    #[inline]
    fn int(&self, index: usize) -> Option<i64> {
        self.get(index)?.int(0)
    }

    #[inline]
    fn from_ints(ints: &[i64]) -> Option<Self> {
        let items: [Option<T>; N] = std::array::from_fn(|index| T::from_ints(ints.get(index..)?));
        let all_fit = items.iter().all(Option::is_some);
        all_fit.then(|| items.map(|item| item.expect("every item was just seen to fit")))
    }
}

macro_rules! typed_tuple {
    ($($item:ident $index:tt),*) => {
        impl<$($item: Typed),*> Typed for ($($item,)*) {
            const INTS: Option<usize> =
                if true $(&& $item::IS_INT)* { Some([$($index),*].len()) } else { None };

            fn into_position(self) -> Position {
                Position::tuple([$(self.$index.into_position()),*])
            }

            fn from_position(position: &Position) -> Option<Self> {
                let mut items = position.items();
                let tuple = ($($item::from_position(&items.next()?)?,)*);
                (position.kind() == PositionKind::Tuple && items.len() == 0).then_some(tuple)
            }

            fn hints() -> Option<Vec<Hint>> {
                Some(vec![$($item::HINT),*])
            }

            #[inline]
            fn int(&self, index: usize) -> Option<i64> {
                match index {
                    $($index => self.$index.int(0),)*
                    _ => None,
                }
            }

            #[inline]
            fn from_ints(ints: &[i64]) -> Option<Self> {
                Some(($($item::from_ints(ints.get($index..)?)?,)*))
            }
        }
    };
}
for_each_tuple!(typed_tuple);
