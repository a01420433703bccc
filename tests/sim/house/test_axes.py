"""The arrays that take names as indexes are those that are documented to."""

import re

import pytest

from sim.games.casino.house import ADAPTER as CASINO
from sim.games.uranium.house import ADAPTER as URANIUM


@pytest.mark.parametrize("adapter", [CASINO, URANIUM], ids=["casino", "uranium"])
def test_the_declared_axes_are_those_that_each_field_describes(adapter):
    described = {}
    for view_class in adapter.view_classes.values():
        for field in dir(view_class):
            text = getattr(view_class, field).__doc__ or ""
            if match := re.match(r"By (\w+)(?: and (\w+))?", text):
                axes = [axis if axis in adapter.rows else None for axis in match.groups() if axis]
                if any(axes):
                    described[field] = axes
    assert described == adapter.indexed_by
