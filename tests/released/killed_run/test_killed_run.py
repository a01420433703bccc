"""A run that was killed under the release that `make.py` names has its games only in the log."""

import lzma
from pathlib import Path

import assay
from tests.helpers.processes import results_of


def test_it_opens_and_resumes_to_an_unbroken_run(folder):
    for packed in Path(__file__).parent.glob("*.xz"):
        Path(packed.stem).write_bytes(lzma.decompress(packed.read_bytes()))
    assert assay.runs().select("status", "games").rows() == [("incomplete", 11)]
    assay.resume(1)
    assay.run("casino", players="greedy", games=40, log_moves=20, seed=1)
    assert results_of(1) == results_of(2)
