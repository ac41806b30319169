//! Games written as Rust types.

mod dense;
mod typed;

use std::ops::{ControlFlow, Range};
use std::sync::Arc;

use grundy_core::{Budget, Cells, Fault, Filled, Goal, Interner, KeyPlan, Stop};

use self::dense::Grid;
pub use self::typed::TypedPosition;
use self::typed::sealed::Typed;
use crate::game::Source;
use crate::types::signature::Signature;
use crate::{Position, Result};

/// A game written as a Rust type, for [`Game::rules`](crate::Game::rules).
///
/// Where a position is an integer, or a tuple or array of integers, the solver's inner loop is
/// compiled around [`Rules::moves`] and no move allocates. Limits on time and memory are checked
/// between calls, so each method must return by itself.
///
/// ```
/// use grundy::{Game, Moves, Nimber, Options, Rules};
///
/// /// Split a heap into two unequal heaps.
/// struct GrundysGame;
///
/// impl Rules for GrundysGame {
///     type Position = u32;
///
///     fn moves(&self, &n: &u32, moves: &mut impl Moves<u32>) {
///         for k in 1..n.div_ceil(2) {
///             moves.to_sum([k, n - k]);
///         }
///     }
/// }
///
/// let game = Game::rules(GrundysGame).build()?;
/// assert_eq!(game.solve(13, &Options::new())?.nimber(), Some(Nimber::from(3)));
/// # Ok::<(), grundy::Error>(())
/// ```
pub trait Rules: Send + Sync + 'static {
    /// A Rust tuple or array is several arguments; any other type is one.
    type Position: TypedPosition;

    /// Gives `moves` each position one move away. It must give the same ones every time.
    fn moves(&self, position: &Self::Position, moves: &mut impl Moves<Self::Position>);

    /// False for what is not a position: tables leave it blank, and `solve` refuses it. It does not
    /// filter moves. A value that does not fit [`Rules::Position`] is never valid.
    fn is_valid(&self, _position: &Self::Position) -> bool {
        true
    }

    /// The position that stands for this one and its mirror images, so that they are solved once.
    ///
    /// Only a large search uses it, and then tests it against [`Rules::moves`] at a sample of the
    /// positions. If it is seen to join two of different values, the question fails.
    fn canonical(&self, position: Self::Position) -> Self::Position {
        position
    }

    /// Whether the player with no move wins.
    fn is_misere(&self) -> bool {
        false
    }

    /// Whether play may repeat a position, and endless play is a draw.
    fn is_loopy(&self) -> bool {
        false
    }
}

/// Takes the moves of one position. Only this crate implements it.
pub trait Moves<P>: sealed::Sealed {
    /// A move to one position.
    #[inline]
    fn to(&mut self, position: P) {
        self.to_sum([position]);
    }

    /// A move that leaves independent games, or with no parts leaves nothing.
    fn to_sum(&mut self, parts: impl IntoIterator<Item = P>);
}

mod sealed {
    pub trait Sealed {}
}

pub(crate) struct Native<R> {
    rules: Arc<R>,
    signature: Signature,
    /// `is_valid` is not asked.
    raw: bool,
}

impl<R: Rules> Native<R> {
    pub(crate) fn new(rules: R) -> Self {
        Native { rules: Arc::new(rules), signature: typed::signature::<R::Position>(), raw: false }
    }
}

impl<R: Rules> Source for Native<R> {
    fn signature(&self) -> &Signature {
        &self.signature
    }

    fn instantiate(&self, _plain: bool, budget: &Budget) -> Result<Box<dyn grundy_core::Rules>> {
        let (rules, raw) = (Arc::clone(&self.rules), self.raw);
        Ok(Box::new(Adapter { rules, raw, budget: budget.clone(), grid: None, seen: Vec::new() }))
    }

    fn to_raw(&self) -> Option<Arc<dyn Source>> {
        let (rules, signature) = (Arc::clone(&self.rules), self.signature.clone());
        Some(Arc::new(Native { rules, signature, raw: true }))
    }

    fn is_misere(&self) -> bool {
        self.rules.is_misere()
    }

    fn is_loopy(&self) -> bool {
        self.rules.is_loopy()
    }

    fn validity(&self) -> &'static str {
        "it does not fit the game's type of position, or `is_valid` is false for it"
    }
}

/// Presents typed rules to the core.
struct Adapter<R> {
    rules: Arc<R>,
    raw: bool,
    budget: Budget,
    grid: Option<Grid>,
    /// Scratch space for the mex.
    seen: Vec<u64>,
}

fn typed<P: Typed>(position: &grundy_core::Position) -> grundy_core::Result<P> {
    P::from_position(&Position(position.clone())).ok_or_else(|| {
        let message = format!("{} does not fit {}", position.brief(), std::any::type_name::<P>());
        Fault { message, ..Fault::default() }.into()
    })
}

impl<R: Rules> grundy_core::Rules for Adapter<R> {
    fn options(
        &mut self,
        position: &grundy_core::Position,
        visit: &mut dyn FnMut(&[grundy_core::Position]) -> ControlFlow<()>,
    ) -> grundy_core::Result<()> {
        let mut visitor = Visitor { visit: Some(visit), parts: Vec::new() };
        self.rules.moves(&typed(position)?, &mut visitor);
        Ok(())
    }

    fn canonical(
        &mut self,
        position: grundy_core::Position,
    ) -> grundy_core::Result<grundy_core::Position> {
        Ok(self.rules.canonical(typed(&position)?).into_position().0)
    }

    /// There is no telling whether a type overrides the method.
    fn has_canonical(&self) -> bool {
        true
    }

    fn enter(
        &mut self,
        position: &grundy_core::Position,
    ) -> grundy_core::Result<Option<Vec<grundy_core::Position>>> {
        let is_valid =
            typed(position).is_ok_and(|position| self.raw || self.rules.is_valid(&position));
        Ok(is_valid.then(|| vec![position.clone()]))
    }

    fn prepare(&mut self, plan: &KeyPlan) {
        self.grid = Grid::of::<R::Position>(plan);
    }

    fn expand(
        &mut self,
        key: u64,
        _interner: &mut Interner,
        options: &mut Vec<u64>,
    ) -> grundy_core::Result<bool> {
        Ok(self.grid.as_ref().is_some_and(|grid| grid.expand(&*self.rules, key, options)))
    }

    fn fill(
        &mut self,
        cells: &mut Cells,
        run: Range<u64>,
        goal: Goal,
    ) -> grundy_core::Result<Filled> {
        match &self.grid {
            Some(grid) => grid.fill(&*self.rules, cells, run, goal, &mut self.seen, &self.budget),
            None => Ok(Filled { next: run.start, stop: Stop::Declined }),
        }
    }

    fn enter_ints(
        &mut self,
        _axes: &[grundy_core::Axis],
        ints: &[i64],
        _interner: &mut Interner,
        options: &mut Vec<u64>,
    ) -> grundy_core::Result<bool> {
        Ok(self.grid.as_ref().is_some_and(|grid| grid.enter(&*self.rules, ints, options)))
    }
}

type Visit<'a> = &'a mut dyn FnMut(&[grundy_core::Position]) -> ControlFlow<()>;

/// Passes moves on as plain positions, until the receiver has seen enough.
struct Visitor<'a> {
    visit: Option<Visit<'a>>,
    parts: Vec<grundy_core::Position>,
}

impl sealed::Sealed for Visitor<'_> {}

impl<P: TypedPosition> Moves<P> for Visitor<'_> {
    fn to_sum(&mut self, parts: impl IntoIterator<Item = P>) {
        let Some(visit) = &mut self.visit else { return };
        self.parts.clear();
        self.parts.extend(parts.into_iter().map(|part| part.into_position().0));
        if visit(&self.parts).is_break() {
            self.visit = None;
        }
    }
}
