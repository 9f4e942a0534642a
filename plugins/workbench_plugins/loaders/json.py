"""Tables in JSON and JSON Lines."""

from collections.abc import Iterator
from itertools import chain, repeat
from typing import Any, ClassVar

import pyarrow as pa

from workbench import Context
from workbench.wording import quoted
from workbench_plugins.loaders.json_text import JSON_SUFFIXES, JsonRows, read_json
from workbench_plugins.loaders.storage import File
from workbench_plugins.loaders.table_loader import FileLoader, Part, check_size, used_names
from workbench_plugins.loaders.text import Encoding


class Json(FileLoader):
    """Read a table from an array of records, or from JSON Lines. Numbers keep their text."""

    name: ClassVar[str] = "json"
    example: ClassVar = {"path": "orders.json"}
    suffixes: ClassVar[tuple[str, ...]] = JSON_SUFFIXES
    records: str | None = None
    """If the file is one object, the key that holds the array of records."""
    encoding: Encoding = "utf-8"
    """The file's text encoding."""

    def read(self, path: File, context: Context) -> Part:
        rows = read_json(path, self.encoding, self.records, self.decimal)
        rows.require(
            dict,
            'this is not a record, like {"item": "milk"}. '
            "If each row is an array of items, load with `baskets`.",
        )
        found = list(_columns(rows, rows.values, ""))
        header = [name for name, _, _ in found]
        used = set(used_names(header, context, str(path)))
        columns = {
            name: rows.column(_values(records, key), f"column {quoted(name)}")
            for name, records, key in found
            if name in used
        }
        return Part(str(path), pa.table(columns), rows.lines, header)


def _values(records: list[dict[str, Any]], key: str) -> list[Any]:
    return list(map(dict.get, records, repeat(key)))


def _columns(
    rows: JsonRows, records: list[dict[str, Any]], prefix: str
) -> Iterator[tuple[str, list[dict[str, Any]], str]]:
    """Each column's name, the objects that hold it and its key. Inner keys are `outer.inner`."""
    keys = dict.fromkeys(chain.from_iterable(records))
    check_size(len(records), len(keys), str(rows.path))
    nested = dict in map(type, chain.from_iterable(map(dict.values, records)))
    for key in keys:
        values = _values(records, key) if nested else []
        kinds = set(map(type, values))
        if kinds - {type(None)} == {dict}:
            yield from _columns(rows, [one or {} for one in values], f"{prefix}{key}.")
        else:
            yield prefix + key, records, key
