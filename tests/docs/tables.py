"""The docs' tables that follow from the code. To rewrite them: python -m tests.docs.tables"""

import re

from analysis.games import default_thresholds
from sim.games import find_game, game_names
from sim.model.metrics import CHANCE_METRICS, COMMON_METRICS, WIN_RATE
from sim.model.options import as_typed
from tests.helpers.processes import ROOT

DOCS = ROOT / "docs"
GENERATED = re.compile(r"(<!-- table: (\w+) ?(\w*) -->\n)(?:\|.*\n)*")
SHARED_METRICS = {"all": COMMON_METRICS, "chances": CHANCE_METRICS, "together": [WIN_RATE]}


def options(game):
    yield "option", "default", "meaning", "takes"
    for each in find_game(game).options.manual():
        yield (
            f"`{each['option']}`",
            f"`{as_typed(each['default'])}`",
            each["meaning"],
            each["takes"],
        )


def metrics(game):
    yield "metric", "in the report", "definition"
    for metric in find_game(game).metrics if game in game_names() else SHARED_METRICS[game]:
        yield f"`{metric.name}`", metric.label, metric.meaning


def thresholds(_):
    yield "threshold", "default", "meaning"
    for name, (value, meaning) in default_thresholds().by_name.items():
        yield f"`{name}`", f"{value:g}", meaning


def refreshed(text):
    def table(marker):
        header, *rows = {"options": options, "metrics": metrics, "thresholds": thresholds}[
            marker[2]
        ](marker[3])
        lines = [header, ["---"] * len(header), *rows]
        return marker[1] + "".join(f"| {' | '.join(line)} |\n" for line in lines)

    return GENERATED.sub(table, text)


if __name__ == "__main__":
    for page in DOCS.glob("*.md"):
        page.write_text(refreshed(page.read_text(encoding="utf-8")), encoding="utf-8")
