"""`grundy.survey`, on threads, processes and a Dask cluster."""

import json
import logging
import multiprocessing
import os
import signal
from concurrent.futures import Executor, Future, ProcessPoolExecutor
from itertools import count
from pathlib import Path

from distributed import Client, LocalCluster
from support import FolderTest, needs_dask

import grundy
from grundy import InputError

OCTAL = {"over": {"a": range(8), "b": range(8)}, "budget": 600}
MOST = 3


def codes(**options):
    return grundy.survey("0.{a}{b}", range(600), **OCTAL, **options)


def bash(n):
    return range(max(0, n - 12 // MOST), n)


class Garbling(Executor):
    """Passes the third reply through `garble`."""

    def __init__(self, garble):
        self.garble, self.calls = garble, count(1)

    def submit(self, function, /, *arguments):
        future, reply = Future(), function(*arguments)
        future.set_result(self.garble(reply) if next(self.calls) == 3 else reply)
        return future


class Survey(FolderTest):
    @classmethod
    def setUpClass(cls):
        cls.rows = codes(threads=1)

    def test_rows_are_those_of_the_command(self):
        words = "survey 0.{a}{b} 0..599 --over a=0..7 b=0..7 --budget 600 --json".split()
        printed = self.python("-m", "grundy", *words).stdout
        self.assertEqual(list(map(json.loads, printed.splitlines())), self.rows)
        self.assertEqual(codes(threads=2), self.rows)
        kayles = self.rows[-1]
        self.assertEqual((kayles["game"], kayles["preperiod"], kayles["period"]), ("0.77", 71, 12))

    @needs_dask
    def test_dask_gives_the_same_rows_though_a_worker_is_killed(self):
        shape = {"n_workers": 2, "threads_per_worker": 1, "processes": True}
        quiet = {"dashboard_address": None, "silence_logs": logging.CRITICAL}
        with LocalCluster(host="127.0.0.1", **shape, **quiet) as cluster, Client(cluster) as client:
            victims = list(client.run(os.getpid).values())[:1]

            def kill(done, total):
                if victims and done >= 5:
                    os.kill(victims.pop(), getattr(signal, "SIGKILL", signal.SIGTERM))

            rows = codes(executor=client.get_executor(), progress=kill, checkpoint="kept")
        self.assertEqual((rows, victims), (self.rows, []))
        self.assertEqual(len(Path("kept").read_text().splitlines()), 1 + 64)

    def test_a_function_travels_to_other_processes_and_a_fault_is_its_row(self):
        with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
            over = {"MOST": [4, 0, 2]}
            rows = grundy.survey(grundy.game(bash), range(200), over=over, executor=pool)
        self.assertEqual([row["period"] for row in rows], [4, None, 7])
        line = bash.__code__.co_firstlineno + 1
        self.assertRegex(rows[1]["error"], f"test_survey.py:{line}: .*zero")

    def test_it_goes_on_after_an_interruption(self):
        def stop(done, total):
            if done == 20:
                raise KeyboardInterrupt

        with self.assertRaises(KeyboardInterrupt):
            codes(checkpoint="kept", progress=stop)
        seen = []
        self.assertEqual(
            codes(checkpoint="kept", progress=lambda done, _: seen.append(done)), self.rows
        )
        self.assertIn(seen[0], (20, 21))
        self.assertEqual(len(Path("kept").read_text().splitlines()), 1 + 64)
        self.refused(InputError, "other games", codes, checkpoint="kept", misere=True)

    def test_a_bad_reply_is_an_error_and_spares_the_checkpoint(self):
        def sets(**options):
            return grundy.survey("sub:{a}", range(99), over={"a": [1, 2, 3, 4]}, **options)

        def changed(**fields):
            return lambda reply: json.dumps(json.loads(reply) | fields)

        junk = [None, 7, b"{}", "", "{}", "[]", "\ud800"]
        garbles = [lambda _, reply=reply: reply for reply in junk] + [lambda reply: reply[:-1]]
        garbles += [changed(period="2"), changed(status="sure"), changed(game="nim")]
        for garble in garbles:
            options = {"checkpoint": "kept", "executor": Garbling(garble)}
            self.refused(InputError, "reply for sub:3", sets, **options)
            self.assertEqual(len(Path("kept").read_text().splitlines()), 1 + 2)
            self.assertEqual(sets(checkpoint="kept"), sets())
            os.remove("kept")
        spread = Garbling(lambda reply: json.dumps(json.loads(reply), indent=1))
        self.assertEqual(sets(checkpoint="kept", executor=spread), sets(checkpoint="kept"))

    @needs_dask
    def test_a_dask_worker_stays_within_its_own_limit(self):
        rules = "K = 0\ndef moves(n):\n    return [n + 1] if n < K else range(n)[-3:]"
        shape = {"n_workers": 1, "threads_per_worker": 1, "memory_limit": "300MB"}
        quiet = {"dashboard_address": None, "silence_logs": logging.CRITICAL}
        with LocalCluster(host="127.0.0.1", **shape, **quiet) as cluster, Client(cluster) as client:
            workers, game = client.run(os.getpid), grundy.Game.from_source(rules)
            options = {"budget": 600, "executor": client.get_executor()}
            rows = grundy.survey(game, range(99), over={"K": [10**12, 0]}, **options)
            self.assertEqual(client.run(os.getpid), workers)
        self.assertRegex(rows[0]["error"], "out of memory$")
        self.assertIsNone(rows[1]["error"])

    def test_bad_input(self):
        for mention, game, over in [
            ("no `{b}`", "0.{a}", {"a": [1], "b": [1]}),
            ("too many", "sub:{a}", {"a": count(1)}),
            ("range or a list", "sub:{a}", {"a": 5}),
            ("no game", "sub:{a}", {"a": []}),
            ("no constant `Q`", "bash", {"Q": [1]}),
        ]:
            self.refused(InputError, mention, grundy.survey, game, range(9), over=over)
        self.refused(InputError, "`budget`", grundy.survey, "0.{a}", over={"a": [1]}, budget=0)
