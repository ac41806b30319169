//! The one lowering of a rule file, which the interpreter and the compiler both start from.
//!
//! Names are resolved, annotations and docstrings are gone, and `def`, `class`, `import`, decorators and
//! comprehensions are spelled with the few forms below. Code outside the subset is a call of the
//! builtin [`REFUSE`], so it is an error only if it runs.

mod walk;

use std::sync::Arc;

use grundy_core::Place;
use num_bigint::BigInt;

pub(crate) use self::walk::nested_nodes;
pub use self::walk::{Node, nodes};
use crate::error::VmError;
use crate::lower::Usage;

/// The builtin that fails with a message, and a help or None.
pub(crate) const REFUSE: &str = "_refuse";
/// The builtin that follows a refusal of code that might have changed any variable, as `exec` can.
pub(crate) const ANYTHING: &str = "_anything";

/// The builtin that is given the body of a class and its bases.
pub(crate) const RUN_CLASS: &str = "_run_class";

/// The global that holds the attributes of functions.
pub(crate) const FUNCTION_ATTRIBUTES: &str = "an attribute of a function";

/// Byte offsets into the rule file. Library code has empty spans.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Span {
    pub start: u32,
    pub end: u32,
}

#[derive(Debug, Default)]
pub struct Program {
    pub file: Arc<str>,
    pub text: Arc<str>,
    pub docstring: Option<String>,
    /// The names that [`Var::Global`] indexes.
    pub globals: Vec<Arc<str>>,
    /// The top level, with `--set` applied.
    pub body: Vec<Stmt>,
    pub(crate) usage: Usage,
    /// Globals that the body leaves unbound, as all that binds them is refused, and those refusals.
    pub(crate) refused: Vec<(u32, VmError)>,
    pub(crate) members: Vec<Members>,
    /// `KeyError` and its heirs.
    pub(crate) key_errors: Vec<Arc<str>>,
}

/// What a `NamedTuple` defines beside its fields, which is kept in a global as a class of its own.
#[derive(Debug)]
pub(crate) struct Members {
    pub(crate) class: Arc<str>,
    pub(crate) names: Vec<Arc<str>>,
    pub(crate) global: u32,
    /// The global that holds the tuple's type.
    pub(crate) owner: u32,
}

impl Members {
    pub(crate) fn has(&self, name: &str) -> bool {
        self.names.iter().any(|known| &**known == name)
    }
}

#[derive(Debug, Default)]
pub struct Function {
    pub name: Arc<str>,
    pub span: Span,
    /// Parameter `i` is local `i`.
    pub params: Vec<Param>,
    /// The names that [`Var::Local`] indexes.
    pub locals: Vec<Arc<str>>,
    /// For each [`Var::Free`], that variable as the enclosing function knows it. Never a global.
    pub captures: Vec<Var>,
    pub is_generator: bool,
    pub body: Vec<Stmt>,
}

#[derive(Debug)]
pub struct Param {
    pub name: Arc<str>,
    pub kind: ParamKind,
    /// An index into the defaults that the function was made with.
    pub default: Option<usize>,
    pub annotation: Annotation,
}

/// What a parameter's annotation says of how to read a typed word.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Annotation {
    Other,
    Str,
    /// A tuple or frozenset of strings alone.
    Strs,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ParamKind {
    PositionalOnly,
    Ordinary,
    /// `*rest`
    Rest,
    KeywordOnly,
    /// `**rest`
    Keywords,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Var {
    Local(u32),
    Free(u32),
    Global(u32),
}

#[derive(Debug)]
pub struct Stmt {
    pub span: Span,
    pub kind: StmtKind,
}

#[derive(Debug)]
pub enum StmtKind {
    Expr(Expr),
    Assign {
        targets: Vec<Target>,
        value: Expr,
    },
    Update {
        target: Target,
        op: BinaryOp,
        value: Expr,
    },
    Delete(Target),
    If {
        test: Expr,
        then: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    While {
        test: Expr,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    For {
        target: Target,
        iterable: Expr,
        body: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
    Break,
    Continue,
    Return(Option<Expr>),
    /// `yield` is only ever a statement, as nothing can be sent to a generator.
    Yield(Expr),
    YieldFrom(Expr),
    /// `raise`, or the failing side of an `assert`: the kind of exception, and its argument.
    Raise {
        kind: Arc<str>,
        message: Option<Expr>,
    },
    /// Any exception in `body` is put in `caught`, and `handler` runs in place of `otherwise`.
    Try {
        body: Vec<Stmt>,
        caught: Target,
        handler: Vec<Stmt>,
        otherwise: Vec<Stmt>,
    },
}

#[derive(Debug)]
pub enum Target {
    Var(Var),
    Index {
        object: Expr,
        index: Expr,
    },
    Slice {
        object: Expr,
        slice: Slice,
    },
    /// `star` is the index of the starred target.
    Unpack {
        span: Span,
        targets: Vec<Target>,
        star: Option<usize>,
    },
}

#[derive(Debug)]
pub struct Slice {
    pub start: Option<Expr>,
    pub stop: Option<Expr>,
    pub step: Option<Expr>,
}

#[derive(Debug)]
pub struct Expr {
    pub span: Span,
    pub kind: ExprKind,
}

#[derive(Debug)]
pub enum ExprKind {
    None,
    Bool(bool),
    Int(i64),
    /// Never a value that fits `Int`.
    Big(Arc<BigInt>),
    Float(f64),
    Str(Arc<str>),
    Var(Var),
    /// A builtin or a library member by its full name: `len`, `math.gcd`, `math.pi`, `str.lower`.
    Builtin(Arc<str>),
    /// What `import math` binds. Its attribute `gcd` is the builtin `math.gcd`.
    Module(Arc<str>),
    Walrus {
        var: Var,
        value: Box<Expr>,
    },
    Unary(UnaryOp, Box<Expr>),
    Binary(BinaryOp, Box<Expr>, Box<Expr>),
    Compare {
        first: Box<Expr>,
        rest: Vec<(CompareOp, Expr)>,
    },
    And(Box<Expr>, Box<Expr>),
    Or(Box<Expr>, Box<Expr>),
    IfElse {
        test: Box<Expr>,
        then: Box<Expr>,
        otherwise: Box<Expr>,
    },
    Tuple(Vec<Item>),
    List(Vec<Item>),
    Set(Vec<Item>),
    /// An entry with no key is `**mapping`.
    Dict(Vec<(Option<Expr>, Expr)>),
    /// Calls the generator `function` on `iterable`, and collects what it yields: pairs for a dict.
    Comprehension {
        kind: Collect,
        function: Arc<Function>,
        iterable: Box<Expr>,
    },
    /// A `def` or a lambda.
    Function {
        function: Arc<Function>,
        defaults: Vec<Expr>,
    },
    Index {
        object: Box<Expr>,
        index: Box<Expr>,
    },
    Slice {
        object: Box<Expr>,
        slice: Box<Slice>,
    },
    Attribute {
        object: Box<Expr>,
        name: Arc<str>,
    },
    /// A keyword with no name is `**mapping`.
    Call {
        callee: Box<Expr>,
        args: Vec<Item>,
        keywords: Vec<(Option<Arc<str>>, Expr)>,
    },
    /// An f-string: strings, joined. Its fields are calls of `format`.
    Join(Vec<Expr>),
}

/// An element of a display, or a positional argument.
#[derive(Debug)]
pub struct Item {
    pub starred: bool,
    pub value: Expr,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Collect {
    Generator,
    List,
    Set,
    Dict,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum UnaryOp {
    Not,
    Neg,
    Pos,
    Invert,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum BinaryOp {
    Add,
    Sub,
    Mul,
    Div,
    FloorDiv,
    Mod,
    Pow,
    Shl,
    Shr,
    And,
    Or,
    Xor,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum CompareOp {
    Eq,
    Ne,
    Lt,
    Le,
    Gt,
    Ge,
    Is,
    IsNot,
    In,
    NotIn,
}

impl Program {
    /// From 1.
    pub(crate) fn line(&self, span: Span) -> usize {
        1 + self.text[..span.start as usize].matches('\n').count()
    }

    pub(crate) fn global(&self, name: &str) -> Option<u32> {
        self.globals.iter().position(|known| &**known == name).map(|index| index as u32)
    }

    pub fn place(&self, span: Span) -> Place {
        let span = span.start as usize..span.end as usize;
        Place { file: self.file.clone(), text: self.text.clone(), span }
    }
}

impl Expr {
    pub(crate) fn call(span: Span, callee: Expr, args: Vec<Expr>) -> Self {
        let args = args.into_iter().map(|value| Item { starred: false, value }).collect();
        Expr { span, kind: ExprKind::Call { callee: Box::new(callee), args, keywords: Vec::new() } }
    }

    pub(crate) fn call_builtin(span: Span, name: &str, args: Vec<Expr>) -> Self {
        Self::call(span, Expr { span, kind: ExprKind::Builtin(name.into()) }, args)
    }

    pub(crate) fn tuple(span: Span, items: impl IntoIterator<Item = Expr>) -> Self {
        let items = items.into_iter().map(|value| Item { starred: false, value });
        Expr { span, kind: ExprKind::Tuple(items.collect()) }
    }

    pub(crate) fn refusal(span: Span, message: &str, help: Option<&str>) -> Self {
        let text = |text: Option<&str>| text.map_or(ExprKind::None, |it| ExprKind::Str(it.into()));
        let args = [Some(message), help].map(|it| Expr { span, kind: text(it) });
        Self::call_builtin(span, REFUSE, args.into())
    }

    pub(crate) fn and(self, other: Expr) -> Self {
        Expr { span: self.span, kind: ExprKind::And(Box::new(self), Box::new(other)) }
    }

    pub(crate) fn compare(self, op: CompareOp, other: Expr) -> Self {
        let (span, rest) = (self.span, vec![(op, other)]);
        Expr { span, kind: ExprKind::Compare { first: Box::new(self), rest } }
    }
}

impl Stmt {
    pub(crate) fn assign(var: Var, value: Expr) -> Self {
        Stmt { span: value.span, kind: StmtKind::Assign { targets: vec![Target::Var(var)], value } }
    }

    pub(crate) fn branch(test: Expr, then: Vec<Stmt>, otherwise: Vec<Stmt>) -> Self {
        Stmt { span: test.span, kind: StmtKind::If { test, then, otherwise } }
    }
}

impl From<Expr> for Stmt {
    fn from(value: Expr) -> Self {
        Stmt { span: value.span, kind: StmtKind::Expr(value) }
    }
}

impl BinaryOp {
    pub(crate) fn symbol(self) -> &'static str {
        ["+", "-", "*", "/", "//", "%", "**", "<<", ">>", "&", "|", "^"][self as usize]
    }
}
