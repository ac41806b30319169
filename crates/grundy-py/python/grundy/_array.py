"""A table's cells as a NumPy array. Apart, so that the command line need not import NumPy."""

from typing import Any

import numpy
from numpy.typing import NDArray

from ._native import Cells


def array(cells: Cells, narrow: bool) -> NDArray[Any]:
    values = numpy.asarray(cells)
    gap = numpy.iinfo(values.dtype).max
    mask = values == gap if cells.has_gaps else None
    if not narrow:
        # Gaps become -1. Any other cell below 0 holds a nimber too large for this type.
        signed = values.view(numpy.int64)
        if not cells.large and signed.min() >= -1:
            return signed if mask is None else numpy.ma.MaskedArray(signed, mask, fill_value=-1)
    if cells.large or not narrow:
        values = values.astype(object)
        for cell, nimber in cells.large:
            values.flat[cell] = nimber
    return values if mask is None else numpy.ma.MaskedArray(values, mask, fill_value=gap)
