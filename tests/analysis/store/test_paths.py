"""Folders are taken out of commands and studies, and nothing else is."""

import pytest

from analysis.store.paths import text_without_folders


@pytest.mark.parametrize(
    ("text", "left"),
    [
        ("run /home/me/my.games/a.toml --seed 1", "run …/a.toml --seed 1"),
        ("--players /me/a.py,/me/b.json[slips=0.1]", "--players …/a.py,…/b.json[slips=0.1]"),
        ("--set deck=/me/cards --players /me/a.py", "--set deck=…/cards --players …/a.py"),
        ("""'/home/o'"'"'brien/a, b/deck.csv'""", "'…/deck.csv'"),
        ('"C:/Users/Me/OneDrive - Work/Deck.XLSX"', '"…/Deck.XLSX"'),
        (r'deck = ["C:\\Me\\a.csv", "\\\\host\\share\\b.csv"]', 'deck = ["…/a.csv", "…/b.csv"]'),
    ],
)
def test_folders_go(text, left):
    assert text_without_folders(text) == left


@pytest.mark.parametrize(
    "text", ["hit / miss / draw", "1/2/3", "decks/new/deck.csv", "https://example.org/a/b.csv"]
)
def test_other_text_stays(text):
    assert text_without_folders(text) == text
