use grundy_core::Outcome;

use super::nim::Nim;
use super::prelude::*;
use crate::theorems::misere_nim;

pub(super) static ENTRY: Entry = Entry {
    name: "misere-nim",
    description: "Nim in which taking the last stone loses",
    rules: "Take any positive number of stones from one heap. Whoever takes the last stone loses.",
    position: "`n`, the size of a heap. Several heaps are a sum.",
    example: "1 1 5",
    law: "If some heap exceeds 1, the player to move loses exactly when the xor of the heaps is 0. \
        Otherwise that player loses exactly when the xor is 1.",
    proof: "Play as in Nim until one heap above 1 is left. The xor is then not 0, so it is the \
        winner's turn, who cuts that heap to 0 or 1 and leaves an odd number of ones.",
    rule_file: include_str!("misere_nim.py"),
    problems: &[Problem {
        id: "luogu-p4279",
        source: "Luogu P4279",
        input: "T, then for each case n and n heaps",
        output: "`John` or `Brother`",
        solve: luogu_p4279,
    }],
    open: |_| expert(Nim),
    ..Entry::USUAL
};

fn luogu_p4279(input: &mut Input, output: &mut String) -> Result<()> {
    for _ in 0..input.count("cases")? {
        let heaps = input.naturals("heaps", "a heap")?;
        verdict(output, misere_nim(&heaps) == Outcome::N, ["John", "Brother"]);
    }
    Ok(())
}
