//! Random mixes of loops, guards, early exits and opaque moves.

use fastrand::Rng;

use super::checked_shapes;

const HEAD: &str = "from math import isqrt\nRISING = [1, 2, 4, 7, 8, 11, 13, 14, 19, 22]\n\
    JUMBLED = [7, 1, 13, 4, 4, 22, 2, 19, 8, 11]\n\
    def both(x, y): return x and y\ndef either(x, y): return True if x else y\ndef moves(a, b):\n";

fn pick(rng: &mut Rng, choices: &[&str]) -> String {
    choices[rng.usize(..choices.len())].replace('#', &rng.u32(1..5).to_string())
}

fn steady(rng: &mut Rng) -> String {
    pick(
        rng,
        &[
            "a",
            "a",
            "b",
            "#",
            "a - #",
            "a // #",
            "min(a, b)",
            "max(a, b) + 1",
            "a + b",
            "isqrt(a)",
            "a % #",
            "a ^ b",
            "b - a",
            "2 * b",
        ],
    )
}

fn test(rng: &mut Rng, counter: &str) -> String {
    let left = pick(
        rng,
        &[
            "@",
            "@",
            "# * @",
            "a - @",
            "@ * @",
            "@ % #",
            "(a - @) % #",
            "@ + b",
            "abs(@ - b)",
            "@ & a",
            "RISING[@ % 10]",
            "9 // abs(@ - 7)",
        ],
    );
    let right = if rng.u8(..3) == 0 { pick(rng, &["#", "0"]) } else { steady(rng) };
    let right =
        if rng.u8(..9) == 0 { pick(rng, &["a / #", "a ** 0.5", "(b - 3) / 3"]) } else { right };
    let test = format!(
        "{} {} {right}",
        left.replace('@', counter),
        pick(rng, &["<", "<=", "<=", ">", ">=", "==", "!="])
    );
    match rng.u8(..12) {
        0 | 1 => format!("{test} {} {}", pick(rng, &["and", "or"]), self::test(rng, counter)),
        2 | 3 => {
            let helper = pick(rng, &["both", "either", "not both", "not either"]);
            format!("{helper}({test}, {})", self::test(rng, counter))
        }
        _ => test,
    }
}

fn statement(rng: &mut Rng, counter: &str, exits: &[&str]) -> String {
    let option = pick(
        rng,
        &[
            "a - @, b",
            "a - @, b",
            "@, b",
            "a - @, b - @",
            "a, b - # * @",
            "a - @ * @, b",
            "[(@, b), (a - @, b)]",
            "[]",
            "max(0, a - @), min(@, b)",
            "(@, b) if @ < b else (b, a - @)",
            "(a - @ if @ > # else 0), b",
            "[(x, b) for x in (@, a - @) if x > #]",
            "a - #, b",
        ],
    );
    let option = format!("yield {}", option.replace('@', counter));
    match rng.u8(..6) {
        0 | 1 => option,
        2 | 3 => format!("if {}: {option}", test(rng, counter)),
        4 => format!("if {}: {}", test(rng, counter), pick(rng, exits)),
        _ => format!("if {}: {option}; {}", test(rng, counter), pick(rng, exits)),
    }
}

fn rule_file(rng: &mut Rng) -> String {
    let mut source = HEAD.to_owned();
    for _ in 0..rng.u8(1..4) {
        let (first, limit) = (pick(rng, &["0", "1", "1", "#", "b"]), steady(rng));
        let (head, tail) = match rng.u8(..9) {
            0 => {
                source += &format!(" {}\n", statement(rng, "b", &["return"]));
                continue;
            }
            1 | 2 => (
                format!("for k in range({first}, {limit} + 1{}):", pick(rng, &["", "", ", #"])),
                String::new(),
            ),
            3 => (
                format!("for k in range({limit}, {first}, -{}):", pick(rng, &["1", "#"])),
                String::new(),
            ),
            4 => (
                format!(
                    "for k in {}:",
                    pick(
                        rng,
                        &["RISING", "JUMBLED", "(1, 3)", "range(1, 12)", "range(isqrt(a), 0, -1)"]
                    )
                ),
                String::new(),
            ),
            5 => (
                format!("k = {first}\n while k <= {limit}:"),
                pick(rng, &["  k += 1\n", "  k += #\n", "  k = 2 * k + 1\n"]),
            ),
            6 => {
                (format!("k = abs({limit})\n while k:"), pick(rng, &["  k -= 1\n", "  k //= 2\n"]))
            }
            7 => (
                format!("j, k = #, {limit}\n while k >= {}:", pick(rng, &["0", "j", "#"]))
                    .replace('#', "1"),
                pick(rng, &["  k -= j\n  j += #\n", "  j *= 2\n  k -= j\n", "  k -= b + 1\n"]),
            ),
            _ => (
                "k, j = 1, a\n while k <= j:".to_owned(),
                pick(rng, &["  k += 1\n  j -= #\n", "  k += 1\n  j -= k\n"]),
            ),
        };
        let exits: &[&str] = if tail.is_empty() {
            &["break", "break", "continue", "return"]
        } else {
            &["break", "return"]
        };
        source += &format!(" {head}\n");
        for _ in 0..rng.u8(1..4) {
            source += &match rng.u8(..12) {
                0 => format!(
                    "  for i in range(max(1, k - 1), min(a, k + 1) + 1):\n   {}\n",
                    statement(rng, "i", exits)
                ),
                _ => format!("  {}\n", statement(rng, "k", exits)),
            };
        }
        source += &tail;
    }
    source + " yield from ()\n"
}

#[test]
fn random_loops_have_exact_shapes_or_none() {
    let seeds = std::env::var("GRUNDY_SEEDS").map_or(400, |count| count.parse().unwrap());
    let (mut shaped, mut with_sets) = (0, 0);
    for seed in 0..seeds {
        let shapes = checked_shapes(&rule_file(&mut Rng::with_seed(seed)), &[23, 6]);
        shaped += u64::from(!shapes.families.is_empty());
        with_sets += u64::from(shapes.families.iter().any(|family| family.only.is_some()));
    }
    assert!(shaped > seeds / 5 && with_sets > seeds / 50, "{shaped} and {with_sets} of {seeds}");
}
