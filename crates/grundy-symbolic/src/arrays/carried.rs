//! Stand-ins for what a loop carries from turn to turn, and what is left when it ends.

use std::collections::BTreeMap;

use grundy_model::arrays::{Choice, Lambda, Name, Op, Term};
use itertools::Itertools;

use super::facts::root;
use super::forms::Past;
use super::loops::{LOST, Loop, Turn};
use super::runner::{Heap, Run, Runner, Step};
use super::value::{Cell, Node, Seq, Type, Value, put};

pub(super) type Stands = BTreeMap<Cell, Stand>;

/// What a cell is taken to hold when a turn starts: what it held before the loop, but for some
/// unknowns, which have these names.
#[derive(Clone)]
pub(super) enum Stand {
    /// An int or a letter.
    Scalar(Name),
    /// The second is an int that it has become, if the first is not 0.
    Optional([Name; 2]),
    /// The members at these places of a list.
    Places(Vec<(Term, Name)>),
    /// The length of a list that is cut at its end, or else at its start.
    Length(Name, bool),
    /// All the members of a list.
    Array(Name),
    /// A collection that is only added to.
    Grown(Name),
    Lost,
}

pub(super) struct Carried {
    /// What cells hold when the turn of the loop's counter starts, or would start.
    pub(super) forms: Heap,
    /// The unknowns that are left in the results of the trial.
    pub(super) unsolved: Vec<Name>,
    /// That a turn jumps.
    pub(super) jumps: Term,
}

/// Some unknowns of a cell, what they start as, and what a turn makes of them.
struct Equation {
    cell: Cell,
    names: Vec<Name>,
    first: Value,
    new: Value,
}

impl Stand {
    pub(super) fn unknowns(&self) -> Vec<Name> {
        match self {
            Stand::Scalar(name) | Stand::Length(name, _) | Stand::Array(name) => vec![*name],
            Stand::Optional(names) => names.to_vec(),
            Stand::Places(places) => places.iter().map(|(_, name)| *name).collect(),
            Stand::Grown(_) | Stand::Lost => Vec::new(),
        }
    }

    pub(super) fn known(&self) -> Option<Step> {
        if let Stand::Length(name, _) = self {
            Some(Step::Known(Term::var(*name).at_least(0)))
        } else {
            None
        }
    }
}

/// Whether the new collection is the old one with more.
pub(super) fn extends(new: &Value, old: &Value) -> bool {
    let pair = new.as_seq().zip(old.as_seq());
    pair.is_some_and(|(new, old)| new.kind == old.kind && new.nodes.starts_with(&old.nodes))
}

/// Whether it is an int, and which, if it is that or else `absent`.
fn optional(value: &Value, absent: &Value) -> Option<(Term, Value)> {
    match value {
        Value::Int(_) => Some((true.into(), value.clone())),
        Value::Either(test, sides) => {
            let (a, b) = (optional(&sides[0], absent)?, optional(&sides[1], absent)?);
            Some((test.choose(a.0, b.0), Value::merged(test, &a.1, &b.1)))
        }
        _ => (value == absent).then(|| (false.into(), Value::Never)),
    }
}

/// A plain list of ints or of letters, at one place.
#[derive(Clone, PartialEq)]
struct Row {
    kind: Type,
    span: Term,
    member: Value,
}

impl Row {
    /// With this length, and this term of the place for its member.
    fn with(&self, span: Term, place: Name, member: &Term) -> Value {
        let body =
            |at: &Term| Ok::<_, ()>(vec![Node::One(self.member.like(put(place, at)(member)))]);
        Seq::new(self.kind, Node::counted(0, span, body).into_iter().collect()).into()
    }

    fn term(&self) -> &Term {
        self.member.scalar().expect("a row has ints or letters")
    }

    fn is_like(&self, other: &Self) -> bool {
        self.kind == other.kind && self.member.is_like(&other.member)
    }

    /// Its member at the places other than these.
    fn elsewhere(&self, place: Name, places: &[(Term, Name)]) -> Term {
        let hide = |term: Term, (at, _): &(Term, _)| {
            term.replace(&Term::var(place).equal(at), &false.into())
        };
        places.iter().fold(self.term().clone(), hide)
    }
}

impl Runner<'_> {
    fn row(&self, value: &Value, place: Name) -> Option<Row> {
        let seq = value.as_seq().filter(|seq| seq.is_as_nodes())?;
        let spot = self.spot(&seq.nodes, &Term::var(place)).ok()?;
        (spot.test.is(1) && spot.member.scalar().is_some()).then_some(Row {
            kind: seq.kind,
            span: spot.span,
            member: spot.member,
        })
    }

    /// What the cell holds with the unknowns of the stand-in, if it can have that one.
    fn template(&self, stand: &Stand, before: &Value) -> Option<Value> {
        let (place, at) = Term::fresh();
        let row = || self.row(before, place);
        match stand {
            Stand::Scalar(name) => before.scalar().map(|_| before.like(Term::var(*name))),
            Stand::Optional([is_set, int]) => {
                matches!(before, Value::None | Value::Named(_)).then(|| {
                    Value::merged(&Term::var(*is_set).truth(), &Term::var(*int).into(), before)
                })
            }
            Stand::Places(places) => row().map(|row| {
                let set =
                    |rest, (own, name): &(Term, _)| at.equal(own).choose(Term::var(*name), rest);
                row.with(
                    row.span.clone(),
                    place,
                    &places.iter().fold(row.elsewhere(place, places), set),
                )
            }),
            Stand::Length(name, is_at_end) => row().map(|row| {
                let shift = if *is_at_end { 0.into() } else { &row.span - Term::var(*name) };
                row.with(Term::var(*name), place, &put(place, &(&at + shift))(row.term()))
            }),
            Stand::Array(name) => {
                row().map(|row| row.with(row.span.clone(), place, &Term::entry(*name, &at)))
            }
            Stand::Grown(name) => {
                let mut kinds = before.sides().into_iter().map(|side| Some(side.as_seq()?.kind));
                let kind = kinds.all_equal_value().ok()??;
                Some(Seq::new(kind, vec![Node::Earlier(*name)]).into())
            }
            Stand::Lost => Some(LOST),
        }
    }

    /// How the unknowns change, if the turn leaves the cell in the form that the stand-in gives it.
    fn equations(&mut self, cell: Cell, stand: &Stand, turn: &Turn) -> Option<Vec<Equation>> {
        let (new, place, depth) = (&turn.heap[&cell], Term::fresh().0, self.path.len());
        if let Stand::Length(..) = stand {
            self.path.extend(stand.known().into_iter().chain([Step::Known(!&turn.jumps)]));
        }
        let (after, before) = (self.row(new, place), &self.heap[&cell]);
        self.path.truncate(depth);
        let rows = || self.row(before, place).zip(after.clone()).filter(|(a, b)| a.is_like(b));
        let whole = || {
            vec![Equation {
                cell,
                names: stand.unknowns(),
                first: before.clone(),
                new: new.clone(),
            }]
        };
        let int = |name: Name, first: Term, new: Term| Equation {
            cell,
            names: vec![name],
            first: first.into(),
            new: new.into(),
        };
        match stand {
            Stand::Scalar(_) => before.is_like(new).then(whole),
            Stand::Optional(_) => optional(new, before).map(|_| whole()),
            Stand::Array(_) => rows().filter(|(a, b)| a.span == b.span).map(|_| whole()),
            Stand::Places(places) => {
                let (a, b) = rows().filter(|(a, b)| a.span == b.span)?;
                let each = |(at, name): &(Term, _)| {
                    int(*name, put(place, at)(a.term()), put(place, at)(b.term()))
                };
                (a.elsewhere(place, places) == b.elsewhere(place, places))
                    .then(|| places.iter().map(each).collect())
            }
            Stand::Length(name, is_at_end) => {
                let (a, b) = rows()?;
                let shift = if *is_at_end { 0.into() } else { &a.span - &b.span };
                let is_cut = put(place, &(Term::var(place) + shift))(a.term()) == *b.term();
                is_cut.then(|| vec![int(*name, a.span, b.span)])
            }
            Stand::Grown(_) => extends(new, &self.template(stand, before)?).then(Vec::new),
            Stand::Lost => Some(Vec::new()),
        }
    }

    /// The first stand-in that suits a cell, by what the first turn would make of it.
    fn guess(&mut self, cell: Cell, stands: &Stands, turn: &Turn, turns: &Loop) -> Stand {
        let (before, new) = (&self.heap[&cell].clone(), &turn.heap[&cell]);
        let [name, other, place] = [(); 3].map(|()| Term::fresh().0);
        if extends(new, before) || before.sides().len() > 1 {
            return Stand::Grown(name);
        }
        let Some((counter, ..)) = turns.counter() else { return Stand::Lost };
        let mut places = Vec::new();
        if let Some(row) = self.row(new, place) {
            let tests = row
                .term()
                .parts()
                .into_iter()
                .filter(|it| *it.op() == Op::IsZero && it.is_closed());
            let moving: Vec<Name> =
                stands.values().flat_map(Stand::unknowns).chain([counter]).collect();
            let fixed = tests
                .filter_map(|test| root(&test.operands()[0], place))
                .filter(|at| !moving.iter().any(|&name| at.mentions(name)));
            places.extend(fixed.map(|at| (at, Term::fresh().0)));
        }
        let all = [
            Stand::Scalar(name),
            Stand::Optional([name, other]),
            Stand::Places(places),
            Stand::Array(name),
            Stand::Length(name, true),
            Stand::Length(name, false),
        ];
        let suits = |stand: &Stand| {
            self.template(stand, before).is_some() && self.equations(cell, stand, turn).is_some()
        };
        all.into_iter().find(suits).unwrap_or(Stand::Lost)
    }

    /// Gives a stand-in to each cell that the trial changed, and gives up on those whose stand-in did
    /// not suit. True if the trial must be run again.
    pub(super) fn revise(
        &mut self,
        stands: &mut Stands,
        start: &mut Heap,
        turn: &Turn,
        turns: &Loop,
    ) -> bool {
        let (mut is_changed, tried) = (false, stands.clone());
        for (&cell, before) in &self.heap.clone() {
            let stand = match stands.get(&cell) {
                None if self.is_same(&start[&cell], &turn.heap[&cell]) => continue,
                None => self.guess(cell, &tried, turn, turns),
                Some(stand) if self.equations(cell, stand, turn).is_some() => continue,
                Some(_) => Stand::Lost,
            };
            let (stand, value) =
                self.template(&stand, before).map_or((Stand::Lost, LOST), |it| (stand, it));
            is_changed |= !matches!(before, Value::Unknown(_));
            stands.insert(cell, stand);
            start.insert(cell, value);
        }
        is_changed
    }

    /// An unknown is solved once those that it reads are. If the order of the turns is not known, a
    /// form is right only at the end, so none is put into another.
    pub(super) fn solve(
        &mut self,
        stands: &Stands,
        start: &Heap,
        turn: &Turn,
        turns: &Loop,
    ) -> Run<Carried> {
        let mut unsolved: Vec<Name> = stands.values().flat_map(Stand::unknowns).collect();
        let (mut jumps, depth) = (turn.jumps.clone(), self.path.len());
        let Some((counter, low, _)) = turns.counter() else {
            return Ok(Carried { forms: Heap::new(), unsolved, jumps });
        };
        let each = stands.iter().filter_map(|(&cell, stand)| self.equations(cell, stand, turn));
        let mut left: Vec<Equation> = each.flatten().collect();
        self.path.push(Step::Known(Term::var(counter).at_least(low)));
        let mut forms: Heap = left.iter().map(|it| (it.cell, start[&it.cell].clone())).collect();
        let mut open = unsolved.clone();
        while let Some(next) = left.iter().position(|Equation { names, new, .. }| {
            unsolved.iter().all(|name| names.contains(name) || !new.mentions(*name))
        }) {
            let Equation { cell, names, first, new } = left.remove(next);
            let mut arrays = Vec::new();
            let mut past = Past { runner: self, turns, counter, low };
            let terms = match (&stands[&cell], first.scalar().zip(new.scalar())) {
                (_, Some((first, new))) => past.int(first, new, names[0]).map(|form| vec![form]),
                (Stand::Optional([is_set, int]), _) => {
                    let from =
                        |was_set: bool| optional(&new.map(&put(*is_set, &was_set.into())), &first);
                    match from(false).zip(from(true)) {
                        Some(((test, Value::Int(value)), (stays, Value::Int(new))))
                            if stays.is(1) && !test.mentions(*int) && !value.mentions(*int) =>
                        {
                            past.optional([&test, &value], &new, *int)
                                .map(|(is_set, int)| vec![is_set, int])
                        }
                        _ => None,
                    }
                }
                _ => {
                    let place = Term::fresh().0;
                    if let Some((first, new)) =
                        past.runner.row(&first, place).zip(past.runner.row(&new, place))
                        && let Some(member) = past.row(first.term(), new.term(), names[0], place)
                    {
                        arrays.push((names[0], Lambda::bind(place, &self.small(member)?)));
                    }
                    None
                }
            };
            let terms = terms.unwrap_or_default().into_iter().map(|term| self.small(term));
            let vars: Vec<_> = names.iter().copied().zip(terms.collect::<Run<Vec<_>>>()?).collect();
            if vars.is_empty() && arrays.is_empty() {
                continue;
            }
            let change = |term: &Term| term.substitute(&vars, &arrays);
            forms.insert(cell, self.sized(forms[&cell].map(&change))?);
            open.retain(|name| !names.contains(name));
            if turns.is_ordered() {
                for other in &mut left {
                    other.new = self.sized(other.new.map(&change))?;
                }
                jumps = self.small(change(&jumps))?;
                unsolved.retain(|name| !names.contains(name));
            }
        }
        self.path.truncate(depth);
        forms.retain(|cell, _| !stands[cell].unknowns().iter().any(|name| open.contains(name)));
        Ok(Carried { forms, unsolved, jumps })
    }

    /// Sets the cells as all the turns leave them, given the closed forms and what one turn left.
    pub(super) fn leave(
        &mut self,
        stands: &Stands,
        forms: &Heap,
        turn: &Heap,
        turns: &Loop,
    ) -> Run<()> {
        for (&cell, stand) in stands {
            let value = match (stand, turn[&cell].as_seq()) {
                (Stand::Grown(name), Some(seq))
                    if seq.nodes.first() == Some(&Node::Earlier(*name)) =>
                {
                    let more = self.grown(&seq, turns);
                    let mut join = |this: &mut Self, old: &Value| {
                        let old = old.as_seq().ok_or_else(|| this.obstacle("no collection"))?;
                        Ok(old.joined(&more).into())
                    };
                    self.cases(&self.heap[&cell].clone(), &mut join)?
                }
                _ => forms.get(&cell).map_or(LOST, |form| form.map(&|term| self.tidy(term))),
            };
            let value = self.sized(value)?;
            self.heap.insert(cell, value);
        }
        Ok(())
    }

    /// What all the turns add to a collection, given what one leaves in it.
    fn grown(&self, one: &Seq, turns: &Loop) -> Seq {
        let body = one.nodes[1..].to_vec();
        // To add the same to each member keeps a sorted list so.
        let is_shifted = one.is_as_nodes()
            && turns.key.as_ref().zip(turns.choice.name()).is_some_and(|(key, name)| {
                matches!(self.single(&body), Ok((_, Value::Int(own))) if !(&own - key).mentions(name))
            });
        let nodes = match &turns.choice {
            Choice::Test(_) => body,
            _ if body.is_empty() => body,
            choice => vec![Node::For(choice.clone(), body)],
        };
        let mut all = Seq::new(one.kind, nodes);
        if is_shifted {
            return Seq { order: turns.order, repeats: turns.repeats, ..all };
        }
        all.blur(turns.order, turns.repeats);
        all.blur(one.order, one.repeats);
        all
    }
}
