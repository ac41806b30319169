"""Misère quotients."""

import unittest

from support import FolderTest

import grundy


class Quotients(FolderTest):
    def test_it_gives_the_outcomes_that_a_search_does(self):
        game = grundy.Game("0.123", misere=True)
        quotient, emitted = game.quotient(), {}
        exec(quotient.source(), emitted)
        for heaps in ([a, b, 9] for a in range(14) for b in range(a)):
            outcome = game.solve(heaps, plain=True).outcome
            self.assertEqual(quotient.outcome(heaps), outcome)
            self.assertEqual(emitted["first_wins"](heaps), outcome == "N")
        self.assertEqual(quotient.image(10**30 + 3), quotient.images[8])
        self.assertIsNone(game.quotient(range(4)).outcome([3, 4]))

    def test_a_saved_one_is_a_checkpoint_of_its_own_game(self):
        path, kayles = self.folder / "kayles.json", grundy.Game("0.77")
        kayles.quotient(range(20)).save(path)
        self.assertEqual(kayles.quotient(checkpoint=path).growth, kayles.quotient().growth)
        other = grundy.Game("0.75")
        self.refused(grundy.InputError, "not the quotient", other.quotient, checkpoint=path)

    def test_a_survey_of_them(self):
        rows = grundy.survey("0.7{b}", over={"b": [5, 7]}, quotient=True)
        self.assertEqual([row["period"] for row in rows], [2, 12])


if __name__ == "__main__":
    unittest.main()
