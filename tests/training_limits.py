"""Keeps the tests from spending their time on training. Another process needs `main`."""

from contextlib import contextmanager
from dataclasses import replace

import pytest

from assay import cli
from assay.runner import card_table, challenge, learning, player_cache

TINY_EFFORT = 0.1
BRIEF_EFFORT = 0.05
# Assay's own least challenge takes many times as long as a brief training.
LEAST_CHALLENGE = 0.01

_train = learning.train


def allow_long_training(is_allowed):
    """Unless it is allowed, a training with more than a tiny effort fails at once."""
    learning.train = _train if is_allowed else _train_if_tiny


def _train_if_tiny(wanted, *arguments):
    assert wanted.effort <= TINY_EFFORT, (
        f"This test trains with an effort of {wanted.effort:g}. Name other players, such as "
        "greedy; or use the fixture brief_training; or mark it as slow, or with trains."
    )
    return _train(wanted, *arguments)


@contextmanager
def briefly(effort=BRIEF_EFFORT):
    """Limit every training and card table to this effort, where strength is not the point.

    The challenge is then as slight as the training. Those players are cached apart, so that no
    other test takes them for fully trained ones.
    """

    def train(wanted, *arguments):
        player = _train(replace(wanted, effort=min(wanted.effort, effort)), *arguments)
        return player.model_copy(update={"effort": wanted.effort})

    digest = f"{player_cache.training_code_digest()} at {effort}, {LEAST_CHALLENGE}"
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(learning, "train", train)
        for module in (learning, challenge):
            patch.setattr(module, "LEAST_EFFORT", LEAST_CHALLENGE)
        patch.setattr(card_table, "MOST_DEALS", card_table.FEWEST_DEALS)
        for budget in ("WORK_OF_EXPERIMENTS", "WORK_OF_LEARNING"):
            patch.setattr(card_table, budget, effort * getattr(card_table, budget))
        patch.setattr(player_cache, "training_code_digest", lambda: digest)
        yield


def main():
    """The command `assay`, with brief training."""
    with briefly():
        cli.main()
