"""Laws across a family of games, on any executor."""

import json
import os
import sys
import threading
import uuid
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import CancelledError, Executor, Future, ThreadPoolExecutor
from contextlib import ExitStack
from functools import lru_cache
from itertools import islice
from queue import Empty, SimpleQueue
from typing import Any, NamedTuple

from . import _native
from ._errors import InputError
from ._game import Constants, Game
from ._recipe import Recipe
from ._types import Position, Range
from ._work import Work, seconds

# So many games are with the executor at once: enough for a large cluster, in bounded memory.
WINDOW = 4096
# One more than a family may have, so that an endless iterable is refused.
MOST_VALUES = 2**20 + 1
TICK_SECONDS = 0.1
# Of a Dask worker's limit. Dask pauses the worker at 0.8, and kills it at 0.95.
WORKER_SHARE = 0.7


class Question(NamedTuple):
    word: str
    rules: _native.Game | None
    over: list[tuple[str, list[Position]]]
    increasing: bool
    ranges: list[str]
    settings: list[tuple[str, str]]
    flags: list[str]
    budget: float
    memory: int | None


def survey(
    game: Game | str | os.PathLike[str],
    /,
    *ranges: Range,
    over: Mapping[str, Iterable[Position]],
    increasing: bool = False,
    budget: float = 30,
    checkpoint: str | os.PathLike[str] | None = None,
    executor: Executor | None = None,
    set: Constants = None,
    misere: bool = False,
    outcome: bool = False,
    proved: bool = False,
    quotient: bool = False,
    memory: int | str | None = None,
    threads: int | None = None,
    progress: bool | Callable[[int, int | None], object] = True,
) -> list[dict[str, Any]]:
    """The law of each game of a family, as one dict a game, in order.

    `game` is a template such as `"0.{a}{b}"` or `"sub:{a},{b}"`, or a game with constants. `over`
    gives each name's values, and `increasing` keeps only the games in which they rise. With
    `ranges`, exactly those values are computed, and the rows are the same on any machine.
    With `quotient`, each row is of the game's misère quotient.

    Each game has `budget` seconds, and its failure is its row. `checkpoint` is a file that keeps
    finished games, and from which the survey goes on. The work is done on `executor`, such as a Dask
    client's `get_executor()`, or else on `threads` threads, by default one a core.
    """
    limits = {"time": seconds(budget, "budget"), "memory": memory}
    options: dict[str, Any] = {"outcome": outcome, "proved": proved, **limits}
    if isinstance(game, str) and _native.is_template(game):
        rules, recipe = None, Recipe("word", game, game).varied(set, misere, False)
    else:
        game = game if isinstance(game, Game) else Game(game, set=set)
        game = game.replace(set=set, misere=misere or None)
        rules, recipe = game._native, game._recipe
    flags = {"misere": recipe.misere, "outcome": outcome, "proved": proved, "raw": recipe.raw}
    flags["quotient"] = quotient

    with ExitStack() as stack:
        work = stack.enter_context(
            Work(options | {"threads": threads, "progress": progress}, [recipe])
        )
        question = Question(
            word=recipe.name,
            rules=rules,
            over=[(name, listed(name, values)) for name, values in over.items()],
            increasing=bool(increasing),
            ranges=list(map(_native.spell_range, ranges)),
            settings=list(recipe.settings),
            flags=[flag for flag, is_on in flags.items() if is_on],
            budget=float(budget),
            memory=work.memory,
        )
        native = _native.Survey(question, checkpoint)
        stack.callback(native.close)
        stop = None
        if executor is None:
            executor = stack.enter_context(
                ThreadPoolExecutor(min(work.threads or cores(), cores()))
            )
            stop = threading.Event()
            stack.callback(stop.set)
        pool, token = executor, uuid.uuid4().hex

        def submit(member: int) -> Future[str]:
            word, settings = native.member(member)
            varied = recipe._replace(settings=(*recipe.settings, *settings))
            varied = varied if rules else varied._replace(text=word, name=word)
            return pool.submit(
                examine, varied, question.ranges, bool(quotient), options, token, stop
            )

        finish(native, submit, work)
        native.sync()
        return list(map(json.loads, native.rows()))


def finish(survey: _native.Survey, submit: Callable[[int], Future[str]], work: Work) -> None:
    """Gives every game a verdict. What the executor itself raises is no verdict, and ends it."""
    pending, running = survey.pending(), dict[Future[str], int]()
    done, waiting = survey.count() - len(pending), iter(pending)
    finished: SimpleQueue[Future[str]] = SimpleQueue()
    try:
        while done < survey.count():
            for member in islice(waiting, WINDOW - len(running)):
                future = submit(member)
                running[future] = member
                future.add_done_callback(finished.put)
            try:
                future = finished.get(timeout=TICK_SECONDS)
            except Empty:
                pass
            else:
                survey.record(running.pop(future), future.result())
                done += 1
            work.on_progress(done, survey.count(), "games")
    finally:
        for future in running:
            future.cancel()


def examine(
    recipe: Recipe,
    ranges: list[str],
    quotient: bool,
    options: dict[str, Any],
    token: str,
    stop: threading.Event | None,
) -> str:
    """What a worker runs. It needs no file, since a recipe holds its rules."""

    def watch(done: int, total: int | None) -> None:
        if stop and stop.is_set():
            raise CancelledError

    with Work(options | {"progress": watch}) as work:
        verdict = _native.examine(recipe, ranges, quotient, allowance(token, work.memory), work)
    if not recipe.places:
        return verdict
    fields = json.loads(verdict)
    return json.dumps(fields | {"error": fields["error"] and recipe.relocated(fields["error"])})


def allowance(token: str, memory: int | None) -> tuple[int, int] | None:
    """What this process held when the survey `token` reached it, and how much more it may."""
    base, limit = held_at_first(token), worker_limit()
    if limit:
        room = max(int(limit * WORKER_SHARE) - base, 0)
        memory = room if memory is None else min(memory, room)
    return None if memory is None else (base, memory)


@lru_cache
def held_at_first(token: str) -> int:
    return _native.resident()


def worker_limit() -> int | None:
    """The limit on memory of the Dask worker that runs this, if any."""
    if (distributed := sys.modules.get("distributed")) is None:
        return None
    try:
        limit: int | None = distributed.get_worker().memory_manager.memory_limit
    except ValueError:
        return None
    return limit


def listed(name: str, values: Iterable[Position]) -> list[Position]:
    if isinstance(values, str):
        return _native.expand(values)
    if not isinstance(values, Iterable):
        raise InputError(f"the values of `{name}` must be a range or a list, not {values!r}")
    items = list(islice(values, MOST_VALUES))
    if len(items) == MOST_VALUES:
        raise InputError(
            f"`{name}` has too many values\nhelp: survey at most 2**20 games at a time"
        )
    return items


def cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
