//! `match`, as the `if` and `elif` that it stands for.

use std::sync::Arc;

use ruff_python_ast::{self as ast, Pattern};

use super::Lowering;
use crate::error::Run;
use crate::tree::{CompareOp, Expr, ExprKind, Slice, Span, Stmt, Var};

/// The types that a sequence pattern takes.
const SEQUENCES: [&str; 4] = ["tuple", "list", "range", "collections.deque"];
/// The types whose one positional pattern is matched with the whole value.
const WHOLES: [&str; 11] = [
    "bool",
    "bytearray",
    "bytes",
    "dict",
    "float",
    "frozenset",
    "int",
    "list",
    "set",
    "str",
    "tuple",
];

/// The part of the subject that a pattern is matched with.
#[derive(Clone, Copy)]
enum Part<'a> {
    Whole(Var),
    /// The index is negative after a star.
    Item(&'a Part<'a>, i64),
    /// All but so many at each end.
    Middle(&'a Part<'a>, i64, i64),
    Entry(&'a Part<'a>, &'a ast::Expr),
    Field(&'a Part<'a>, &'a str),
    /// What a class pattern takes at this place.
    Positional(&'a Part<'a>, &'a ast::Expr, i64),
}

/// A pattern matches if all its tests hold, in order. It then gives each name its value.
#[derive(Default)]
struct Matcher {
    tests: Vec<Expr>,
    captures: Vec<(Arc<str>, Expr)>,
}

impl Lowering<'_> {
    pub(super) fn choose(&mut self, choice: &ast::StmtMatch, out: &mut Vec<Stmt>) -> Run<()> {
        let (subject, value) = (self.temporary(), self.expr(&choice.subject)?);
        out.push(Stmt::assign(subject, value));
        out.extend(self.cases(&choice.cases, subject)?);
        Ok(())
    }

    fn cases(&mut self, cases: &[ast::MatchCase], subject: Var) -> Run<Vec<Stmt>> {
        let Some((case, rest)) = cases.split_first() else { return Ok(Vec::new()) };
        let (span, mut matcher) = (self.span(&case.pattern), Matcher::default());
        self.pattern(&case.pattern, Part::Whole(subject), &mut matcher)?;
        let Matcher { mut tests, captures } = matcher;
        let mut then: Vec<Stmt> =
            captures.into_iter().map(|(name, it)| Stmt::assign(self.variable(&name), it)).collect();
        let body = self.block(&case.body)?;
        let mut out = Vec::new();
        match self.optional(case.guard.as_deref())? {
            // The names stay bound even if the guard then fails.
            Some(guard) if !then.is_empty() => {
                let matched = self.temporary();
                let flag = || Expr { span, kind: ExprKind::Var(matched) };
                out.push(Stmt::assign(matched, all(span, tests)));
                out.push(Stmt::branch(flag(), std::mem::take(&mut then), Vec::new()));
                tests = vec![flag(), guard];
            }
            guard => tests.extend(guard),
        }
        then.extend(body);
        let otherwise = self.nested(case, 1, |this| this.cases(rest, subject))?;
        out.extend(match tests.is_empty() {
            true => then,
            false => vec![Stmt::branch(all(span, tests), then, otherwise)],
        });
        Ok(out)
    }

    fn pattern(&mut self, pattern: &Pattern, part: Part, into: &mut Matcher) -> Run<()> {
        let span = self.span(pattern);
        self.nested(pattern, 2, |this| {
            match pattern {
                Pattern::MatchValue(it) => {
                    let value = this.expr(&it.value)?;
                    into.tests.push(this.part(part, span)?.compare(CompareOp::Eq, value));
                }
                Pattern::MatchSingleton(it) => {
                    let kind = match it.value {
                        ast::Singleton::None => ExprKind::None,
                        value => ExprKind::Bool(value == ast::Singleton::True),
                    };
                    into.tests
                        .push(this.part(part, span)?.compare(CompareOp::Is, Expr { span, kind }));
                }
                Pattern::MatchAs(ast::PatternMatchAs { pattern: Some(inner), .. }) => {
                    this.pattern(inner, part, into)?
                }
                Pattern::MatchAs(_) | Pattern::MatchStar(_) => {}
                Pattern::MatchSequence(it) => this.sequence(&it.patterns, part, span, into)?,
                Pattern::MatchMapping(it) => this.mapping(it, part, into)?,
                Pattern::MatchClass(it) => this.instance(it, part, into)?,
                Pattern::MatchOr(it) => this.alternatives(&it.patterns, part, span, into)?,
            }
            if let Pattern::MatchAs(ast::PatternMatchAs { name: Some(name), .. })
            | Pattern::MatchStar(ast::PatternMatchStar { name: Some(name), .. }) = pattern
            {
                into.captures.push((name.as_str().into(), this.part(part, span)?));
            }
            Ok(())
        })
    }

    fn sequence(
        &mut self,
        items: &[Pattern],
        part: Part,
        span: Span,
        into: &mut Matcher,
    ) -> Run<()> {
        let types = SEQUENCES.map(|name| Expr { span, kind: ExprKind::Builtin(name.into()) });
        into.tests.push(is_instance(self.part(part, span)?, Expr::tuple(span, types)));
        let (star, count) = (items.iter().position(Pattern::is_match_star), items.len() as i64);
        let (op, least) =
            if star.is_some() { (CompareOp::Ge, count - 1) } else { (CompareOp::Eq, count) };
        let length = Expr::call_builtin(span, "len", vec![self.part(part, span)?]);
        into.tests.push(length.compare(op, int(span, least)));
        (0..).zip(items).try_for_each(|(index, item)| {
            let inner = match star.map(|star| star as i64) {
                Some(star) if index == star => Part::Middle(&part, star, count - 1 - star),
                Some(star) if index > star => Part::Item(&part, index - count),
                _ => Part::Item(&part, index),
            };
            self.pattern(item, inner, into)
        })
    }

    fn mapping(
        &mut self,
        it: &ast::PatternMatchMapping,
        part: Part,
        into: &mut Matcher,
    ) -> Run<()> {
        let span = self.span(it);
        let dict = Expr { span, kind: ExprKind::Builtin("dict".into()) };
        into.tests.push(is_instance(self.part(part, span)?, dict));
        for (key, value) in it.keys.iter().zip(&it.patterns) {
            into.tests.push(self.expr(key)?.compare(CompareOp::In, self.part(part, span)?));
            self.pattern(value, Part::Entry(&part, key), into)?;
        }
        if let Some(rest) = &it.rest {
            let keys = it.keys.iter().map(|key| self.expr(key)).collect::<Run<Vec<_>>>()?;
            let args = vec![self.part(part, span)?, Expr::tuple(span, keys)];
            into.captures
                .push((rest.as_str().into(), Expr::call_builtin(span, "builtins._without", args)));
        }
        Ok(())
    }

    fn instance(&mut self, it: &ast::PatternMatchClass, part: Part, into: &mut Matcher) -> Run<()> {
        let class = self.expr(&it.cls)?;
        let is_whole = matches!(&class.kind, ExprKind::Builtin(name) if WHOLES.contains(&&**name));
        into.tests.push(is_instance(self.part(part, class.span)?, class));
        for (index, inner) in (0..).zip(&it.arguments.patterns) {
            self.pattern(
                inner,
                if is_whole { part } else { Part::Positional(&part, &it.cls, index) },
                into,
            )?;
        }
        let mut named = it.arguments.keywords.iter();
        named.try_for_each(|named| {
            let (span, kind) = (self.span(named), ExprKind::Str(named.attr.as_str().into()));
            let args = vec![self.part(part, span)?, Expr { span, kind }];
            into.tests.push(Expr::call_builtin(span, "hasattr", args));
            self.pattern(&named.pattern, Part::Field(&part, &named.attr), into)
        })
    }

    /// The first that matches gives the names their values, so each records whether it did.
    fn alternatives(
        &mut self,
        each: &[Pattern],
        part: Part,
        span: Span,
        into: &mut Matcher,
    ) -> Run<()> {
        let (first, rest) = match each {
            [only] => return self.pattern(only, part, into),
            _ => each.split_at(each.len() / 2),
        };
        let [mut left, mut right] = [Matcher::default(), Matcher::default()];
        self.alternatives(first, part, span, &mut left)?;
        self.alternatives(rest, part, span, &mut right)?;
        let mut test = all(span, left.tests);
        if !left.captures.is_empty() {
            let var = self.temporary();
            test = Expr { span, kind: ExprKind::Walrus { var, value: Box::new(test) } };
            for (name, then) in left.captures {
                let Some(index) = right.captures.iter().position(|other| other.0 == name) else {
                    return self.refuse(
                        &rest[0],
                        "these patterns bind different names",
                        "split the case",
                    );
                };
                let [test, then, otherwise] =
                    [Expr { span, kind: ExprKind::Var(var) }, then, right.captures.remove(index).1]
                        .map(Box::new);
                into.captures
                    .push((name, Expr { span, kind: ExprKind::IfElse { test, then, otherwise } }));
            }
        }
        let kind = ExprKind::Or(Box::new(test), Box::new(all(span, right.tests)));
        into.tests.push(Expr { span, kind });
        Ok(())
    }

    fn part(&mut self, part: Part, span: Span) -> Run<Expr> {
        let kind = match part {
            Part::Whole(var) => ExprKind::Var(var),
            Part::Item(of, index) => ExprKind::Index {
                object: self.part(*of, span)?.into(),
                index: int(span, index).into(),
            },
            Part::Entry(of, key) => ExprKind::Index {
                object: self.part(*of, span)?.into(),
                index: self.expr(key)?.into(),
            },
            Part::Field(of, name) => {
                ExprKind::Attribute { object: self.part(*of, span)?.into(), name: name.into() }
            }
            Part::Positional(of, class, index) => {
                let args = vec![self.part(*of, span)?, self.expr(class)?, int(span, index)];
                return Ok(Expr::call_builtin(span, "_positional", args));
            }
            Part::Middle(of, before, after) => {
                let object = Expr::call_builtin(span, "list", vec![self.part(*of, span)?]).into();
                let stop = (after > 0).then(|| int(span, -after));
                let slice = Slice { start: Some(int(span, before)), stop, step: None }.into();
                ExprKind::Slice { object, slice }
            }
        };
        Ok(Expr { span, kind })
    }
}

fn int(span: Span, value: i64) -> Expr {
    Expr { span, kind: ExprKind::Int(value) }
}

fn is_instance(value: Expr, class: Expr) -> Expr {
    Expr::call_builtin(value.span, "isinstance", vec![value, class])
}

/// As a shallow tree.
fn all(span: Span, mut tests: Vec<Expr>) -> Expr {
    match tests.len() {
        0 | 1 => tests.pop().unwrap_or(Expr { span, kind: ExprKind::Bool(true) }),
        count => {
            let rest = tests.split_off(count / 2);
            all(span, tests).and(all(span, rest))
        }
    }
}
