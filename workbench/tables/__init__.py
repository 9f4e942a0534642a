"""Reading the columns of a table, with errors that name the file and the line.

A table is a pandas DataFrame. The built-in loaders keep text as it was typed, so a step asks for
a column as text (`column`) or as `numbers`, whatever its dtype.
"""

from workbench.data.labels import PADDING, clean, clean_all, text_of, trim_all
from workbench.tables.cells import spreadsheet_cells, spreadsheet_text
from workbench.tables.columns import (
    Column,
    candidates,
    column,
    columns,
    find_columns,
    matching_names,
)
from workbench.tables.dates import Dates, dates, is_date
from workbench.tables.file_names import format_suffix, plain_name
from workbench.tables.numbers import (
    MISSING_NUMBERS,
    are_missing_numbers,
    are_numbers,
    is_number,
    number_share,
    numbers,
    numbers_in,
)
from workbench.tables.origin import Origin, origin_of, place_of, with_origin
from workbench.tables.parts import (
    Ledger,
    answers_of,
    as_part,
    check_passed,
    decided,
    everywhere,
    is_part,
)

__all__ = [
    "MISSING_NUMBERS",
    "PADDING",
    "Column",
    "Dates",
    "Ledger",
    "Origin",
    "answers_of",
    "are_missing_numbers",
    "are_numbers",
    "as_part",
    "candidates",
    "check_passed",
    "clean",
    "clean_all",
    "column",
    "columns",
    "dates",
    "decided",
    "everywhere",
    "find_columns",
    "format_suffix",
    "is_date",
    "is_number",
    "is_part",
    "matching_names",
    "number_share",
    "numbers",
    "numbers_in",
    "origin_of",
    "place_of",
    "plain_name",
    "spreadsheet_cells",
    "spreadsheet_text",
    "text_of",
    "trim_all",
    "with_origin",
]
