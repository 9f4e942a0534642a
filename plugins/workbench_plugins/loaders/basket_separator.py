"""Finding what stands between the items of a basket."""

import re
from typing import NamedTuple

from workbench import Context, InputError
from workbench.tables import format_suffix
from workbench.wording import named, quoted
from workbench_plugins.loaders.storage import File
from workbench_plugins.loaders.text import SEPARATORS

SAMPLE_BYTES = 1 << 20

_LONE_CELL = re.compile(rb'^ *"[^"\n]*[,;|\t][^"\n]*" *$', re.MULTILINE)


class Marks(NamedTuple):
    """What some lines show of the separator."""

    present: frozenset[str]
    """The `SEPARATORS` that occur outside quotes."""
    lone_cell: int | None
    """If there are none: how many lines are above the first that is one quoted list."""


def unquoted(lines: bytes) -> bytes:
    return re.sub(rb'"[^"\n]*"', b"q", lines) if b'"' in lines else lines


def marks_in(lines: bytes, bare: bytes) -> Marks:
    """`bare` is the lines `unquoted`."""
    present = frozenset(mark for mark in SEPARATORS if mark.encode() in bare)
    lone_cell = None if present or b'"' not in lines else _LONE_CELL.search(lines)
    return Marks(present, lines.count(b"\n", 0, lone_cell.start()) if lone_cell else None)


class Sample(NamedTuple):
    """What the first baskets show of the separator."""

    is_numbers: bool
    spread: dict[str, int]
    """On how many lines each of the `SEPARATORS` is."""

    @staticmethod
    def of(bare: bytes) -> "Sample":
        top = bare[:SAMPLE_BYTES]
        spread = {
            mark: len(re.findall(re.escape(mark.encode()) + rb".*", top)) for mark in SEPARATORS
        }
        return Sample(bool(re.fullmatch(rb"[\d\s]*", top)), spread)


def separator_from(sample: Sample, marks: Marks, file: File, skip: int, context: Context) -> str:
    """The separator of a file, in which all the lines after `skip` have these `marks`."""
    if sample.is_numbers and "," not in marks.present:
        return " "
    present = [mark for mark in SEPARATORS if mark in marks.present]
    if len(present) > 1:
        return _dominant(present, sample.spread, file, context)
    if present:
        return present[0]
    if marks.lone_cell is not None:
        raise InputError(
            "each basket is one quoted cell. To split it, load with `{use: csv, header: false}` "
            "and encode with `split`. If each line is one item, set `separator: comma`.",
            where=f"{file}:{skip + 1 + marks.lone_cell}",
        )
    return "," if format_suffix(file.name) in (".csv", ".tsv") else " "


def _dominant(marks: list[str], spread: dict[str, int], file: File, context: Context) -> str:
    """The mark that is on far more lines than the others, which must then be part of labels."""
    first, second, *_ = sorted(marks, key=spread.__getitem__, reverse=True)
    if spread[first] < 3 * spread[second] or not spread[first]:
        raise InputError(
            f"items may be separated by {named(marks, 'or')}. Set `separator` to one of them.",
            where=str(file),
        )
    context.note(f"Items were split at {quoted(first)}; {quoted(second)} is part of some labels.")
    return first
