"""Tables in Weka's ARFF files."""

from typing import ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench import Context
from workbench.kernels import Counts, offsets_of
from workbench.wording import counted, named, quoted
from workbench_plugins.loaders.arff_syntax import (
    Attribute,
    Entries,
    read_declarations,
    read_entries,
)
from workbench_plugins.loaders.storage import File
from workbench_plugins.loaders.table_loader import FileLoader, Part, check_size, used_names
from workbench_plugins.loaders.text import Encoding, TextFile, read_text

_NUMBER = r"(?i)^[-+]?((\d+\.?\d*|\.\d+)(e[-+]?\d+)?|infinity|nan)$"


class Arff(FileLoader):
    """Read a table from ARFF, dense or sparse. Nominal attributes become categories."""

    name: ClassVar[str] = "arff"
    example: ClassVar = {"path": "orders.arff"}
    suffixes: ClassVar[tuple[str, ...]] = (".arff",)
    weights: str | None = None
    """A name for a new column that holds each row's instance weight, written as `{2}`."""
    encoding: Encoding = "utf-8"
    """The file's text encoding."""

    def read(self, path: File, context: Context) -> Part:
        file = read_text(path, self.encoding)
        attributes, data_line = read_declarations(file)
        entries = read_entries(file, data_line)
        header = [one.name for one in attributes] + ([self.weights] if self.weights else [])
        used = set(used_names(header, context, str(path)))
        check_size(len(entries.lines), len(used), str(path))
        rows = np.repeat(np.arange(len(entries.lines)), entries.sizes)
        places = _places(entries, rows, len(attributes), file)
        by_attribute = np.argsort(places, kind="stable")
        starts = offsets_of(np.bincount(places, minlength=len(attributes)))
        columns = {}
        for place, attribute in enumerate(attributes):
            if attribute.name in used:
                own = by_attribute[starts[place] : starts[place + 1]]
                texts = _spread(attribute, entries, own, rows[own], file)
                columns[attribute.name] = self._typed(attribute, texts, entries.lines, file)
        weight = Attribute(self.weights or "weight", "numeric", [])
        weights = self._typed(weight, entries.weights.fill_null("1"), entries.lines, file)
        if self.weights:
            columns[self.weights] = weights
        elif (weighted := np.asarray(weights) != 1).any():
            raise file.error(
                entries.lines[weighted.argmax()],
                "this row has an instance weight. Set `weights: w` to read the weights as a "
                "column, and `weight: w` on the encoder.",
            )
        return Part(str(path), pa.table(columns), entries.lines, header)

    def _typed(self, of: Attribute, texts: pa.Array, lines: Counts, file: TextFile) -> pa.Array:
        if of.kind == "text":
            return texts
        texts = self.with_nulls(texts) if self.missing else texts
        if of.kind == "nominal":
            values = pa.array(of.values, pa.large_string())
            codes = pc.index_in(texts, values)
            wrong = pc.and_(codes.is_null(), texts.is_valid())
        else:
            wrong = pc.invert(pc.match_substring_regex(texts, _NUMBER))
        if wrong.true_count:
            row = pc.index(wrong, True).as_py()
            wanted = named(of.values, "or") if of.kind == "nominal" else "a number"
            raise file.error(
                lines[row],
                f"column {quoted(of.name)} holds {quoted(texts[row].as_py())}, which is not "
                f"{wanted}. Correct it, or set `missing` if it stands for no value.",
            )
        if of.kind == "nominal":
            return pa.DictionaryArray.from_arrays(codes, values)
        whole = not pc.match_substring_regex(texts, r"^-?\d{1,18}$").false_count
        return texts.cast(pa.int64() if whole else pa.float64())


def _places(entries: Entries, rows: Counts, width: int, file: TextFile) -> Counts:
    """The attribute of each entry."""
    if (uneven := ~entries.sparse & (entries.sizes != width)).any():
        row = uneven.argmax()
        raise file.error(
            entries.lines[row],
            f"this row has {counted(entries.sizes[row], 'value')}, but the file declares "
            f"{counted(width, 'attribute')}. Write `?` for a missing value, and put quotes "
            "around one that has a space or a comma in it.",
        )
    if (beyond := entries.indices >= width).any():
        raise file.error(
            entries.lines[rows[beyond.argmax()]],
            f"there is no attribute {entries.indices[beyond][0]}: they are 0 to {width - 1}.",
        )
    in_turn = np.arange(len(rows)) - offsets_of(entries.sizes)[rows]
    return np.where(entries.indices < 0, in_turn, entries.indices)


def _spread(of: Attribute, entries: Entries, own: Counts, rows: Counts, file: TextFile) -> pa.Array:
    """An attribute's text in each row, from its `own` entries, which are in `rows`."""
    if (twice := rows[1:] == rows[:-1]).any():
        raise file.error(entries.lines[rows[twice.argmax()]], f"{quoted(of.name)} is given twice.")
    omitted = "0" if of.kind == "numeric" else next(iter(of.values), None)
    texts = pa.concat_arrays([entries.values.take(own), pa.array([omitted], pa.large_string())])
    sources = np.full(len(entries.lines), len(own))
    sources[rows] = np.arange(len(own))
    return texts.take(sources)
