"""Every rule file of the catalogue against the oracle, in normal and misère play."""

import sys
import unittest
from itertools import combinations, product

from harness import ROOT, ProgramTest

sys.path.insert(0, str(ROOT / "testdata"))
import oracle  # noqa: E402


def box(*sizes):
    return list(product(*map(range, sizes)))


def rows(entries, *lengths):
    return [row for length in lengths for row in product(entries, repeat=length)]


def trees(size):
    """Every ordered tree with so many edges."""
    if size == 0:
        return [()]
    return [(a, *b) for k in range(size) for a in trees(k) for b in trees(size - 1 - k)]


# Misère play searches sums whole, so it gets only the first so many positions of these games.
FEWER_IN_MISERE = {"bean_splitting": 20, "colouring": 11, "cutting_game": 56, "sharti": 18}
FEWER_IN_MISERE |= dict.fromkeys(["dawson", "grundy", "kayles", "lasker", "mock_turtles"], 8)
POSITIONS = {
    "bash": range(40),
    "bean_splitting": rows(range(2), 1, 2, 3, 4, 5),
    "candy_piles": rows(range(5), 1, 2, 3),
    "chomp": box(5, 6),
    "colouring": box(4, 4),
    "cram": box(4, 5),
    "cutting_game": box(8, 8),
    "dag_tokens": range(1, 7),
    "darkraft": rows(["LR", "X.", "RX", "LL", "X"], 1, 2, 3),
    "dawson": range(40),
    "digital_nim": range(120),
    "e_and_d": box(10, 10),
    "election_promises": rows((0, 1, 2), 3, 4),
    "euclid": box(14, 14),
    "fibonacci_nim": range(30),
    "game_on_tree": [tree for size in range(6) for tree in trees(size)],
    "gra": [(7, pawns) for count in (1, 2, 3) for pawns in combinations(range(8), count)],
    "grundy": range(30),
    "gurdurr": rows(["III", "II.", "I.I", ".I."], 1, 2, 3),
    "kayles": range(40),
    "lasker": range(30),
    "misere_nim": range(20),
    "mock_turtles": [*range(12), "THHTH", "HHT"],
    "moore": rows(range(4), 1, 2, 3),
    "nim": range(20),
    "northcott": box(8, 8),
    "pebbles": rows(range(5), 1, 2, 3),
    "power_chain": range(-1, 11),
    "powers": range(-1, 10),
    "powers_of_two": range(40),
    "sharti": box(5, 5),
    "split_game": range(14),
    "staircase_nim": rows(range(4), 1, 2, 3),
    "strange_nim": box(20, 5),
    "take_half": range(50),
    "tricolore": range(50),
    "wythoff": box(10, 10),
    "yet_another_number_game": rows(range(4), 1, 2, 3),
}


def as_json(position):
    if isinstance(position, frozenset):
        return {"set": [as_json(item) for item in sorted(position)]}
    return [as_json(item) for item in position] if isinstance(position, tuple) else position


def in_any_order(moves):
    """The order of a set is unspecified, and some of the games loop over one."""
    return sorted(
        (move["part"], repr(move["from"]), sorted(map(repr, move["to"]))) for move in moves
    )


def winning_moves(game, parts):
    def is_lost(after):
        if game.misere:
            return raw_outcome(game, after) == "P"
        return game.xor(after) == 0

    found = []
    for i, part in enumerate(parts):
        for option in {tuple(option) for option in game.options(part)}:
            if is_lost([*parts[:i], *option, *parts[i + 1 :]]):
                found.append({"part": i, "from": as_json(part), "to": as_json(option)})
    return found


def raw_outcome(game, parts):
    return "N" if game.wins[oracle.whole(parts)] else "P"


class Games(ProgramTest):
    def test_every_rule_file_has_positions(self):
        files = {path.stem for path in (ROOT / "crates/grundy-games/src/games").glob("*.py")}
        self.assertEqual(files, set(POSITIONS))

    def test_values_and_moves(self):
        for (name, positions), misere in product(POSITIONS.items(), (False, True)):
            with self.subTest(game=name, misere=misere):
                few = FEWER_IN_MISERE.get(name) if misere else None
                self.compare(
                    ROOT / f"crates/grundy-games/src/games/{name}.py", positions[:few], misere
                )

    def compare(self, path, positions, misere):
        game = oracle.Game(path)
        game.misere |= misere
        flags = ["--misere"] if misere else []
        valid = [position for position in positions if game.valid(position)]
        self.assertGreater(len(valid), 3)
        lines = "".join(f"{position!r}\n" for position in valid)
        answers = self.answers("solve", path, "-", "--each", "--moves", "all", *flags, stdin=lines)
        for position, answer in zip(valid, answers, strict=True):
            nimber = None if game.misere else game.nimber(position)
            outcome = game.outcome(position) if game.misere else "PN"[nimber > 0]
            self.assertEqual((answer["outcome"], answer["nimber"]), (outcome, nimber), position)
            wanted = set(map(repr, in_any_order(winning_moves(game, game.start(position)))))
            self.assertEqual(set(map(repr, in_any_order(answer["moves"]))), wanted, position)
        for position in [position for position in positions if not game.valid(position)][:1]:
            self.refused(["solve", path, repr(position), *flags], "is not a position")


if __name__ == "__main__":
    unittest.main()
