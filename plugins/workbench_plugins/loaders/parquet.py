"""Tables in Parquet files."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from typing import Any, ClassVar

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench import Context, InputError
from workbench_plugins.loaders.files import runs_of
from workbench_plugins.loaders.storage import File, LocalFile
from workbench_plugins.loaders.table_loader import FileLoader, Part, Share, stacked, used_names

_CELL_BYTES = 8  # What a cell takes in memory at least, however well it was packed.


class Parquet(FileLoader):
    """Read a table from Parquet. Columns keep their types; a struct's fields are `name.field`."""

    name: ClassVar[str] = "parquet"
    example: ClassVar = {"path": "orders.parquet"}
    suffixes: ClassVar[tuple[str, ...]] = (".parquet", ".pq")

    def read(self, path: File, context: Context) -> Part:
        return _read(path, slice(None), context)

    def needs_whole(self) -> None:
        return None

    def partitions(
        self, size: int, context: Context
    ) -> Sequence[Callable[[Context], pd.DataFrame]]:
        plan = partial(_shares, size, context.columns)
        files = context.map(plan, self.files_through(context), "reading headers")
        models = [model for model, _ in files]
        model = models[0]._replace(cells=stacked(models)).without_rows()
        return self.partitions_of(model, [share for _, own in files for share in own], size)


@contextmanager
def _opened(path: File) -> Iterator[Any]:
    import pyarrow.parquet

    if isinstance(path, LocalFile) and path.absolute.is_dir():
        raise InputError(f"this is a folder. Set `path: {path.path / '*.parquet'}`.", str(path))
    with path.open(seeking=True) as stream:
        try:
            yield pyarrow.parquet.ParquetFile(stream)
        except (pa.ArrowException, OSError) as error:
            message = f"this cannot be read as Parquet: {str(error).strip('. ')}."
            raise InputError(message, where=str(path)) from error


def _read(path: File, groups: slice, context: Context) -> Part:
    with _opened(path) as file:
        return _part(file, str(path), groups, context)


def _part(file: Any, name: str, groups: slice, context: Context) -> Part:
    """The rows of a run of row groups."""
    names = _flattened(file.schema_arrow.empty_table()).column_names
    # pandas stores the row labels that a filter left behind under such a name.
    header = [name for name in names if not name.startswith("__index_level_")]
    used = used_names(header, context, name)
    chosen = range(file.num_row_groups)[groups]
    cells = _flattened(file.read_row_groups(chosen, used)).select(used)
    cells = pa.table(list(map(_plain, cells.columns)), used)
    above = sum(file.metadata.row_group(group).num_rows for group in range(chosen.start))
    return Part(name, cells, np.arange(above + 1, above + len(cells) + 1), header)


def _shares(size: int, columns: frozenset[str] | None, path: File) -> tuple[Part, list[Share]]:
    """A file's table without its rows, and its row groups in runs of about `size` bytes."""
    with _opened(path) as file:
        model = _part(file, str(path), slice(0), Context(columns=columns))
        sizes = [
            max(group.total_byte_size // len(model.header), group.num_rows * _CELL_BYTES)
            * model.cells.num_columns
            for group in map(file.metadata.row_group, range(file.num_row_groups))
        ]
    runs = runs_of(sizes, size) if path.can_seek() else [slice(None)]
    return model, [Share(sum(sizes[run]), partial(_read, path, run)) for run in runs]


def _flattened(table: pa.Table) -> pa.Table:
    while any(map(pa.types.is_struct, table.schema.types)):
        table = table.flatten()
    return table


def _plain(column: pa.ChunkedArray) -> pa.ChunkedArray:
    """Text as one type, which older writers store as bytes."""
    texts = (pa.string(), pa.string_view(), pa.binary(), pa.large_binary(), pa.binary_view())
    return column.cast(pa.large_string()) if column.type in texts else column
