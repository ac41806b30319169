//! A law's text, read back into an expression.
//!
//! It is a walk of Python's syntax tree, which knows the table of operators by their names. Whatever
//! it gives is then judged against the rules, so it need not match Python where Python would raise.

use std::cell::Cell;
use std::ops::Range;

use grundy_model::expr::{Binary, Each, Expr, Fold, Gather, Notation, Seq, Step, Unary, View};
use grundy_model::{Argument, ArgumentKind};
use itertools::Itertools;
use ruff_python_ast::{self as ast, BoolOp, CmpOp, Expr as Node, UnaryOp};
use ruff_text_size::Ranged;

/// A longer text could nest more deeply than the stack allows.
const MOST_BYTES: usize = 2000;
const MOST_BRACKETS: usize = 40;
/// Chains of comparisons and `or` copy their operands, so the result is bounded too.
const MOST_NODES: usize = 4000;
/// An entry may be picked from so many at either end.
const MOST_PICKED: i64 = 16;

const LETTERS: &str = "a letter can only be compared with another, by `==` or `!=`";

/// Why a text is no law, and where.
#[derive(Debug)]
pub struct Slip {
    pub span: Range<usize>,
    pub cause: String,
}

type Read<T> = Result<T, Slip>;

#[derive(Clone)]
struct Reader<'a> {
    text: &'a str,
    arguments: &'a [Argument],
    constants: &'a [(String, i64)],
    /// The names that the innermost comprehension or lambda binds.
    bound: Vec<(&'a str, Expr)>,
    /// The lists that its items come from.
    over: Vec<Seq>,
    nodes: &'a Cell<usize>,
}

/// `text` is one Python expression, over the arguments and the constants.
pub fn read_law(text: &str, arguments: &[Argument], constants: &[(String, i64)]) -> Read<Expr> {
    let depths = text.chars().scan(0_usize, |depth, letter| {
        *depth = (*depth + usize::from("([{".contains(letter)))
            .saturating_sub(")]}".contains(letter).into());
        Some(*depth)
    });
    if text.len() > MOST_BYTES || depths.max() > Some(MOST_BRACKETS) {
        let cause =
            format!("a formula may have {MOST_BYTES} bytes, and brackets {MOST_BRACKETS} deep");
        return Err(Slip { span: 0..0, cause });
    }
    let (text, nodes) = (&text.replace(['\n', '\r'], " "), &Cell::new(0));
    let parsed = ruff_python_parser::parse_expression(text).map_err(|error| Slip {
        span: error.location.into(),
        cause: format!("this is no expression: {}", error.error),
    })?;
    Reader { text, arguments, constants, bound: Vec::new(), over: Vec::new(), nodes }
        .number(parsed.expr())
}

fn slip<T>(node: &impl Ranged, cause: impl Into<String>) -> Read<T> {
    Err(Slip { span: node.range().into(), cause: cause.into() })
}

fn literal(node: &Node) -> Option<i64> {
    match node {
        Node::NumberLiteral(number) => number.value.as_int()?.as_i64(),
        Node::BooleanLiteral(truth) => Some(truth.value.into()),
        Node::UnaryOp(unary) if unary.op == UnaryOp::USub => Some(-literal(&unary.operand)?),
        _ => None,
    }
}

fn entries(node: &Node) -> Option<&[Node]> {
    match node {
        Node::Tuple(tuple) => Some(&tuple.elts),
        Node::List(list) => Some(&list.elts),
        Node::Set(set) => Some(&set.elts),
        _ => None,
    }
}

/// The function's name, and its arguments.
fn call(node: &Node) -> Option<(&str, &[Node])> {
    let call = node.as_call_expr().filter(|call| call.arguments.keywords.is_empty())?;
    Some((call.func.as_name_expr()?.id.as_str(), &call.arguments.args))
}

fn gather_named(name: &str) -> Option<Gather> {
    let name = match name {
        "min" => Gather::Min.name(),
        "max" => Gather::Max.name(),
        _ => name,
    };
    Gather::ALL.iter().copied().find(|gather| gather.name() == name && gather.parameter().is_none())
}

/// The reduction that it calls, and of what.
fn gathering(node: &Node) -> Option<(Gather, &Node)> {
    let (name, [of]) = call(node)? else { return None };
    Some((gather_named(name)?, of))
}

fn name_of(node: &Node) -> Option<&str> {
    Some(node.as_name_expr()?.id.as_str())
}

fn parameters(lambda: &ast::ExprLambda) -> impl Iterator<Item = &str> {
    let all = lambda.parameters.iter().flat_map(|parameters| parameters.iter());
    all.map(|parameter| parameter.name().as_str())
}

/// A comprehension's term and loops.
fn loops_of(node: &Node) -> Option<(&Node, &[ast::Comprehension])> {
    match node {
        Node::ListComp(list) => Some((&list.elt, &list.generators)),
        Node::Generator(list) => Some((&list.elt, &list.generators)),
        _ => None,
    }
}

fn joined(op: Binary, all: impl Iterator<Item = Read<Expr>>) -> Read<Expr> {
    all.process_results(|all| all.reduce(|a, b| Expr::binary(op, a, b)).unwrap_or(Expr::Int(0)))
}

impl<'a> Reader<'a> {
    fn count(&self, node: &Node, more: usize) -> Read<()> {
        self.nodes.set(self.nodes.get() + more);
        if self.nodes.get() > MOST_NODES { slip(node, "this formula is too large") } else { Ok(()) }
    }

    fn is_letter(&self, expr: &Expr) -> bool {
        match expr {
            Expr::Letter(_) => true,
            Expr::Item(index) => {
                self.over.get(usize::from(*index)).is_some_and(|list| self.has_letters(list))
            }
            Expr::Fold(fold) => {
                matches!(&**fold, Fold::Reduce(gather, list) if *gather != Gather::Len && self.has_letters(list))
            }
            _ => false,
        }
    }

    fn has_letters(&self, list: &Seq) -> bool {
        let mut sequences =
            self.arguments.iter().filter(|argument| argument.kind != ArgumentKind::Int);
        match list {
            Seq::Argument(index, View::Entries | View::Field(_)) => {
                sequences.nth(*index).is_some_and(Argument::has_letters)
            }
            Seq::Step(Step::Counts | Step::RunLengths | Step::Digits, _) => false,
            Seq::Step(_, list) => self.has_letters(list),
            Seq::Each(each) => {
                Self { over: each.over.clone(), ..self.unbound() }.is_letter(&each.term)
            }
            _ => false,
        }
    }

    /// A list that holds no letters.
    fn numbers(&self, node: &'a Node) -> Read<Seq> {
        let list = self.list(node)?;
        if self.has_letters(&list) { slip(node, LETTERS) } else { Ok(list) }
    }

    /// Whether two ints are equal, or two letters.
    fn equality(&self, node: &Node, a: Expr, b: Expr, is_letter: bool) -> Read<Expr> {
        if is_letter == self.is_letter(&b) {
            Ok(Expr::binary(Binary::Equal, a, b))
        } else {
            slip(node, LETTERS)
        }
    }

    /// For each member of a list, whether it is this item.
    fn matches(&self, list: &'a Node, item: &'a Node) -> Read<Seq> {
        let (list, outer) = (self.list(list)?, self.unbound());
        let is_it =
            outer.equality(item, Expr::Item(0), outer.int(item)?, self.has_letters(&list))?;
        Ok(list.each(is_it))
    }

    fn int(&self, node: &'a Node) -> Read<Expr> {
        self.count(node, 1)?;
        Ok(match node {
            _ if let Some(value) = literal(node) => Expr::Int(value),
            Node::StringLiteral(text)
                if let Ok(letter) = text.value.to_str().chars().exactly_one() =>
            {
                Expr::Letter(letter)
            }
            Node::Name(name) => return self.named(name),
            Node::UnaryOp(unary) => {
                let operand = self.number(&unary.operand)?;
                match unary.op {
                    UnaryOp::Not => operand.negation(),
                    UnaryOp::USub => Expr::unary(Unary::Neg, operand),
                    UnaryOp::UAdd => operand,
                    UnaryOp::Invert => Expr::binary(Binary::Sub, Expr::Int(-1), operand),
                }
            }
            Node::BinOp(binary) => {
                let Some(&op) = Binary::ALL.iter().find(|op| op.name() == binary.op.as_str())
                else {
                    return slip(node, "a law works on ints; `//` divides and rounds down");
                };
                let (a, b) = (self.number(&binary.left)?, self.number(&binary.right)?);
                let is_constant = matches!((&a, &b), (Expr::Int(_), Expr::Int(_)));
                let expr = Expr::binary(op, a, b);
                is_constant.then(|| expr.value(&[])).flatten().map_or(expr, Expr::Int)
            }
            Node::BoolOp(logic) => {
                let operands: Vec<Expr> =
                    logic.values.iter().map(|operand| self.number(operand)).try_collect()?;
                self.count(node, operands.iter().filter(|a| !a.is_truth()).map(Expr::size).sum())?;
                let join = |a: Expr, b: Expr| match (logic.op, b.is_truth()) {
                    (BoolOp::And, true) => Expr::binary(Binary::And, a, b),
                    (BoolOp::Or, true) if a.is_truth() => Expr::binary(Binary::Or, a, b),
                    (BoolOp::And, _) => Expr::choice(a, b, Expr::Int(0)),
                    (BoolOp::Or, _) => Expr::choice(a.clone(), a, b),
                };
                // Joined from the right, no operand is copied more than once.
                operands.into_iter().rev().reduce(|b, a| join(a, b)).unwrap_or(Expr::Int(0))
            }
            Node::Compare(compare) => {
                let sides =
                    [&*compare.left].into_iter().chain(&compare.comparators).tuple_windows();
                joined(
                    Binary::And,
                    sides.zip(&compare.ops).map(|((a, b), &op)| self.comparison(op, a, b)),
                )?
            }
            Node::If(choice) => {
                let (test, then, otherwise) = (
                    self.number(&choice.test)?,
                    self.number(&choice.body)?,
                    self.number(&choice.orelse)?,
                );
                let are_truths = then.is_truth() && otherwise.is_truth();
                let choice = Expr::choice(test, then, otherwise);
                if are_truths {
                    Expr::binary(Binary::Unequal, choice, Expr::Int(0))
                } else {
                    choice
                }
            }
            Node::Subscript(index) => self.picked(index)?,
            Node::Call(method)
                if let (Node::Attribute(name), [item]) =
                    (&*method.func, &*method.arguments.args)
                    && name.attr.as_str() == "count" =>
            {
                self.matches(&name.value, item)?.reduce(Gather::Sum)
            }
            Node::Call(method)
                if let (Node::Attribute(name), []) = (&*method.func, &*method.arguments.args) =>
            {
                let op = match name.attr.as_str() {
                    "bit_count" => Unary::Popcount,
                    "bit_length" => Unary::BitLength,
                    _ => return slip(name, "a law has no such method"),
                };
                Expr::unary(op, self.number(&name.value)?)
            }
            _ if let Some((name, operands)) = call(node) => self.called(node, name, operands)?,
            _ => return slip(node, "a law cannot hold this"),
        })
    }

    /// An int that is no letter.
    fn number(&self, node: &'a Node) -> Read<Expr> {
        let int = self.int(node)?;
        if self.is_letter(&int) { slip(node, LETTERS) } else { Ok(int) }
    }

    fn named(&self, name: &ast::ExprName) -> Read<Expr> {
        let id = name.id.as_str();
        let mut ints = self.arguments.iter().filter(|argument| argument.kind == ArgumentKind::Int);
        let bound =
            self.bound.iter().find(|(known, _)| *known == id).map(|(_, value)| value.clone());
        let constant = || {
            self.constants.iter().find(|(known, _)| known == id).map(|&(_, value)| Expr::Int(value))
        };
        let found = bound
            .or_else(|| ints.position(|argument| argument.name == id).map(Expr::Var))
            .or_else(constant);
        found.map_or_else(|| slip(name, format!("`{id}` is no int here")), Ok)
    }

    fn comparison(&self, op: CmpOp, a: &'a Node, b: &'a Node) -> Read<Expr> {
        let ordered = |op, a, b| Ok(Expr::binary(op, self.number(a)?, self.number(b)?));
        match op {
            CmpOp::Eq => {
                let left = self.int(a)?;
                let is_letter = self.is_letter(&left);
                self.equality(b, left, self.int(b)?, is_letter)
            }
            CmpOp::Lt => ordered(Binary::Less, a, b),
            CmpOp::LtE => ordered(Binary::AtMost, a, b),
            CmpOp::Gt => ordered(Binary::Less, b, a),
            CmpOp::GtE => ordered(Binary::AtMost, b, a),
            CmpOp::In => match entries(b) {
                Some(all) => {
                    joined(Binary::Or, all.iter().map(|b| self.comparison(CmpOp::Eq, a, b)))
                }
                None => Ok(self.matches(b, a)?.reduce(Gather::Any)),
            },
            CmpOp::NotEq | CmpOp::NotIn => Ok(self.comparison(op.negate(), a, b)?.negation()),
            CmpOp::Is | CmpOp::IsNot => slip(b, "compare with `==`, and not with `is`"),
        }
    }

    fn picked(&self, index: &'a ast::ExprSubscript) -> Read<Expr> {
        if let Some(table) =
            entries(&index.value).and_then(|all| all.iter().map(literal).collect::<Option<_>>())
        {
            return Ok(Expr::Pick(table, self.number(&index.slice)?.into()));
        }
        let list = self.list(&index.value)?;
        let (step, count, end) = match literal(&index.slice) {
            Some(place @ 0..MOST_PICKED) => (Step::Rest, place, Gather::First),
            Some(place @ ..0) if place >= -MOST_PICKED => (Step::Front, -1 - place, Gather::Last),
            Some(..0) => {
                return slip(&*index.slice, "a law counts back only a few places from the end");
            }
            _ => return Ok(list.at(self.unbound().number(&index.slice)?)),
        };
        Ok((0..count).fold(list, |list, _| list.then(step)).reduce(end))
    }

    fn called(&self, node: &'a Node, name: &str, operands: &'a [Node]) -> Read<Expr> {
        let binary = Binary::ALL
            .iter()
            .find(|op| op.name() == name)
            .or((name == "xor").then_some(&Binary::Xor));
        Ok(match (name, operands) {
            (_, [a]) if let Some(&op) = Unary::ALL.iter().find(|op| op.name() == name) => {
                Expr::unary(op, self.number(a)?)
            }
            (_, [list]) if let Some(gather) = gather_named(name) => match gather {
                Gather::Len | Gather::First | Gather::Last | Gather::Min | Gather::Max => {
                    self.list(list)?.reduce(gather)
                }
                _ => self.numbers(list)?.reduce(gather),
            },
            (_, [_, _, more @ ..])
                if let Some(&op) =
                    binary.filter(|op| more.is_empty() || op.operator().commutes) =>
            {
                joined(op, operands.iter().map(|operand| self.number(operand)))?
            }
            ("int", [a]) => match self.number(a)? {
                truth if truth.is_truth() => Expr::choice(truth, Expr::Int(1), Expr::Int(0)),
                number => number,
            },
            ("bool", [a]) => self.number(a)?.truth(),
            ("all", [list]) => {
                self.numbers(list)?.each(Expr::Item(0).negation()).reduce(Gather::Any).negation()
            }
            ("reduce", [Node::Name(op), list]) if op.id.as_str() == "xor" => {
                self.numbers(list)?.reduce(Gather::Xor)
            }
            ("columns", [list, modulus])
                if let Expr::Int(modulus @ 2..1_000_000) = self.int(modulus)? =>
            {
                self.numbers(list)?.reduce(Gather::Columns(modulus as u32))
            }
            ("carry", [list, Node::Lambda(step)]) => {
                let bound = parameters(step).zip([Expr::State, Expr::Item(0)]).collect();
                let list = self.list(list)?;
                let inner = Self { bound, over: vec![list.clone()], ..self.clone() };
                Fold::Carry(list, inner.number(&step.body)?).into()
            }
            ("from_leaves", [parents, Node::Lambda(combine), labels @ ..]) if labels.len() < 2 => {
                self.up_a_tree(parents, combine, labels.first())?.into()
            }
            _ => return slip(node, format!("a law has no function `{name}` of these arguments")),
        })
    }

    fn up_a_tree(
        &self,
        parents: &'a Node,
        combine: &'a ast::ExprLambda,
        labels: Option<&'a Node>,
    ) -> Read<Fold> {
        let outer = self.unbound();
        let (parents, labels) =
            (outer.numbers(parents)?, labels.map(|labels| outer.numbers(labels)).transpose()?);
        if let Some((own, children)) = parameters(combine).collect_tuple()
            && let Some((gather, terms)) = gathering(&combine.body)
            && !gather.is_ordered()
            && let Some((term, [ast::Comprehension { target, iter, ifs, .. }])) = loops_of(terms)
            && let Some([label, state]) = entries(target)
            && let Some((label, state)) = name_of(label).zip(name_of(state))
            && name_of(iter) == Some(children)
            && ifs.is_empty()
        {
            let mut bound = vec![(state, Expr::State)];
            bound
                .extend(labels.iter().flat_map(|_| [(label, Expr::Item(0)), (own, Expr::Item(1))]));
            let term = Self { bound, ..outer }.number(term)?;
            return Ok(Fold::FromLeaves { parents, labels, gather, term });
        }
        slip(combine, "write this as `lambda y, children: xor(... for x, state in children)`")
    }

    /// A fold within a term cannot see that term's members.
    fn unbound(&self) -> Self {
        Self { bound: Vec::new(), over: Vec::new(), ..*self }
    }

    fn list(&self, node: &'a Node) -> Read<Seq> {
        let step = |spelling: &str| {
            Step::ALL.iter().copied().find(|step| match step.operator().notation {
                Notation::Pattern { text, .. } => text[1..] == *spelling,
                _ => step.operator().name == spelling,
            })
        };
        Ok(match (node, call(node)) {
            (Node::Name(_), _) => self.view(node, View::Entries, false)?,
            _ if let Some((term, loops)) = loops_of(node) => self.comprehension(term, loops)?,
            (Node::Subscript(slice), _) => {
                let spelling =
                    format!("[{}]", self.text[Range::from(slice.slice.range())].replace(' ', ""));
                let Some(step) = step(&spelling.replace("[0:", "[:")) else {
                    return slip(&*slice.slice, "a law has no such slice");
                };
                self.list(&slice.value)?.then(step)
            }
            (_, Some((name, [of]))) if let Some(step) = step(name) => {
                let list = self.list(of)?;
                let takes_any = matches!(
                    step,
                    Step::Sorted
                        | Step::Distinct
                        | Step::Counts
                        | Step::RunLengths
                        | Step::RunHeads
                        | Step::Unpaired
                );
                if !takes_any && self.has_letters(&list) != (step == Step::Digits) {
                    return slip(of, format!("`{name}` does not take such a list"));
                }
                list.then(step)
            }
            (_, Some(("set", [list]))) => self.list(list)?.then(Step::Distinct),
            (_, Some(("reversed", [list]))) => self.list(list)?.then(Step::Reversed),
            (_, Some(("list" | "tuple", [list]))) => self.list(list)?,
            (_, Some(("exponents", [number]))) => {
                Seq::Exponents(self.unbound().number(number)?.into())
            }
            (_, Some(("rooted", [ends, root]))) => {
                Seq::Rooted(self.numbers(ends)?.into(), self.unbound().number(root)?.into())
            }
            (_, Some(("field", [rows, place])))
                if let Some(place @ 0..MOST_PICKED) = literal(place) =>
            {
                self.view(rows, View::Field(place as u8), true)?
            }
            (_, Some((name, [rows]))) => {
                let views =
                    [View::Entries, View::Rows, View::Columns, View::Lengths, View::Parents];
                let Some(view) = views.into_iter().find(|view| view.name() == name) else {
                    return slip(node, format!("a law has no function `{name}` that gives a list"));
                };
                self.view(rows, view, view != View::Parents)?
            }
            _ => return slip(node, "this is no list that a law can hold"),
        })
    }

    fn view(&self, node: &Node, view: View, has_rows: bool) -> Read<Seq> {
        let sequences = self.arguments.iter().filter(|argument| argument.kind != ArgumentKind::Int);
        let is_it = |(_, argument): &(usize, &Argument)| {
            node.as_name_expr().is_some_and(|name| name.id.as_str() == argument.name)
                && argument.kind.has_rows() == has_rows
                && (argument.kind == ArgumentKind::Tree) == (view == View::Parents)
        };
        match sequences.enumerate().find(is_it) {
            Some((index, _)) => Ok(Seq::Argument(index, view)),
            None => slip(node, "this is no argument that gives such a list"),
        }
    }

    fn comprehension(&self, term: &'a Node, loops: &'a [ast::Comprehension]) -> Read<Seq> {
        let [ast::Comprehension { target, iter, ifs, .. }] = loops else {
            return slip(term, "a law has one `for` in each list");
        };
        let (mut inner, mut over) = (self.unbound(), Vec::new());
        if let Some(("groups", [keys, values])) = call(iter) {
            let is_group = |node| name_of(node).is_some_and(|name| name_of(target) == Some(name));
            return match gathering(term) {
                Some((gather, of)) if is_group(of) && ifs.is_empty() => {
                    Ok(Seq::Groups(gather, [inner.numbers(keys)?, inner.numbers(values)?].into()))
                }
                _ => slip(term, "a law makes one number of each whole group, as `sum(group)` does"),
            };
        }
        let mut waiting = vec![(target, iter)];
        while let Some((target, list)) = waiting.pop() {
            match (entries(target), call(list)) {
                (Some([Node::Name(place), rest]), Some(("enumerate", [list]))) => {
                    inner.bound.push((place.id.as_str(), Expr::Place));
                    waiting.push((rest, list));
                }
                (Some(names), Some(("zip", lists))) if names.len() == lists.len() => {
                    waiting.extend(names.iter().zip(lists).rev())
                }
                _ if let (Node::Name(name), ..Each::MOST_LISTS) = (target, over.len()) => {
                    inner.bound.push((name.id.as_str(), Expr::Item(over.len() as u8)));
                    over.push(self.unbound().list(list)?);
                }
                _ => {
                    return slip(
                        target,
                        "a law's `for` runs over up to three lists, by `zip` and `enumerate`",
                    );
                }
            }
        }
        if over.is_empty() {
            return slip(iter, "this has no list");
        }
        inner.over.clone_from(&over);
        let test = (!ifs.is_empty())
            .then(|| joined(Binary::And, ifs.iter().map(|test| inner.number(test))))
            .transpose()?;
        Ok(Seq::Each(Each { over, term: inner.int(term)?, test }.into()))
    }
}
