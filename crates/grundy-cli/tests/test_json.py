"""JSON byte for byte: keys keep their order, and integers all their digits."""

import json
import unittest

from harness import ProgramTest
from test_conjectures import UNPROVED

HUGE = 10**30


class JsonTest(ProgramTest):
    def line(self, words, status=0):
        run = self.run_grundy(*words, "--json")
        self.assertEqual(run.returncode, status, run.stderr)
        return run.stdout

    def same(self, line, expected):
        self.assertEqual(line, json.dumps(expected, separators=(",", ":")) + "\n")

    def test_a_solution(self):
        text = f"take {HUGE - 5} from the heap of {HUGE}, leaving 5"
        move = {"part": 0, "from": HUGE, "to": [5], "text": text}
        expected = dict(outcome="N", nimber=HUGE ^ 5, status="proved", moves=[move])
        self.same(self.line(["solve", "nim", HUGE, 5]), expected | {"moves_complete": True})

    def test_a_summary(self):
        line = self.line(["table", "sub:1", f"1..{2 * HUGE}", "--histogram"])
        totals = dict(status="proved", count=2 * HUGE, zeros=HUGE, max=1, sum=HUGE)
        histogram = [[0, HUGE], [1, HUGE]]
        self.same(line, dict(ranges=[[1, 2 * HUGE]], **totals, histogram=histogram))

    def test_a_counterexample(self):
        line = self.line(["check", "sub:1,2", "0..9", "--formula", f"n + {HUGE}"], status=1)
        wrong = dict(position=0, expected=0, got=HUGE)
        self.same(line, dict(holds=False, count=1, status="computed", counterexample=wrong))

    def test_a_law(self):
        keys = "kind text status checked preperiod period saltus".split()
        self.assertEqual(list(self.answer("law", "sub:1,2")), keys)
        self.assertEqual(list(self.answer("law", "sub:1,2", "--proof")), [*keys, "proof"])

    def test_conjectures(self):
        self.save("unproved.py", UNPROVED)
        for words, first, keys, last in [
            (["solve", 10**18], [], "outcome nimber status moves moves_complete", ["error"]),
            (["table", "1..10^18", "--summary"], ["ranges"], "status count zeros max sum", []),
        ]:
            found = json.loads(self.line([words[0], "unproved.py", *words[1:]], status=3))
            self.assertEqual(list(found), [*first, *keys.split(), *last, "conjecture"])
            self.assertEqual(list(found["conjecture"]), [*keys.split(), "law", "checked", "test"])

    def test_a_row_that_comes_from_a_checkpoint(self):
        self.save("two.py", "Z = A = 0\ndef moves(n):\n    return range(max(0, n - 1), n)\n")
        words = ["survey", "two.py", "0..50", "--over", f"Z={HUGE}", "A=1", "--checkpoint", "kept"]
        row = dict(game="two.py", over=dict(Z=HUGE, A=1), kind="period", status="proved")
        row |= dict(preperiod=0, period=2, saltus=0, checked=[[0, 50]], text="g(n) = n % 2")
        for _ in range(2):
            self.same(self.line(words), row | dict(warning=None, error=None))


if __name__ == "__main__":
    unittest.main()
