//! What code may read and change, judged from its tree and the module's values without running it.

mod changes;

use rustc_hash::FxHashSet;

pub(crate) use self::changes::changed_globals;
use crate::library;
use crate::snapshot::{Datum, Object, Snapshot};
use crate::tree::{
    Expr, ExprKind, FUNCTION_ATTRIBUTES, Function, Node, Program, RUN_CLASS, Stmt, Target, Var,
    nested_nodes,
};

/// The methods that change their receiver.
const CHANGING: &str = "add append appendleft clear difference_update discard extend extendleft insert \
    intersection_update move_to_end pop popitem popleft remove reverse rotate setdefault sort \
    subtract symmetric_difference_update update";

/// The globals, objects and functions that some code may come to use.
pub(crate) struct Reach<'a> {
    program: &'a Program,
    snapshot: &'a Snapshot,
    pub(crate) globals: FxHashSet<u32>,
    pub(crate) functions: Vec<&'a Function>,
    objects: FxHashSet<usize>,
}

impl<'a> Reach<'a> {
    pub(crate) fn new(program: &'a Program, snapshot: &'a Snapshot) -> Self {
        let (globals, functions, objects) = Default::default();
        Self { program, snapshot, globals, functions, objects }
    }

    pub(crate) fn add_block(&mut self, block: &[Stmt]) {
        self.add_globals(self.named_in(block));
    }

    pub(crate) fn add_globals(&mut self, mut globals: Vec<u32>) {
        while let Some(global) = globals.pop() {
            let is_new = self.globals.insert(global);
            let mut objects = Vec::from_iter(self.object_of(global).filter(|_| is_new));
            while let Some(number) = objects.pop() {
                if self.objects.insert(number) {
                    let object = &self.snapshot.objects[number];
                    objects.extend(object.held());
                    if let Object::Function { function, .. } = object {
                        self.functions.push(function);
                        globals.extend(self.named_in(&function.body));
                    }
                }
            }
        }
    }

    /// Every node of the functions.
    pub(crate) fn nodes(&self) -> impl Iterator<Item = Node<'a>> {
        self.functions.iter().flat_map(|function| nested_nodes(&function.body))
    }

    /// Whether the functions plainly assign a global, or change what one holds.
    pub(crate) fn changes_state(&self) -> bool {
        let is_global = |mut expr: &Expr| {
            while let ExprKind::Index { object, .. } = &expr.kind {
                expr = object;
            }
            matches!(expr.kind, ExprKind::Var(Var::Global(global)) if self.object_of(global).is_some())
        };
        self.nodes().any(|node| match node {
            Node::Target(Target::Index { object, .. } | Target::Slice { object, .. }) => {
                is_global(object)
            }
            Node::Expr(Expr { kind: ExprKind::Attribute { object, name }, .. }) => {
                is_global(object) && CHANGING.split_whitespace().any(|method| method == &**name)
            }
            _ => matches!(node.assigned(), Some(Var::Global(_))),
        })
    }

    /// Whether it has classes or their instances, bar the methods of named tuples, or sets attributes.
    pub(crate) fn has_classes(&self) -> bool {
        let is_of_classes = |name: &str| {
            [RUN_CLASS, "_attributes"].contains(&name)
                || library::has_classes(name) && !name.starts_with("builtins.")
        };
        let is_named = |datum: &Datum| matches!(datum, Datum::Builtin(name) | Datum::Module(name) if is_of_classes(name));
        let is_of_tuple = |number| {
            self.program.members.iter().any(|it| self.object_of(it.global) == Some(number))
        };
        let is_custom = |&number: &usize| match &self.snapshot.objects[number] {
            Object::Class { .. } => !is_of_tuple(number),
            Object::Instance { class, .. } => is_named(class),
            _ => false,
        };
        self.objects.iter().any(is_custom)
            || self.function_attributes().is_some_and(|it| self.globals.contains(&it))
            || self.globals.iter().flat_map(|&it| &self.snapshot.globals[it as usize]).any(is_named)
            || self.nodes().any(|node| {
                matches!(node, Node::Expr(Expr { kind: ExprKind::Builtin(name) | ExprKind::Module(name), .. }) if is_of_classes(name))
            })
    }

    /// The classes and instances that it has.
    pub(crate) fn custom_objects(&self) -> impl Iterator<Item = usize> {
        let is_custom = |number: &usize| {
            matches!(self.snapshot.objects[*number], Object::Class { .. } | Object::Instance { .. })
        };
        self.objects.iter().copied().filter(is_custom)
    }

    /// The global that holds the attributes of functions, if any has one.
    pub(crate) fn function_attributes(&self) -> Option<u32> {
        self.program.global(FUNCTION_ATTRIBUTES).filter(|&it| self.object_of(it).is_some())
    }

    fn object_of(&self, global: u32) -> Option<usize> {
        self.snapshot.globals[global as usize].as_ref().and_then(Datum::object)
    }

    fn named_in(&self, block: &[Stmt]) -> Vec<u32> {
        let (mut globals, attributes) = (Vec::new(), self.function_attributes());
        for node in nested_nodes(block) {
            match node {
                Node::Expr(Expr { kind: ExprKind::Var(Var::Global(global)), .. })
                | Node::Target(Target::Var(Var::Global(global))) => globals.push(*global),
                Node::Expr(Expr { kind: ExprKind::Attribute { name, .. }, .. }) => {
                    let members = self.program.members.iter().filter(|member| member.has(name));
                    globals.extend(members.map(|member| member.global));
                    globals.extend(attributes);
                }
                _ if is_builtin(node, "getattr") => globals.extend(attributes),
                _ => {}
            }
        }
        globals
    }
}

pub(crate) fn is_builtin(node: Node, name: &str) -> bool {
    matches!(node, Node::Expr(Expr { kind: ExprKind::Builtin(it), .. }) if &**it == name)
}
