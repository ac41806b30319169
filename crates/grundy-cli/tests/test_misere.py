"""Misère quotients and the genus, against known values and a search of whole sums."""

import json
import random
import runpy
import shutil
import subprocess
import unittest
from functools import cache

from harness import ROOT, ProgramTest

DATA = ROOT / "testdata/misere"
# Rules whose quotients have a period: with empty heaps, a residue, a fixed heap, and unequal heaps.
HEAP_RULES = [
    "def moves(n):\n    for k in (1, 2):\n        for a in range(n - k + 1):\n            yield [n - k - a, a]\n",
    "def moves(n):\n    if n % 3:\n        yield n - 1\n    if n > 4:\n        yield [2, n - 4]\n",
    "def moves(n):\n    if n > 2:\n        yield 2\n        yield n - 3\n    if n:\n        yield n - 1\n",
    "def moves(n):\n    if n:\n        yield n - 1\n    for a in range(1, n // 2):\n        yield [a, n - 1 - a]\n",
]


def code_moves(code):
    def moves(n):
        for take, digit in enumerate(int(letter) for letter in code.replace(".", "")):
            rest = n - take
            yield from [[]] * (digit & 1 and rest == 0) + [[rest]] * (digit & 2 > 0 and rest > 0)
            yield from ([a, rest - a] for a in range(1, rest // 2 + 1) if digit & 4)

    return moves


def searcher(*games):
    """Whether a sum of pairs of a game's number and a position is won, and the options of a pair."""

    def options(part):
        game, position = part
        left = (to if isinstance(to, list) else [to] for to in games[game](position))
        return {tuple(sorted((game, each) for each in to)) for to in left}

    @cache
    def wins(parts):
        sums = [
            (*parts[:i], *to, *parts[i + 1 :])
            for i, part in enumerate(parts)
            for to in options(part)
        ]
        return not sums or not all(wins(tuple(sorted(each))) for each in sums)

    return lambda parts: wins(tuple(sorted(parts))), options


class Misere(ProgramTest):
    def rules(self, text):
        self.save("rules.py", text)
        return runpy.run_path(str(self.folder / "rules.py"))["moves"]

    def emitted(self, *words):
        self.save("emitted.py", self.text("quotient", *words, "--emit", "python"))
        return runpy.run_path(str(self.folder / "emitted.py"))["first_wins"]

    def test_known_values(self):
        for case in json.loads((DATA / "known.json").read_text()):
            with self.subTest(case["words"]):
                answer = self.answer(*case.pop("words").split())
                answer["genus"] = [cell["genus"] for cell in answer.get("cells", [])]
                self.assertEqual({key: answer[key] for key in case}, case)

    def test_rule_files_have_their_quotients(self):
        for words, expected in [
            (["notakto.py", 0], (18, 4, None, "proved")),
            (["grundys_game.py", "0..27"], (48, 7, None, "proved")),
            (["kayles"], (40, 9, 12, "proved")),
            (["0.77", "0..10^18"], (40, 9, 12, "proved")),
        ]:
            found = self.answer("quotient", *words)
            self.assertEqual(
                tuple(map(found.get, ["order", "p_size", "period", "status"])), expected
            )

    def test_sums_of_random_codes_agree_with_search(self):
        rng = random.Random(1)
        for _ in range(25):
            code = f"{rng.choice('004')}.{rng.randrange(8)}{rng.randrange(8)}{rng.randrange(4)}"
            top, (wins, _) = 6, searcher(code_moves(code))
            by_quotient = self.emitted(code, f"0..{top}")
            for _ in range(30):
                heaps = rng.choices(range(top + 1), k=rng.randrange(1, 5))
                self.assertEqual(by_quotient(heaps), wins((0, n) for n in heaps), (code, heaps))

    def test_moves_in_large_sums_agree_with_search(self):
        # Pairs of heaps of one change no outcome, and put the sum out of a search's reach.
        rng, padding = random.Random(2), [1] * 4000
        for codes in [("0.77", "0.333"), ("0.123", "0.75"), ("0.15", "0.15"), ("0.333", "0.3")]:
            wins, options = searcher(*map(code_moves, codes))
            for _ in range(4):
                parts = sorted((game, rng.randrange(2, 10)) for game in (0, 0, 1))
                words = [codes[0], parts[0][1], parts[1][1], "+", codes[1], parts[2][1]]
                answer = self.answer(
                    "solve", *words, "+", "0.3", *padding, "--misere", "--moves", "all"
                )
                found = {
                    (move["part"], tuple((parts[move["part"]][0], n) for n in move["to"]))
                    for move in answer["moves"]
                    if move["part"] < len(parts)
                }
                winning = {
                    (i, to)
                    for i, part in enumerate(parts)
                    for to in options(part)
                    if not wins([*parts[:i], *to, *parts[i + 1 :]])
                }
                self.assertEqual((answer["outcome"], found), ("PN"[wins(parts)], winning), words)

    def test_moves_in_far_heaps_are_real_and_win(self):
        rng = random.Random(3)
        for text in HEAP_RULES:
            moves = self.rules(text)
            wins, options = searcher(moves)
            by_quotient = self.emitted("rules.py")
            for heaps in ([a, b] for a in range(14) for b in range(a + 1)):
                self.assertEqual(by_quotient(heaps), wins((0, n) for n in heaps), (text, heaps))
            sums = [
                [rng.randrange(5000, 9000), rng.randrange(10**18), rng.randrange(9)]
                for _ in range(12)
            ]
            words = [json.dumps(heaps) for heaps in sums]
            answers = self.answers("solve", "rules.py", *words, "--each", "--misere", "--moves", 3)
            for heaps, answer in zip(sums, answers, strict=True):
                self.assertEqual(answer["outcome"], "PN"[by_quotient(heaps)], (text, heaps))
                self.assertEqual(
                    (answer["status"], bool(answer["moves"])), ("proved", by_quotient(heaps))
                )
                for move in answer["moves"]:
                    part, left = move["part"], move["to"]
                    self.assertFalse(by_quotient(heaps[:part] + left + heaps[part + 1 :]))
                    if part != 1:
                        self.assertIn(
                            tuple((0, n) for n in sorted(left)), options((0, heaps[part]))
                        )

    def test_a_start_leads_to_far_heaps_and_proves_no_period_of_its_own(self):
        self.rules("def start(n):\n    return 4 if n == 10**9 else n + 1\n" + HEAP_RULES[0])
        for typed, heap in [(10**18, 10**18 + 1), (10**9, 4)]:
            found = self.answer("solve", "rules.py", typed, 24, "--misere")
            self.assertEqual(
                found["outcome"], self.answer("solve", "0.77", heap, 25, "--misere")["outcome"]
            )
        self.assertNotIn(
            "Proved", self.run_grundy("law", "rules.py", "--misere", "--time", 1).stdout
        )

    def test_tame_heaps_that_never_repeat_add_where_they_can_be_computed(self):
        self.rules("def moves(n):\n    return range(n)\n")
        for heaps, outcome in [([700, 900, 700 ^ 900], "P"), ([1] * 901, "P"), ([700, 1], "N")]:
            self.assertEqual(
                self.answer("solve", "rules.py", *heaps, "--misere")["outcome"], outcome
            )

    def test_limits_say_how_far_the_quotient_came(self):
        self.rules("def moves(n):\n    return range((n + 1) // 2, n)\n")
        self.assertEqual(self.answer("quotient", "rules.py", "--time", 2)["status"], "partial")
        self.refused(
            ["solve", "0.07", "10^18", 5, "--misere", "--time", 2], "still growing at", status=3
        )

    def test_tables_and_laws_come_from_the_quotient(self):
        wins = self.emitted("0.77")
        table = self.text("table", "0.77", "0..3000", "--misere", "--format", "csv").split()[1:]
        self.assertEqual(table, [f"{n},{'PN'[wins([n])]}" for n in range(3001)])
        self.assertEqual(
            self.answer("table", "0.44", "0..200", "--misere", "--summary")["count"], 201
        )
        law = self.answer("law", "0.77", "--misere", "--save", "law.json", "--proof")
        self.assertEqual((law["status"], law["period"]), ("proved", 1))
        self.assertIn("quotient of order 40", law["proof"])
        self.answer("solve", "0.77", "10^18", "--misere", "--law", "law.json")
        wrong = self.run_grundy("law", "0.77", "--misere", "--formula", "n != 1")
        self.assertEqual(wrong.returncode, 1)

    def test_a_period_that_no_theorem_covers_is_a_conjecture(self):
        self.rules(
            "def moves(n):\n    if n:\n        yield n - 1\n    if n == 2**(n // 3000 + 11) + 5:\n        yield n - 2\n"
        )
        self.assertEqual(self.answer("quotient", "rules.py")["status"], "checked")
        with self.assertRaises(IndexError):
            self.emitted("rules.py")([10**6])

    def test_a_limit_gives_the_last_quotient_and_a_run_goes_on(self):
        cut = self.answer("quotient", "4.7", "--time", 0.5, "--checkpoint", "run.json")
        self.assertEqual((cut["status"], cut["period"]), ("partial", None))
        kept = (self.folder / "run.json").read_bytes()
        fresh = self.answer("quotient", "4.7", "0..7")
        self.assertEqual(self.answer("quotient", "4.7", "0..7", "--checkpoint", "run.json"), fresh)
        self.refused(["quotient", "0.77", "--checkpoint", "run.json"], "not the quotient of these")
        self.assertEqual((self.folder / "run.json").read_bytes(), kept)
        self.text("quotient", "0.77", "0..26", "--checkpoint", "kayles.json")
        resumed = self.answer("quotient", "0.77", "--checkpoint", "kayles.json")
        self.assertEqual(resumed, self.answer("quotient", "0.77"))

    def test_a_survey_of_quotients_resumes(self):
        words = ["survey", "0.{a}7", "0..40", "--over", "a=0,7", "--checkpoint", "rows"]
        rows = self.answers(*words, "--quotient", "--budget", 1)
        self.assertEqual([row["status"] for row in rows], ["partial", "proved"])
        self.assertEqual(self.answers(*words, "--quotient", "--budget", 1), rows)
        self.refused(words, "rows")

    def test_a_checkpoint_keeps_the_search_of_sums(self):
        words = ["table", "0.07", "--misere", "--checkpoint", "run.ckpt", "--json"]
        shutil.copy(DATA / "checkpoint-2.bin", self.folder / "run.ckpt")
        sizes = []
        for _ in range(3):
            sizes.append((self.folder / "run.ckpt").stat().st_size)
            self.refused([*words, 900, "--time", 0.3], "out of time", status=3)
        self.assertLess(sizes[0] * 10, min(sizes[1:]))
        self.assertEqual(self.text(*words, "0..33"), self.text(*words[:3], "0..33", "--json"))

    def test_saved_quotients_are_proved_again(self):
        text = (DATA / "quotient-1.json").read_text()
        ask = ["solve", "0.123", "10^18", 9, "--misere", "--quotient"]
        self.assertEqual(self.answer(*ask, DATA / "quotient-1.json"), self.answer(*ask[:-1]))
        for old, new, mention in [
            ("true", "false", "not the quotient"),
            ('"version":1', '"version":2', "version 2"),
            ('"images":[0,', '"images":[', "damaged"),
            ('"products":[[0,', '"products":[[99,', "not the quotient"),
            ('"5"', '"10^18"', "not the quotient"),
        ]:
            self.save("wrong.json", text.replace(old, new, 1))
            self.refused([*ask, "wrong.json"], mention)
        self.refused(["quotient", "0.77", "--save", "bash.py"], "not a saved quotient")

    def test_emitted_source_compiles(self):
        heaps, wins = [[10**18, 4], [4, 1], [25, 12, 5], [9]], self.emitted("0.77")
        expected = "".join(str(int(wins(each))) for each in heaps)
        cpp = "".join(f'printf("%d", first_wins({{{str(each)[1:-1]}}}));' for each in heaps)
        rust = "".join(f'print!("{{}}", first_wins(&{each}) as u8);' for each in heaps)
        for language, name, compiler, main in [
            ("cpp", "main.cpp", "c++", f"#include <cstdio>\nint main() {{{cpp}}}"),
            ("rust", "main.rs", "rustc", f"fn main() {{{rust}}}"),
        ]:
            if shutil.which(compiler):
                self.save(name, self.text("quotient", "0.77", "--emit", language) + main)
                subprocess.run([compiler, name, "-o", "main"], cwd=self.folder, check=True)
                self.assertEqual(
                    subprocess.check_output([self.folder / "main"], text=True), expected
                )

    def test_the_genus_of_tame_games_reaches_far(self):
        answer = self.answer("solve", "sub:1,2,3", "10^18+2", "10^18+2", "--genus")
        self.assertEqual(
            [answer[key] for key in ("genus", "tame", "canonical_form")], [[0, [0, 2]], True, None]
        )

    def test_what_has_no_quotient_is_refused(self):
        self.save("loop.txt", "a b\nb a\n")
        self.refused(["quotient", "graph:loop.txt", "a"], "loopy")
        self.refused(["quotient", "wythoff.py"], "range")
        self.rules("def moves(n):\n    yield (n + 1) % 3\n")
        self.refused(["quotient", "rules.py"], "play returns")
        self.rules("def moves(n):\n    yield n - 1\n")
        for words in (["quotient", "rules.py"], ["table", "rules.py", "0..5", "--genus"]):
            self.assertIn("never to end", self.run_grundy(*words).stderr)
        self.refused(["table", "0.77", "0..3", "--genus", "--format", "csv"], "text or JSON")


if __name__ == "__main__":
    unittest.main()
