//! What a variable holds while the position is unknown.

use std::rc::Rc;
use std::sync::Arc;

use grundy_model::arrays::{Choice, Lambda, Name, Term};
use grundy_rules::tree::Function;

pub(super) const INFINITY: &str = "math.inf";

/// Of a variable, or of an object that can change. No number is used twice.
pub(super) type Cell = usize;

#[derive(Clone, PartialEq)]
pub(super) enum Value {
    None,
    Int(Term),
    /// A string of one letter, by its code point.
    Letter(Term),
    /// A tree that is only passed on, or given to `moves`.
    Subtree(Term),
    Seq(Rc<Seq>),
    /// A list, a set, a dict or an iterator, which the cell holds.
    Object(Cell),
    /// Only ever in an object's cell: what an iterator will give, if these cells stay as they are.
    Lazy(Rc<Seq>, Rc<[(Cell, Value)]>),
    /// The first where the test holds, and else the second.
    Either(Term, Rc<[Value; 2]>),
    Function(Rc<Closure>),
    /// A builtin, a library member or a module.
    Named(Arc<str>),
    /// No position has a use for it.
    Never,
    /// It cannot be used, for this reason.
    Unknown(&'static str),
}

#[derive(Clone)]
pub(super) struct Closure {
    pub(super) function: Arc<Function>,
    pub(super) defaults: Vec<Value>,
    pub(super) captured: Vec<Capture>,
    pub(super) is_cached: bool,
}

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Capture {
    Live(Cell),
    /// One of the module's objects.
    Frozen(usize),
}

/// Any collection. A string has letters, and a dict has pairs, of which a key's last one counts.
#[derive(Clone, PartialEq)]
pub(super) struct Seq {
    pub(super) kind: Type,
    pub(super) nodes: Vec<Node>,
    pub(super) order: Order,
    pub(super) repeats: Repeats,
    /// The nodes give ints, each greater than the one before.
    pub(super) is_rising: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Type {
    Tuple,
    List,
    Text,
    Range,
    Set,
    FrozenSet,
    Dict,
    /// Also a view of a dict, if it is no object.
    Iterator,
}

/// Of the members.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Order {
    AsNodes,
    Ascending,
    Descending,
    Unknown,
}

/// How often a member comes.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Repeats {
    AsNodes,
    Once,
    Unknown,
}

/// Some members, in the form of a comprehension.
#[derive(Clone, PartialEq)]
pub(super) enum Node {
    /// It holds no [`Value::Object`].
    One(Value),
    If(Term, Vec<Node>, Vec<Node>),
    /// A counter or a row, whose name is used nowhere but within it.
    For(Choice, Vec<Node>),
    /// What the earlier turns of a loop have added, which cannot be read.
    Earlier(Name),
}

pub(super) type Change<'a> = &'a dyn Fn(&Term) -> Term;

impl PartialEq for Closure {
    fn eq(&self, other: &Self) -> bool {
        Arc::ptr_eq(&self.function, &other.function)
            && (&self.defaults, &self.captured) == (&other.defaults, &other.captured)
    }
}

impl Type {
    pub(super) fn is_set(self) -> bool {
        matches!(self, Type::Set | Type::FrozenSet)
    }

    pub(super) fn is_mutable(self) -> bool {
        matches!(self, Type::List | Type::Set | Type::Dict)
    }
}

impl Seq {
    pub(super) fn new(kind: Type, nodes: Vec<Node>) -> Self {
        let (order, repeats) = match kind.is_set() {
            true => (Order::Unknown, Repeats::Once),
            false => (Order::AsNodes, Repeats::AsNodes),
        };
        Self { kind, nodes, order, repeats, is_rising: false }
    }

    pub(super) fn of(kind: Type, items: impl IntoIterator<Item = Value>) -> Self {
        Self::new(kind, items.into_iter().map(Node::One).collect())
    }

    /// The same members, in another kind of collection.
    pub(super) fn cast(&self, kind: Type) -> Self {
        match kind.is_set() {
            true => Self { is_rising: self.is_rising, ..Self::new(kind, self.nodes.clone()) },
            false => Self { kind, ..self.clone() },
        }
    }

    /// Whether the nodes give just its members, in their order.
    pub(super) fn is_as_nodes(&self) -> bool {
        (self.order, self.repeats) == (Order::AsNodes, Repeats::AsNodes)
    }

    /// What the nodes give, if each gives one.
    pub(super) fn written(&self) -> Option<Vec<Value>> {
        ones(&self.nodes)
    }

    /// With the members of `more` after its own.
    pub(super) fn joined(&self, more: &Self) -> Self {
        if self.nodes.is_empty() {
            return more.cast(self.kind);
        } else if more.nodes.is_empty() {
            return self.clone();
        }
        let mut all = Self::new(self.kind, [&self.nodes[..], &more.nodes].concat());
        all.blur(self.order, self.repeats);
        all.blur(more.order, more.repeats);
        all
    }

    /// Forgets what is no longer sure, as some of its members came in this way.
    pub(super) fn blur(&mut self, order: Order, repeats: Repeats) {
        if order != Order::AsNodes {
            self.order = Order::Unknown;
        }
        if repeats != Repeats::AsNodes && !self.kind.is_set() {
            self.repeats = Repeats::Unknown;
        }
    }

    fn merged(test: &Term, a: &Self, b: &Self) -> Self {
        let shared = a.nodes.iter().zip(&b.nodes).take_while(|(a, b)| a == b).count();
        let (mut nodes, then, otherwise) =
            (a.nodes[..shared].to_vec(), &a.nodes[shared..], &b.nodes[shared..]);
        match (ones(then), ones(otherwise)) {
            (Some(a), Some(b)) if a.len() == b.len() => {
                nodes.extend(a.iter().zip(&b).map(|(a, b)| Node::One(Value::merged(test, a, b))));
            }
            _ => nodes.push(Node::If(test.clone(), then.to_vec(), otherwise.to_vec())),
        }
        let order = if a.order == b.order { a.order } else { Order::Unknown };
        let repeats = if a.repeats == b.repeats { a.repeats } else { Repeats::Unknown };
        Self { kind: a.kind, nodes, order, repeats, is_rising: a.is_rising && b.is_rising }
    }

    /// Whether to merge the two loses nothing that is known of both.
    fn is_like(&self, other: &Self) -> bool {
        let is_vague = |seq: &Self| seq.order == Order::Unknown || seq.repeats == Repeats::Unknown;
        self.kind == other.kind
            && ((self.order, self.repeats) == (other.order, other.repeats)
                || self.kind == Type::Iterator
                || is_vague(self)
                || is_vague(other))
    }

    fn map(&self, change: Change) -> Self {
        Self { nodes: Node::map(&self.nodes, change), ..*self }
    }
}

fn ones(nodes: &[Node]) -> Option<Vec<Value>> {
    let one = |node: &Node| if let Node::One(value) = node { Some(value.clone()) } else { None };
    nodes.iter().map(one).collect()
}

impl Node {
    /// What `body` gives at each int from `low` to before `high`.
    pub(super) fn counted<E>(
        low: impl Into<Term>,
        high: impl Into<Term>,
        body: impl FnOnce(&Term) -> Result<Vec<Node>, E>,
    ) -> Result<Self, E> {
        let (name, counter) = Term::fresh();
        Ok(Node::For(Choice::Counter { name, low: low.into(), high: high.into() }, body(&counter)?))
    }

    /// The body of a counter under a new name, which nothing else can hold.
    pub(super) fn opened(old: Name, body: &[Node]) -> (Name, Vec<Node>) {
        let (name, counter) = Term::fresh();
        (name, Node::map(body, &put(old, &counter)))
    }

    pub(super) fn when(test: Term, then: Vec<Node>) -> Vec<Node> {
        match test.as_int() {
            Some(0) => Vec::new(),
            Some(_) => then,
            None => vec![Node::If(test, then, Vec::new())],
        }
    }

    pub(super) fn map(nodes: &[Node], change: Change) -> Vec<Node> {
        let mut all = Vec::new();
        for node in nodes {
            match node {
                Node::One(value) => all.push(Node::One(value.map(change))),
                Node::If(test, then, otherwise) => match change(test) {
                    test if test.is(0) => all.extend(Node::map(otherwise, change)),
                    test if test.is(1) => all.extend(Node::map(then, change)),
                    test => {
                        all.push(Node::If(
                            test,
                            Node::map(then, change),
                            Node::map(otherwise, change),
                        ));
                    }
                },
                Node::For(choice, body) => {
                    all.push(Node::For(choice.map_terms(change), Node::map(body, change)));
                }
                Node::Earlier(_) => all.push(node.clone()),
            }
        }
        all
    }

    /// Every value that the nodes may give, whatever the choices. `None` if some cannot be read.
    pub(super) fn leaves(nodes: &[Node]) -> Option<Vec<&Value>> {
        let mut all = Vec::new();
        for node in nodes {
            match node {
                Node::One(value) => all.extend(value.sides()),
                Node::If(_, a, b) => all.extend([Node::leaves(a)?, Node::leaves(b)?].concat()),
                Node::For(_, body) => all.extend(Node::leaves(body)?),
                Node::Earlier(_) => return None,
            }
        }
        Some(all)
    }

    fn weigh(nodes: &[Node], weight: &dyn Fn(&Term) -> u64) -> u64 {
        let place = Term::from(0);
        let own = |node: &Node| match node {
            Node::One(value) => value.weigh(weight),
            Node::If(test, a, b) => weight(test) + Node::weigh(a, weight) + Node::weigh(b, weight),
            Node::For(choice, body) => {
                Node::weigh(body, weight)
                    + match choice {
                        Choice::Counter { low, high, .. } => weight(low) + weight(high),
                        Choice::Row { span, count, .. } => weight(span) + weight(&count.at(&place)),
                        Choice::Test(test) => weight(test),
                    }
            }
            Node::Earlier(_) => weight(&0.into()),
        };
        nodes.iter().map(own).sum()
    }
}

/// With this term for the variable.
pub(super) fn put(name: Name, value: &Term) -> impl Fn(&Term) -> Term + use<> {
    let vars = [(name, value.clone())];
    move |term| term.substitute(&vars, &[])
}

/// With another name for a counter or a row.
pub(super) fn rename(old: Name, new: Name) -> impl Fn(&Term) -> Term {
    let (vars, arrays) = ([(old, Term::var(new))], [(old, Lambda::new(|at| Term::entry(new, at)))]);
    move |term| term.substitute(&vars, &arrays)
}

impl From<Seq> for Value {
    fn from(seq: Seq) -> Self {
        match (seq.kind, &seq.nodes[..]) {
            (Type::Text, [Node::One(letter)]) if seq.is_as_nodes() => letter.clone(),
            _ => Value::Seq(Rc::new(seq)),
        }
    }
}

impl From<Term> for Value {
    fn from(term: Term) -> Self {
        Value::Int(term)
    }
}

impl Value {
    pub(super) fn int(int: impl Into<Term>) -> Self {
        Value::Int(int.into())
    }

    pub(super) fn tuple(items: impl IntoIterator<Item = Value>) -> Self {
        Seq::of(Type::Tuple, items).into()
    }

    pub(super) fn text(text: &str) -> Self {
        let letter = |letter: char| Value::Letter(i64::from(u32::from(letter)).into());
        Seq::of(Type::Text, text.chars().map(letter)).into()
    }

    pub(super) fn as_seq(&self) -> Option<Rc<Seq>> {
        match self {
            Value::Seq(seq) => Some(seq.clone()),
            Value::Letter(_) => Some(Rc::new(Seq::of(Type::Text, [self.clone()]))),
            _ => None,
        }
    }

    pub(super) fn scalar(&self) -> Option<&Term> {
        if let Value::Int(term) | Value::Letter(term) = self { Some(term) } else { None }
    }

    /// A letter if this is one, and else an int.
    pub(super) fn like(&self, term: Term) -> Self {
        if matches!(self, Value::Letter(_)) { Value::Letter(term) } else { Value::Int(term) }
    }

    /// Whether both are ints, or both letters.
    pub(super) fn is_like(&self, other: &Self) -> bool {
        matches!(
            (self, other),
            (Value::Int(_), Value::Int(_)) | (Value::Letter(_), Value::Letter(_))
        )
    }

    pub(super) fn is_infinite(&self) -> bool {
        matches!(self, Value::Named(name) if **name == *INFINITY)
    }

    /// Each value that it may be.
    pub(super) fn sides(&self) -> Vec<&Value> {
        match self {
            Value::Either(_, sides) => sides.iter().flat_map(Value::sides).collect(),
            Value::Never => Vec::new(),
            _ => vec![self],
        }
    }

    pub(super) fn merged(test: &Term, then: &Self, otherwise: &Self) -> Self {
        match (then, otherwise) {
            _ if test.is(0) => otherwise.clone(),
            _ if test.is(1) || then == otherwise => then.clone(),
            (Value::Never, only) | (only, Value::Never) => only.clone(),
            (Value::Unknown(_), Value::Unknown(_)) => then.clone(),
            (Value::Int(a), Value::Int(b)) => Value::Int(test.choose(a, b)),
            (Value::Letter(a), Value::Letter(b)) => Value::Letter(test.choose(a, b)),
            (Value::Subtree(a), Value::Subtree(b)) => Value::Subtree(test.choose(a, b)),
            _ => match then.as_seq().zip(otherwise.as_seq()) {
                Some((a, b)) if a.is_like(&b) => Seq::merged(test, &a, &b).into(),
                _ => Value::Either(test.clone(), [then.clone(), otherwise.clone()].into()),
            },
        }
    }

    pub(super) fn map(&self, change: Change) -> Self {
        match self {
            Value::Int(term) => Value::Int(change(term)),
            Value::Letter(term) => Value::Letter(change(term)),
            Value::Subtree(term) => Value::Subtree(change(term)),
            Value::Seq(seq) => seq.map(change).into(),
            Value::Lazy(..) => Value::Unknown("an iterator that outlives its loop"),
            Value::Either(test, sides) => {
                Value::merged(&change(test), &sides[0].map(change), &sides[1].map(change))
            }
            Value::Function(closure) => Value::Function(Rc::new(Closure {
                defaults: closure.defaults.iter().map(|it| it.map(change)).collect(),
                ..Closure::clone(closure)
            })),
            _ => self.clone(),
        }
    }

    /// The sum of the weights of its terms. What has no term weighs as a constant does.
    fn weigh(&self, weight: &dyn Fn(&Term) -> u64) -> u64 {
        let all = |values: &[Value]| values.iter().map(|it| it.weigh(weight)).sum::<u64>();
        match self {
            Value::Int(term) | Value::Letter(term) | Value::Subtree(term) => weight(term),
            Value::Seq(seq) | Value::Lazy(seq, _) => {
                weight(&0.into()) + Node::weigh(&seq.nodes, weight)
            }
            Value::Either(test, sides) => weight(test) + all(&sides[..]),
            Value::Function(closure) if !closure.defaults.is_empty() => all(&closure.defaults),
            _ => weight(&0.into()),
        }
    }

    pub(super) fn size(&self) -> u64 {
        self.weigh(&|term| term.size().into())
    }

    pub(super) fn mentions(&self, name: Name) -> bool {
        self.weigh(&|term| term.mentions(name).into()) > 0
    }
}
