//! The games. To add one, write its module and its rule file, and add its entry to the list.

mod bash;
mod bean_splitting;
mod candy_piles;
mod chomp;
mod colouring;
mod cram;
mod cutting_game;
mod dag_tokens;
mod darkraft;
mod dawson;
mod digital_nim;
mod e_and_d;
mod election_promises;
mod euclid;
mod fibonacci_nim;
mod game_on_tree;
mod gra;
mod grundy;
mod gurdurr;
mod kayles;
mod lasker;
mod misere_nim;
mod mock_turtles;
mod moore;
mod nim;
mod northcott;
mod pebbles;
mod power_chain;
mod powers;
mod powers_of_two;
mod sharti;
mod split_game;
mod staircase_nim;
mod strange_nim;
mod take_half;
mod tricolore;
mod wythoff;
mod yet_another_number_game;

/// What nearly every game's module needs.
mod prelude {
    pub(super) use grundy_core::{Budget, Position, Result};
    pub(super) use num_bigint::BigUint;
    pub(super) use num_traits::{One, ToPrimitive, Zero};

    pub(super) use crate::expert::expert;
    pub(super) use crate::input::{Input, room_for, verdict};
    pub(super) use crate::support::positions::*;
    pub(super) use crate::support::{out_of_reach, words};
    pub(super) use crate::theory::{Checked, Parts, Theory};
    pub(super) use crate::{Counts, Coverage, Entry, FileForm, Found, Problem, Value};
}

/// In the order in which they are best learnt.
pub static CATALOGUE: &[&crate::Entry] = &[
    &nim::ENTRY,
    &misere_nim::ENTRY,
    &dag_tokens::ENTRY,
    &chomp::ENTRY,
    &euclid::ENTRY,
    &candy_piles::ENTRY,
    &bash::ENTRY,
    &northcott::ENTRY,
    &staircase_nim::ENTRY,
    &gra::ENTRY,
    &wythoff::ENTRY,
    &yet_another_number_game::ENTRY,
    &fibonacci_nim::ENTRY,
    &moore::ENTRY,
    &lasker::ENTRY,
    &kayles::ENTRY,
    &dawson::ENTRY,
    &grundy::ENTRY,
    &mock_turtles::ENTRY,
    &cram::ENTRY,
    &cutting_game::ENTRY,
    &bean_splitting::ENTRY,
    &take_half::ENTRY,
    &strange_nim::ENTRY,
    &powers_of_two::ENTRY,
    &split_game::ENTRY,
    &e_and_d::ENTRY,
    &powers::ENTRY,
    &power_chain::ENTRY,
    &darkraft::ENTRY,
    &gurdurr::ENTRY,
    &tricolore::ENTRY,
    &pebbles::ENTRY,
    &game_on_tree::ENTRY,
    &colouring::ENTRY,
    &sharti::ENTRY,
    &election_promises::ENTRY,
    &digital_nim::ENTRY,
];
