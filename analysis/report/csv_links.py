"""Links that hold a table as a CSV file, in the form that the reader's spreadsheet expects."""

import base64
import csv
import io
from collections.abc import Iterable, Sequence

from markupsafe import Markup

from analysis.store.exports import escape_formula


def csv_link(rows: Iterable[Sequence[object]]) -> Markup:
    """A link's attributes. Where numbers have a decimal comma, csv_links.js takes the second."""
    cells = [[escape_formula(c) if isinstance(c, str) else c for c in row] for row in rows]
    with_points, with_commas = io.StringIO(), io.StringIO()
    csv.writer(with_points).writerows(cells)
    # Quoted, since LibreOffice may split at commas as well as at semicolons.
    csv.writer(with_commas, delimiter=";", quoting=csv.QUOTE_ALL).writerows(
        [str(c).replace(".", ",") if isinstance(c, float) else c for c in row] for row in cells
    )
    attributes = Markup('href="{}" data-decimal-comma="{}"')
    return attributes.format(_address(with_points.getvalue()), _address(with_commas.getvalue()))


def _address(text: str) -> str:
    # The byte-order mark tells Excel that the file is UTF-8.
    return "data:text/csv;base64," + base64.b64encode(text.encode("utf-8-sig")).decode()
