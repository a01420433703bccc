"""What compiled code takes on trust about a struct."""

import numpy as np
import pytest

from sim.compiled.jit import entry_point
from sim.compiled.struct_views import StructView, behind
from sim.compiled.structs import Grid, Index, Row, Struct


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


class Gauge(Struct):
    cells: Row[np.int64]
    level: float
    turns: Index


class FineGauge(Gauge):
    more_cells: Row[np.int64]
    is_fine: bool


class Reading(StructView, onto=Gauge):
    @property
    def total(self):
        return behind(self).cells[0] + behind(self).level + behind(self).turns


@entry_point
def halve_and_read(gauge, reading):
    gauge.level /= 2
    return reading.total


def test_floats_replaced_arrays_and_subclasses_read_the_same_when_compiled():
    gauge = FineGauge(cells=np.array([10]), more_cells=np.array([7]), level=0.5, turns=100)
    assert halve_and_read(gauge, Reading(gauge)) == 110.25
    gauge.cells = np.array([20])
    assert halve_and_read(gauge, Reading(gauge)) == 120.125
    assert (gauge.level, gauge.is_fine) == (0.125, False)


class Fixed(Struct, constant=True):
    size: int


class Holder(Struct):
    fixed: Fixed


def test_what_would_leave_compiled_code_misinformed_is_refused():
    with pytest.raises(AttributeError, match="constant"):
        Holder(fixed=Fixed(size=1)).fixed.size = 2
    with pytest.raises(TypeError, match="fixed must be"):
        Holder(fixed=Board(cells=CELLS))
    with pytest.raises(ValueError, match="negative"):
        Gauge(cells=np.array([1]), turns=-1)
    with pytest.raises(TypeError, match="cells"):
        Gauge()
    with pytest.raises(TypeError, match="cannot hold"):
        type("Wordy", (Struct,), {"__annotations__": {"name": str}})
