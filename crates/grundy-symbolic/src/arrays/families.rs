//! From the arguments of a model to values, and from the values that the rules give to its families.

use grundy_model::Packing;
use grundy_model::arrays::{self, Choice, Family, Kind, Lambda, List, Name, Part, Region, Term};

use grundy_model::model::Obstacle;

use super::calls::Args;
use super::rows::with_masks_as_rows;
use super::runner::{Run, Runner, Step, TOO_MANY};
use super::value::{Node, Order, Repeats, Seq, Type, Value, rename};

const MOST_FAMILIES: usize = 256;
/// An option is split into so many cases at most, by the tests that decide its form.
const MOST_SPLITS: usize = 4;

/// How arguments make a position.
#[derive(Clone)]
pub(super) struct Layout {
    pub(super) arguments: Vec<(String, Kind)>,
    pub(super) packing: Packing,
}

fn kind(value: &Value) -> Option<Kind> {
    match value.as_seq().map(|seq| seq.kind) {
        None => matches!(value, Value::Int(_)).then_some(Kind::Int),
        Some(Type::Tuple) => Some(Kind::Tuple),
        Some(Type::Text) => Some(Kind::Text),
        Some(kind) => (kind == Type::FrozenSet).then_some(Kind::Set),
    }
}

/// A test that decides the form of the value, and the value on each side of it.
fn fork(value: &Value, is_forced: bool) -> Option<(Term, [Value; 2])> {
    let Value::Seq(seq) = value else {
        return if let Value::Either(test, sides) = value {
            Some((test.clone(), (**sides).clone()))
        } else {
            None
        };
    };
    seq.nodes.iter().enumerate().find_map(|(at, node)| {
        let (test, sides) = match node {
            Node::If(test, a, b) if !is_forced => (test.clone(), [a.clone(), b.clone()]),
            Node::One(member) => fork(member, is_forced)
                .map(|(test, sides)| (test, sides.map(|it| vec![Node::One(it)])))?,
            _ => return None,
        };
        let with = |own: Vec<Node>| Seq {
            nodes: [&seq.nodes[..at], &own, &seq.nodes[at + 1..]].concat(),
            ..**seq
        };
        Some((test, sides.map(|own| with(own).into())))
    })
}

impl Runner<'_> {
    /// The position whose arguments are the variables and the arrays from 0.
    pub(super) fn unknown(&mut self, layout: &Layout) -> Run<Value> {
        let mut values = Vec::new();
        for (name, (_, kind)) in (0..).zip(&layout.arguments) {
            let (own, member): (_, fn(Term) -> Value) = match kind {
                Kind::Int => {
                    values.push(Term::var(name).into());
                    continue;
                }
                Kind::Tuple if self.is_tree => (Type::Tuple, Value::Subtree),
                Kind::Tuple => (Type::Tuple, Value::Int),
                Kind::Text => (Type::Text, Value::Letter),
                Kind::Set => (Type::FrozenSet, Value::Int),
            };
            self.lengths.push(name);
            self.sets.extend(own.is_set().then_some(name));
            let entry = |at: &Term| Ok(vec![Node::One(member(Term::entry(name, at)))]);
            values.push(Seq::new(own, vec![Node::counted(0, Term::var(name), entry)?]).into());
        }
        match (layout.packing, &values[..]) {
            (Packing::Lone, [only]) => Ok(Value::clone(only)),
            (Packing::Tuple, _) => Ok(Value::tuple(values)),
            (Packing::Flattened, [first @ .., Value::Seq(rest)]) if rest.kind == Type::Tuple => {
                Ok(Seq::of(Type::Tuple, first.to_vec()).joined(rest).into())
            }
            _ => self.refuse("arguments of a form that is not followed"),
        }
    }

    /// That of the positions of `moves`, by one of them. `typed` is given if it is typed as it stands.
    pub(super) fn layout(&mut self, start: &Value, typed: Option<&Layout>) -> Run<Layout> {
        let signature = self.module.moves_signature();
        let mut start = start.clone();
        while let Some((_, [first, _])) = fork(&start, true) {
            start = first;
        }
        let is_record = |items: &Vec<Value>| items.iter().any(|item| kind(item) != Some(Kind::Int));
        let fields =
            start.as_seq().filter(|seq| seq.kind == Type::Tuple).and_then(|seq| seq.written());
        let mut names: Vec<String> = signature
            .parameters
            .iter()
            .chain(&signature.variadic)
            .map(|it| it.name.to_string())
            .collect();
        let packing = match (typed, fields.filter(is_record)) {
            _ if signature.variadic.is_some() => Packing::Flattened,
            _ if signature.several => Packing::Tuple,
            (Some(typed), _) => return Ok(typed.clone()),
            (_, Some(fields)) => {
                names = (0..fields.len()).map(|at| format!("{}{at}", names[0])).collect();
                Packing::Tuple
            }
            _ => Packing::Lone,
        };
        let (depth, faults) = (self.path.len(), self.faults.len());
        let values = self.arguments(&start, packing, names.len())?;
        self.path.truncate(depth);
        self.faults.truncate(faults);
        let kinds = values
            .iter()
            .map(kind)
            .collect::<Option<Vec<_>>>()
            .ok_or_else(|| self.misfit(&start))?;
        Ok(Layout { arguments: names.into_iter().zip(kinds).collect(), packing })
    }

    fn misfit(&self, position: &Value) -> Obstacle {
        self.obstacle(match position.as_seq() {
            Some(seq) if seq.kind == Type::List => "a sum of positions",
            _ => "a position that is not always the same ints, strings, and tuples or sets of ints",
        })
    }

    /// So many arguments of `moves` at a position, with its defaults filled in.
    fn arguments(&mut self, position: &Value, packing: Packing, count: usize) -> Run<Vec<Value>> {
        let signature = self.module.moves_signature();
        let mut args = Args::default();
        match position.as_seq() {
            Some(seq) if seq.kind == Type::List => return Err(self.misfit(position)),
            Some(seq) if seq.kind == Type::Tuple && packing != Packing::Lone => args.spread(&seq),
            _ if signature.several || packing == Packing::Lone => {
                args.values.push(position.clone())
            }
            _ => return Err(self.misfit(position)),
        }
        let Args { mut values, rest, .. } = args;
        let fixed = count - usize::from(packing == Packing::Flattened);
        let more = Seq::of(Type::Tuple, values.drain(fixed.min(values.len())..));
        let (lack, mut rest) =
            (fixed - values.len(), rest.iter().fold(more, |all, it| all.joined(it)));
        if rest.nodes.is_empty() && signature.several {
            for default in
                signature.parameters[values.len()..].iter().map_while(|it| it.default.as_ref())
            {
                values.push(self.datum(default, 0)?);
            }
        } else if lack > 0 {
            for index in 0..lack as i64 {
                values.push(self.at(&rest, &index.into())?);
            }
            rest = self.slice(&rest, &[Some((lack as i64).into()), None], 1)?;
        }
        match packing {
            Packing::Flattened => values.push(rest.into()),
            _ => self.raise_if(&self.is_filled(&rest)?)?,
        }
        if values.len() == count { Ok(values) } else { Err(self.misfit(position)) }
    }

    /// Of the positions that the nodes give, which have the first layout, from one with the second.
    pub(super) fn families(
        &mut self,
        nodes: &[Node],
        to: &Layout,
        from: &Layout,
    ) -> Run<Vec<Family>> {
        let mut families = Vec::new();
        self.gather(nodes, to, 0, &mut families)?;
        let mut named: Vec<Family> = Vec::new();
        for family in families {
            let family = self.numbered(family, from)?;
            if !named.contains(&family) {
                named.push(family);
            }
        }
        Ok(named)
    }

    fn gather(
        &mut self,
        nodes: &[Node],
        to: &Layout,
        splits: usize,
        all: &mut Vec<Family>,
    ) -> Run<()> {
        for node in nodes {
            let (depth, was_dead) = (self.path.len(), self.is_dead);
            match node {
                _ if was_dead => {}
                _ if all.len() > MOST_FAMILIES => return self.refuse(TOO_MANY),
                Node::One(Value::Never) => {}
                Node::One(value)
                    if let Some((test, [a, b])) = fork(value, splits >= MOST_SPLITS) =>
                {
                    self.gather(
                        &[Node::If(test, vec![Node::One(a)], vec![Node::One(b)])],
                        to,
                        splits + 1,
                        all,
                    )?;
                }
                Node::One(value) => {
                    let value = value.map(&|term| self.tidy(term));
                    let values = self.arguments(&value, to.packing, to.arguments.len())?;
                    let parts = values
                        .iter()
                        .zip(&to.arguments)
                        .map(|(value, (_, kind))| self.part(value, *kind));
                    let option = parts.collect::<Run<Vec<_>>>()?.into_iter().collect::<Option<_>>();
                    all.push(Family {
                        region: self.region(),
                        option: option.ok_or_else(|| self.misfit(&value))?,
                    });
                }
                Node::If(test, then, otherwise) => {
                    for (test, nodes) in [(test.clone(), then), (!test, otherwise)] {
                        self.assume(&test);
                        self.gather(nodes, to, splits, all)?;
                        self.path.truncate(depth);
                        self.is_dead = false;
                    }
                }
                Node::For(choice, body) if let Some(old) = choice.name() => {
                    let name = Term::fresh().0;
                    self.path
                        .push(Step::Chosen(choice.map_terms(|term| self.tidy(term)).named(name)));
                    self.gather(&Node::map(body, &rename(old, name)), to, splits, all)?;
                }
                _ => return self.unreadable(node),
            }
            self.path.truncate(depth);
            self.is_dead = was_dead;
        }
        Ok(())
    }

    /// `None` if it is not of this kind.
    fn part(&mut self, value: &Value, own: Kind) -> Run<Option<Part>> {
        let Some(seq) = value.as_seq().filter(|_| kind(value) == Some(own)) else {
            return Ok(self.int(value).ok().filter(|_| own == Kind::Int).map(Part::Int));
        };
        let order = match seq.order {
            _ if own == Kind::Set && self.rises(&seq) => arrays::Order::ByPlace,
            _ if own == Kind::Set => arrays::Order::Ascending,
            _ if seq.nodes.is_empty() || self.is_tree => arrays::Order::ByPlace,
            Order::AsNodes => arrays::Order::ByPlace,
            Order::Ascending => arrays::Order::Ascending,
            Order::Descending => arrays::Order::Descending,
            Order::Unknown => return self.refuse("a position whose order is not known"),
        };
        let seq =
            if seq.repeats == Repeats::AsNodes { (*seq).clone() } else { self.counted(&seq)? };
        let (name, place) = Term::fresh();
        let span = self.tidy(&self.span(&seq.nodes)?);
        self.path.push(Step::Known(place.is_within(0, &span)));
        let spot = self.spot(&seq.nodes, &place)?;
        let member = match (&spot.member, own) {
            (Value::Never, _) => Some(0.into()),
            (member, _) if self.is_tree => self.subtree(member).map(|term| self.tidy(&term)),
            (Value::Letter(term), Kind::Text) | (Value::Int(term), Kind::Tuple | Kind::Set) => {
                Some(self.tidy(term))
            }
            _ => None,
        };
        let test = Lambda::bind(name, &self.tidy(&spot.test));
        self.path.pop();
        Ok(member.map(|member| {
            Part::List(List { span, member: Lambda::bind(name, &member), test, order })
        }))
    }

    pub(super) fn named_faults(&self, layout: &Layout) -> Run<Vec<Region>> {
        let mut faults: Vec<Region> = Vec::new();
        for region in self.faults.iter().cloned() {
            let region = self.numbered(Family { region, option: Vec::new() }, layout)?.region;
            if !faults.contains(&region) {
                faults.push(region);
            }
        }
        Ok(faults)
    }

    /// With its choices numbered in order, after the arguments.
    fn numbered(&self, family: Family, layout: &Layout) -> Run<Family> {
        let Family { region, option } = with_masks_as_rows(family);
        let names: Vec<(Name, Name)> = region
            .0
            .iter()
            .filter_map(Choice::name)
            .zip(layout.arguments.len() as Name..)
            .collect();
        let vars: Vec<_> = names.iter().map(|&(old, new)| (old, Term::var(new))).collect();
        let arrays: Vec<_> =
            names.iter().map(|&(old, new)| (old, Lambda::new(|at| Term::entry(new, at)))).collect();
        let mut checked = Ok(());
        let mut change = |term: &Term| {
            checked = checked
                .clone()
                .and_then(|()| self.spend(term.size().into()))
                .and_then(|()| self.definite(term));
            term.substitute(&vars, &arrays)
        };
        let mut choices = Vec::new();
        for choice in &region.0 {
            let new = names.iter().find(|(old, _)| Some(*old) == choice.name());
            choices.push(choice.map_terms(&mut change).named(new.map_or(0, |it| it.1)));
        }
        let option = option.iter().map(|part| part.map_terms(&mut change)).collect();
        checked.map(|()| Family { region: Region(choices), option })
    }
}
