//! The value of an expression.

use std::cell::Cell;

use num_traits::ToPrimitive;

use super::{Binary, Expr, Fold, Formula, Number, Series, factors};

/// A recurrence that needs more calls than this, or deeper ones, has no value.
const MOST_CALLS: u32 = 1 << 22;
const DEEPEST: u32 = 512;

struct Scope<'a, N> {
    vars: &'a [N],
    items: &'a [N],
    member: Option<(&'a N, usize)>,
    recur: &'a dyn Fn(&[N]) -> Option<N>,
}

impl Expr {
    /// `None` where it is not defined, or its arithmetic does not fit `N`.
    pub fn value<N: Number>(&self, vars: &[N]) -> Option<N> {
        self.value_with(vars, &[])
    }

    /// As [`Expr::value`], where folds run over `items`.
    pub fn value_with<N: Number>(&self, vars: &[N], items: &[N]) -> Option<N> {
        self.step(vars, items, &|_| None)
    }

    /// As [`Expr::value_with`], where `recur` gives the value at other arguments.
    pub fn step<N: Number>(
        &self,
        vars: &[N],
        items: &[N],
        recur: &dyn Fn(&[N]) -> Option<N>,
    ) -> Option<N> {
        Scope { vars, items, member: None, recur }.value(self)
    }
}

impl Formula {
    /// As [`Expr::value_with`].
    pub fn value<N: Number>(&self, ints: &[N], items: &[N]) -> Option<N> {
        self.call(ints.to_vec(), items, &Cell::new(0), 0)
    }

    /// How many calls its value takes, if that is at most `most`.
    pub fn calls<N: Number>(&self, ints: &[N], items: &[N], most: u32) -> Option<u32> {
        let spent = MOST_CALLS.saturating_sub(most);
        let calls = Cell::new(spent);
        self.call(ints.to_vec(), items, &calls, 0).map(|_| calls.get() - spent)
    }

    fn call<N: Number>(
        &self,
        mut vars: Vec<N>,
        items: &[N],
        calls: &Cell<u32>,
        depth: u32,
    ) -> Option<N> {
        // A call whose value is the result replaces this one.
        loop {
            if calls.replace(calls.get() + 1) >= MOST_CALLS || depth > DEEPEST {
                return None;
            }
            for (_, value) in &self.named {
                vars.push(value.value_with(&vars, items)?);
            }
            let recur = |to: &[N]| self.call(to.to_vec(), items, calls, depth + 1);
            let scope = Scope { vars: &vars, items, member: None, recur: &recur };
            let mut result = &self.body;
            while let Expr::If(parts) = result {
                result = &parts[if scope.value(&parts[0])?.is_true() { 1 } else { 2 }];
            }
            let Expr::Recur(arguments) = result else { return scope.value(result) };
            vars = scope.values(arguments)?;
        }
    }
}

impl<N: Number> Scope<'_, N> {
    fn value(&self, expr: &Expr) -> Option<N> {
        match expr {
            Expr::Int(value) => Some((*value).into()),
            Expr::Var(index) => self.vars.get(*index).cloned(),
            Expr::Item => self.member.map(|(item, _)| item.clone()),
            Expr::Place => self.member.map(|(_, place)| (place as i64).into()),
            Expr::Unary(op, operand) => N::unary(*op, &self.value(operand)?),
            Expr::Binary(op, left, right) => match (op, self.value(left)?) {
                (Binary::And, left) if !left.is_true() => Some(0.into()),
                (Binary::Or, left) if left.is_true() => Some(1.into()),
                (_, left) => N::binary(*op, &left, &self.value(right)?),
            },
            Expr::If(parts) => {
                self.value(&parts[if self.value(&parts[0])?.is_true() { 1 } else { 2 }])
            }
            Expr::Pick(list, index) => {
                let index = usize::try_from(self.value(index)?.small()?).ok()?;
                list.get(index).map(|&value| value.into())
            }
            Expr::Recur(arguments) => (self.recur)(&self.values(arguments)?),
            Expr::Fold(fold) => self.fold(fold),
        }
    }

    fn values(&self, exprs: &[Expr]) -> Option<Vec<N>> {
        exprs.iter().map(|expr| self.value(expr)).collect()
    }

    fn fold(&self, fold: &Fold) -> Option<N> {
        let mut members = self.members(&fold.series)?;
        // A total within a comparison is the same for every member.
        if let Expr::Binary(op, item, total) = &fold.term
            && let (Expr::Item, Expr::Fold(_), false) = (&**item, &**total, members.is_empty())
        {
            let total = self.value(total)?;
            let terms = members.iter().map(|member| N::binary(*op, member, &total));
            return fold.gather.of(terms.collect::<Option<_>>()?);
        }
        for (place, member) in members.iter_mut().enumerate() {
            *member = Scope { member: Some((member, place)), ..*self }.value(&fold.term)?;
        }
        fold.gather.of(members)
    }

    fn members(&self, series: &Series) -> Option<Vec<N>> {
        let members = match &series.exponents_of {
            None => self.items.to_vec(),
            Some(number) => {
                let factors = factors(self.value(number)?.big().to_u128()?)?;
                factors.into_values().map(|exponent| (exponent as i64).into()).collect()
            }
        };
        series.arrange(members)
    }
}

impl Series {
    /// All the steps that follow the choice of members.
    pub fn arrange<N: Number>(&self, mut members: Vec<N>) -> Option<Vec<N>> {
        if self.sorted {
            members.sort_unstable();
        }
        for place in (1..members.len()).rev().filter(|_| self.gaps) {
            members[place] = N::binary(Binary::Sub, &members[place], &members[place - 1])?;
        }
        if self.reversed {
            members.reverse();
        }
        Some(match self.alternate {
            Some(first) => members.into_iter().skip(first.into()).step_by(2).collect(),
            None => members,
        })
    }
}
