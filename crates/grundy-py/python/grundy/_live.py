"""Functions that the solver calls as they are, where it cannot compile them."""

import ctypes
import functools
import threading
from collections.abc import Callable, Mapping
from typing import Any

from . import _native
from ._errors import InputError


@functools.cache
def server_module() -> Any:
    scope: dict[str, Any] = {}
    exec(_native.SERVER, scope)
    return scope["_grundy_server"]


class Live:
    """Answers the solver's requests, on the solver's threads."""

    def __init__(self, hooks: Mapping[str, Callable[..., Any]], loopy: bool) -> None:
        self.moves = hooks["moves"]
        self._scope = {**hooks, "LOOPY": loopy, "__doc__": hooks["moves"].__doc__}
        self._server: Any = None
        self._thread: int | None = None
        self._lock = threading.Lock()
        self.reason = ""
        """Why the functions cannot be compiled, if that is known."""
        self.is_announced = False

    @property
    def is_used(self) -> bool:
        return bool(self._server and self._server.is_used)

    def __call__(self, request: str) -> str:
        with self._lock:
            self._server = self._server or server_module().Server(self._scope)
            self._thread = threading.get_ident()
            return str(self._server.answer(request))

    def __reduce__(self) -> tuple[Any, ...]:
        """Functions that were compiled are in their rule file, and are left out of a pickle."""
        if self.is_used:
            raise InputError(
                "a function that Python itself runs cannot be pickled\n"
                "help: put it in a rule file, and write `grundy.Game(path, python=True)`"
            )
        return type(None), ()

    def interrupt(self) -> None:
        """Ends the call that is running, if one is."""
        if self._thread is not None and self._server.is_busy:
            thread, error = ctypes.c_ulong(self._thread), server_module().Interrupted
            ctypes.pythonapi.PyThreadState_SetAsyncExc(thread, ctypes.py_object(error))
