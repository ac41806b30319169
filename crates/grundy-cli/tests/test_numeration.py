"""Laws in a numeration system of the game's own, against sequences that are built here."""

import shutil
import unittest

from harness import ROOT, ProgramTest

SAVED = ROOT / "testdata/laws/saved-2"
TAKE_AWAY = """
def start(n):
    return n, n - 1

def moves(n, limit):
    for left in range(n - 1, max(0, n - limit) - 1, -1):
        yield left, 4 * (n - left)
"""


def terms(first, following):
    while first[-1] < 10**40:
        first.append(following(first))
    return first


class Numeration(ProgramTest):
    def solve_each(self, game, positions, *flags):
        words = ["solve", game, "-", "--each", "--outcome", "--unproved", *flags]
        return self.answers(*words, stdin="\n".join(map(str, positions)))

    def test_shifts_have_a_move_from_beside_a_loss(self):
        shutil.copytree(SAVED, self.folder, dirs_exist_ok=True)
        u = terms([1, 4], lambda u: 3 * u[-1] + 2 * u[-2])
        a, b = (u[30 + k] + 2 * u[17 + k] + u[4 + k] for k in range(2))
        wins = [(a, b + 1), (a, b - 1), (b - 10**9, a), (a, a + 5)]
        lost, *won = self.solve_each("shifts.py", [(a, b), *wins], "--law=shifts.law")
        self.assertEqual((lost["outcome"], lost["status"]), ("P", "proved"))

        def is_lost(low, high):
            zeros = None
            for index in reversed(range(len(u) - 1)):
                digit, low = divmod(low, u[index])
                high, zeros = high - digit * u[index + 1], index if digit else zeros
            return high == 0 and (zeros or 0) % 2 == 0

        for before, answer in zip(wins, won):
            (after,) = answer["moves"][0]["to"]
            few, many = sorted(x - y for x, y in zip(before, after))
            self.assertTrue(is_lost(*sorted(after)) and many > 0)
            self.assertTrue(few == 0 or few > 0 and many < 2 * few + 2)

    def test_a_saved_least_place_is_read(self):
        shutil.copytree(SAVED, self.folder, dirs_exist_ok=True)
        u = terms([1], lambda u: u[-1] + next(x for x in u if 3 * x >= u[-1]))
        positions = [(u[200] + u[90], u[90] - 1), (u[200] + u[90], u[90])]
        lost, won = self.solve_each("least.py", positions, "--law=least.law")
        self.assertEqual((lost["outcome"], won["moves"][0]["to"]), ("P", [[u[200], 3 * u[90]]]))

    def test_a_move_is_found_behind_a_start(self):
        self.save("take.py", TAKE_AWAY)
        u = terms([1], lambda u: u[-1] + next(x for x in u if 4 * x >= u[-1]))
        lost, won = self.solve_each("take.py", [u[160], u[160] + u[100]])
        self.assertEqual((lost["outcome"], won["moves"][0]["to"]), ("P", [[u[160], 4 * u[100]]]))


if __name__ == "__main__":
    unittest.main()
