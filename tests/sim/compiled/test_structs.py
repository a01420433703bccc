"""What compiled code takes on trust about a struct."""

import numpy as np
import pytest

from sim.compiled.jit import entry_point
from sim.compiled.structs import Grid, Row, Struct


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


class Counter(Struct):
    _numbers_are_in_an_array = True
    cells: Row[np.int64]
    count: int


@entry_point
def count_after_writing_its_cell(counter):
    counter.count = 1
    counter.cells[0] = 2
    return counter.count


def test_a_number_that_an_array_also_shows_is_read_afresh():
    words = np.zeros(3, np.int64)
    assert count_after_writing_its_cell(Counter(words, cells=words[2:])) == 2
