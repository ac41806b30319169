"""A table's cells as a NumPy array. Apart, so that the command line need not import NumPy."""

from typing import Any

import numpy
from numpy.typing import NDArray

from ._native import Cells


def array(cells: Cells) -> NDArray[Any]:
    values = numpy.asarray(cells)
    gap = numpy.iinfo(values.dtype).max
    mask = values == gap if cells.has_gaps else None
    if large := cells.large:
        values = values.astype(object)
        for cell, nimber in large:
            values.flat[cell] = nimber
    return values if mask is None else numpy.ma.MaskedArray(values, mask, fill_value=gap)
