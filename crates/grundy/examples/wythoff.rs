//! Wythoff's game as a Rust type: `cargo run --release --example wythoff`.

use grundy::{Game, Moves, Options, Outcome, Rules};

/// Take from one heap, or the same number from both.
struct Wythoff;

impl Rules for Wythoff {
    type Position = (u32, u32);

    fn moves(&self, &(a, b): &(u32, u32), moves: &mut impl Moves<(u32, u32)>) {
        (1..=a).for_each(|k| moves.to((a - k, b)));
        (1..=b).for_each(|k| moves.to((a, b - k)));
        (1..=a.min(b)).for_each(|k| moves.to((a - k, b - k)));
    }
}

fn main() -> grundy::Result<()> {
    let game = Game::rules(Wythoff).build()?;
    let options = Options::new().all_moves();

    for winning in game.solve((100, 150), &options)?.moves() {
        println!("(100, 150) is won by moving to {:?}", winning.to().unwrap_or_default());
    }

    let table = game.table(&[(0..=19).into(), (0..=19).into()], &options)?;
    let is_lost = |&cell: &u64| table.outcome(cell) == Some(Outcome::SecondWins);
    let lost: Vec<_> = (0..table.cell_count()).filter(is_lost).map(|c| (c / 20, c % 20)).collect();
    println!("The player to move loses at {lost:?}");
    Ok(())
}
