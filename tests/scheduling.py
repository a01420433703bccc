"""Which tests share a worker, and which start first."""

from xdist.scheduler import LoadFileScheduling

# Each group of files and folders goes to one worker, in this order and before all other files.
GROUPS = [
    # Only whole entry points are cached, so a process compiles their inner functions for itself.
    # Each of these groups therefore compiles something else, which later tests find in the cache.
    (
        "tests/sim/games/casino/",
        "tests/strategies/test_conformance.py",
        "tests/assay/runner/test_ensembles.py",
        "tests/assay/runner/test_differing_players.py",
        "tests/sim/house/",
    ),
    ("tests/sim/games/uranium/",),
    ("tests/sim/games/kit/", "tests/strategies/test_learning.py"),
    # The longest files start early, so that no worker is left alone at the end.
    # The second of these two finds the main study's players in the cache.
    ("tests/analysis/report/test_report.py", "tests/analysis/test_method.py"),
    ("tests/docs/test_docs.py",),
    ("tests/strategies/test_trained.py",),
    ("tests/assay/laboratory/test_page.py", "tests/assay/laboratory/test_play_page.py"),
]


def place_of(test_id):
    """The numbers of a test's group and of its path in that group. Other tests come last."""
    for number, group in enumerate(GROUPS):
        for place, path in enumerate(group):
            if test_id.startswith(path):
                return number, place
    return len(GROUPS), 0


class GroupScheduling(LoadFileScheduling):
    """Hands out each group as a whole, and each other file by itself."""

    def _split_scope(self, nodeid):
        number, _ = place_of(nodeid)
        return GROUPS[number][0] if number < len(GROUPS) else super()._split_scope(nodeid)
