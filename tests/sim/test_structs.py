"""Compiled code trusts a struct's arrays, so the constructor must not."""

import numpy as np
import pytest

from sim.compiled.structs import Grid, Struct


class Board(Struct):
    cells: Grid[np.int16]


CELLS = np.zeros((4, 4), np.int16)
MISFITS = {
    "wider numbers": CELLS.astype(np.int32),
    "unsigned": CELLS.astype(np.uint16),
    "one axis": CELLS.ravel(),
    "by column": CELLS.T,
    "with gaps": CELLS[:, ::2],
    "read-only": np.frombuffer(bytes(32), np.int16).reshape(4, 4),
    "no array": 7,
}


def test_an_array_is_shared_and_not_copied():
    assert Board(cells=CELLS).cells is CELLS


@pytest.mark.parametrize("misfit", MISFITS)
def test_an_array_that_compiled_code_would_misread_is_refused(misfit):
    with pytest.raises(TypeError, match="cells must be array"):
        Board(cells=MISFITS[misfit])
