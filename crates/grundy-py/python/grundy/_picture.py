"""A table, drawn."""

import os
from pathlib import Path

from . import _native
from ._errors import InputError
from ._files import words
from ._recipe import Recipe


class Picture:
    """What `Game.plot` draws. A notebook shows it."""

    def __init__(self, native: _native.Picture, recipe: Recipe) -> None:
        self._native, self._recipe = native, recipe

    def png(self) -> bytes:
        """The contents of a PNG file."""
        return self._native.png()

    def svg(self) -> str:
        """The contents of an SVG file."""
        return self._native.svg().decode()

    def save(self, path: str | os.PathLike[str]) -> None:
        """Writes a file whose name ends in `.png` or `.svg`."""
        write = {".png": self._native.png, ".svg": self._native.svg}.get(Path(path).suffix.lower())
        if write is None:
            raise InputError(f"the name {os.fspath(path)!r} does not end in .png or .svg")
        _native.save_picture(path, write(), words(self._recipe))

    def __repr__(self) -> str:
        return "<grundy.Picture: see it in a notebook, or .save('table.png')>"

    def _repr_png_(self) -> bytes:
        return self.png()
