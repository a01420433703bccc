from pathlib import Path

import pytest

from sim.errors import InputError
from strategies.fitting import fit
from strategies.specs import read_strategy
from tests.helpers.strategies import set_up


def test_a_fit_from_nothing_beats_greedy_and_works_as_a_strategy(tmp_path: Path) -> None:
    variant, _ = set_up("casino")
    steps = []
    fitted = fit(variant, 3, 0.05, 2, lambda *step: steps.append(step), from_scratch=True)
    assert fitted.against["greedy"].low > 0.6
    assert steps == [(done, len(steps) - 1) for done in range(len(steps))]
    fitted.write(tmp_path / "fitted.toml")
    assert read_strategy("fitted.toml", variant, tmp_path).params == fitted.weights


def test_a_seed_gives_one_fit_at_any_thread_count() -> None:
    variant, _ = set_up("uranium", seats=3)
    alone, shared, other = (fit(variant, seed, 0.002, n) for seed, n in ((1, 1), (1, 3), (2, 1)))
    assert (alone.weights, alone.against) == (shared.weights, shared.against)
    assert alone.weights != other.weights
    assert "seats=3" in alone.as_toml()


@pytest.mark.parametrize("effort", [0, -1, float("nan"), 1e9])
def test_effort_has_limits(effort: float) -> None:
    with pytest.raises(InputError, match="effort"):
        fit(set_up("casino")[0], effort=effort)
