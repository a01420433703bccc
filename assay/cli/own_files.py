"""`assay init` and `assay check`."""

from pathlib import Path
from typing import Annotated

from typer import Argument

from assay.cli import flags
from assay.shell import plug_ins_aside, show
from sim.errors import InputError


def init(folder: Annotated[Path, Argument(metavar="DIR", help="Made if it is missing.")]) -> None:
    """Write components, studies and strategies for you to edit. No file is overwritten.

    \b
    Example:
      assay init my-game
      assay run my-game/casino/study.toml
    """
    from assay.study import starter as starting

    written = starting.init(folder)
    for path in starting.starter_files(folder):
        show(f"Wrote {path}" if path in written else f"Kept {path}, which was there already")
    show("\nEdit the files, look them over with `assay check`, and `assay run` a study.toml.")


def check(
    paths: Annotated[
        list[Path], Argument(metavar="PATH...", help="Components, studies, strategies or folders.")
    ],
    settings: flags.Set = None,
) -> None:
    """Find what is wrong or suspicious in your files, without playing.

    Components that are given together are checked against each other.

    \b
    Examples:
      assay check my-game
      assay check deck.xlsx substances.csv --set target=300
    """
    from assay import checks as checking
    from assay.study.values import read_settings
    from sim.files.tables import first_faults

    with plug_ins_aside():
        inspections = checking.check(*paths, set=read_settings("--set", settings))
    for inspection in inspections:
        show(inspection)
    if faults := dict.fromkeys(fault for inspection in inspections for fault in inspection.faults):
        heading = "Found 1 fault." if len(faults) == 1 else f"Found {len(faults):,} faults."
        shown = (fault for inspection in inspections for fault in first_faults(inspection.faults))
        raise InputError("\n".join([heading, *dict.fromkeys(shown)]))


COMMANDS = (init, check)
