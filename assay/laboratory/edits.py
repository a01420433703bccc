"""The edits that the page can make. Each gives a new draft, which has yet to be planned."""

import re
from collections.abc import Mapping
from typing import Any

from assay.design.values import read_value
from assay.laboratory.design_panel import takes_fractions
from assay.laboratory.folder import PlannedDraft
from assay.laboratory.row_edits import checked_name, without_cells_of
from assay.laboratory.workspace import Draft, RowEdits
from sim.errors import InputError
from sim.files.layouts import name_of
from sim.files.numerals import read_number
from sim.model.game import GameSpec, Variant
from sim.model.options import HOUSE_RULES, rule_files, rule_names


def with_typed(draft: Draft, variant: Variant, key: str, text: str | None) -> Draft:
    """The draft with one field set to what was typed. With no text, its edit is taken away."""
    value = None if text is None else _typed(text, takes_fractions(variant, key))
    if key in ("@players", "@games", "@seed"):
        return draft.model_copy(update={key[1:]: text if key == "@players" else value})
    return with_changes(draft, {key: value})


def _typed(text: str, takes_fractions: bool) -> Any:
    """A value as `--set` takes it, or a number as people write it: 12,500, or 2,5 in a fraction."""
    text = text.strip()
    if not takes_fractions and re.fullmatch(r"[1-9]\d{0,2}([,\s]\d{3})+", text):
        return int(re.sub(r"\D", "", text))
    if takes_fractions and re.fullmatch(r"-?\d+,\d+", text):
        try:
            return read_number(text)
        except ValueError as error:
            raise InputError(f"{error}.") from None
    return read_value(text)


def with_changes(draft: Draft, changes: Mapping[str, Any]) -> Draft:
    """The draft with these edits. None removes an edit. A dropped house rule loses its settings."""
    settings = {key: v for key, v in {**draft.settings, **changes}.items() if v is not None}
    if HOUSE_RULES in changes:
        gone = {*rule_names(draft.settings.get(HOUSE_RULES, []))} - {
            *rule_names(settings.get(HOUSE_RULES, []))
        }
        settings = {key: v for key, v in settings.items() if key.partition(".")[0] not in gone}
    return draft.with_settings(settings)


def without_edits(draft: Draft, game: GameSpec) -> Draft:
    """The draft with only those settings that name the designer's own files."""

    def is_own_file(key: str, value: Any) -> bool:
        if key == HOUSE_RULES:
            return bool(rule_files(value))
        return key in game.components and value not in game.components[key].bundled

    files = {key: value for key, value in draft.settings.items() if is_own_file(key, value)}
    return Draft(
        source=draft.source, run=draft.run, settings=files, default_strategy=draft.default_strategy
    )


def with_card(
    draft: Draft, variant: Variant, sheet: str, cells: Mapping[str, str], replaced: str | None
) -> Draft:
    """The draft with a row added to a sheet, perhaps in place of one that was added before."""
    name = checked_name(variant, sheet, cells, replaced)
    edits = draft.rows.get(sheet, RowEdits())
    if replaced is not None and replaced not in edits.added:
        raise InputError(f"{replaced} was not added here. Change it in your spreadsheet.")
    others = {other: row for other, row in edits.added.items() if other != replaced}
    edits = edits.model_copy(update={"added": {**others, name: cells}})
    draft = draft.with_settings(without_cells_of(draft.settings, [replaced or name]))
    return draft.with_rows(sheet, edits)


def without_card(draft: Draft, planned: PlannedDraft, sheet: str, card: str) -> Draft:
    cards = list(map(name_of, planned.variant.components[sheet]))
    if card not in cards:
        raise InputError(f"There is no card '{card}'.")
    name, edited = card, planned.edited_sheets.get(sheet)
    if edited and planned.variant.game.components[sheet].layout.names_repeat:
        name = edited.names[cards.index(card)]
    edits = draft.rows.get(sheet, RowEdits())
    if not (edited and name in edited.added):  # the file may have adopted an added card
        edits = edits.then(RowEdits(removed=(name,)))
    draft = draft.with_settings(without_cells_of(draft.settings, [card]))
    return draft.with_rows(sheet, edits.then(RowEdits(removed=(name,))))


def with_card_back(draft: Draft, sheet: str, card: str) -> Draft:
    """The draft without the removal of a card."""
    edits = draft.rows.get(sheet, RowEdits())
    removed = tuple(name for name in edits.removed if name != card)
    return draft.with_rows(sheet, edits.model_copy(update={"removed": removed}))
