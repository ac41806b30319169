//! `itertools.combinations`: written out where the items are known, and else as nested loops.

use grundy_model::expr::Expr;
use grundy_model::model::Step;
use itertools::Itertools;

use super::algebra::add;
use super::runner::{Run, Runner};
use super::value::{Kind, Many, Order, Piece, Value};

const MOST_COMBINED: usize = 10;
const MOST_NESTED: usize = 6;

impl Runner<'_> {
    /// With `repeats`, as `combinations_with_replacement`.
    pub(super) fn combinations(&mut self, items: &Value, size: usize, repeats: bool) -> Run<Value> {
        if let Ok(row) = self.row(items)
            && row.len() <= MOST_COMBINED
            && (!repeats || size <= MOST_NESTED)
        {
            let chosen = match repeats {
                true => row.into_iter().combinations_with_replacement(size).collect_vec(),
                false if size > row.len() => Vec::new(),
                false => row.into_iter().combinations(size).collect(),
            };
            return self.list(Kind::Lazy, chosen.into_iter().map(Value::Tuple).collect());
        }
        let (mut steps, mut chosen, mut earlier) = (Vec::new(), Vec::new(), None);
        // The items are read even where none is chosen, since that may fail.
        for _ in 0..size.max(1) {
            let (pieces, is_loose) = self.pieces(items)?;
            let only = pieces.into_iter().exactly_one().ok();
            let is_one_loop = |piece: &Piece| piece.counters().count() == 1 && !is_loose;
            let Some(mut piece) = only.filter(|piece| is_one_loop(piece) && size <= MOST_NESTED)
            else {
                return self.refuse("combinations of what is not one range");
            };
            for step in &mut piece.steps {
                if let Step::Count(counter) = step
                    && let Some(earlier) = earlier.replace(counter.var)
                {
                    counter.low = add(Expr::Var(earlier), Expr::Int((!repeats).into()));
                }
            }
            if size > 0 {
                steps.extend(piece.steps);
                chosen.push(piece.value);
            }
        }
        let piece = Piece { steps, value: Value::Tuple(chosen), offset: self.span.start };
        Ok(Many::sealed(Kind::Lazy, vec![piece], Order::Listed))
    }
}
