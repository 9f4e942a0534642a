"""JSON and JSON Lines, with every number kept as the text that it was written as."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import chain
from typing import Any

import numpy as np
import pyarrow as pa

from workbench import InputError
from workbench.kernels import Counts, offsets_of
from workbench.tables import format_suffix
from workbench.wording import named, quoted
from workbench_plugins.loaders.storage import File
from workbench_plugins.loaders.text import TextFile, read_text

JSON_SUFFIXES = (".json", ".jsonl", ".ndjson")

_SPACE = re.compile(r"[ \t\n]*")
_FLAGS = {True: "true", False: "false"}


@dataclass(frozen=True)
class JsonRows:
    """The records or arrays in a file."""

    path: File
    values: list[Any]
    lines: Counts
    """Each value's line or, within one array, its number from 1."""

    def error(self, row: int, message: str) -> InputError:
        return InputError(message, where=f"{self.path}:{self.lines[row]}")

    @property
    def holds_arrays(self) -> bool:
        return isinstance(self.values[0], list)

    def require(self, kind: type, complaint: str) -> None:
        """Refuse the first value that is of another kind."""
        if set(map(type, self.values)) != {kind}:
            row = next(row for row, value in enumerate(self.values) if type(value) is not kind)
            raise self.error(row, complaint)

    def baskets(self) -> pa.Array:
        self.require(list, "this is not an array of items. Load records with `json`.")
        return self.column(self.values, "this basket")

    def column(self, values: Sequence[Any], what: str) -> pa.Array:
        """A value for each row, as texts or, if any is an array, as lists of texts."""
        offsets, kinds = None, set(map(type, values))
        if list in kinds:
            lists = [one if type(one) is list else [] if one is None else [one] for one in values]
            offsets = offsets_of(np.fromiter(map(len, lists), np.int64, len(lists)))
            values = list(chain.from_iterable(lists))
            kinds = set(map(type, values))
        if kinds & {list, dict}:
            row = next(place for place, one in enumerate(values) if type(one) in (list, dict))
            row = row if offsets is None else int(np.searchsorted(offsets, row, "right")) - 1
            raise self.error(row, f"{what} holds an object or an array where a label should be.")
        if bool in kinds:
            values = list(map(_FLAGS.get, values, values))
        try:
            texts = pa.array(values, pa.large_string())
        except UnicodeEncodeError as error:
            message = f"{what} holds a \\u escape that is no character."
            raise InputError(message, where=str(self.path)) from error
        return texts if offsets is None else pa.LargeListArray.from_arrays(offsets, texts)


def read_json(
    path: File, encoding: str, records: str | None = None, decimal: str | None = None
) -> JsonRows:
    """The values of one array, or those that follow one another. `records` is the array's key."""
    file = read_text(path, encoding, limit_lines=False)

    def without_repeats(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        if len(record := dict(pairs)) < len(pairs):
            key = Counter(key for key, _ in pairs).most_common(1)[0][0]
            raise InputError(f"an object has the key {quoted(key)} twice.", where=str(path))
        return record

    fraction: Callable[[str], str] = (lambda x: x.replace(".", ",")) if decimal == "," else str
    decoder = json.JSONDecoder(
        parse_int=str,
        parse_float=fraction,
        parse_constant=lambda word: None if word == "NaN" else word,
        object_pairs_hook=without_repeats,
    )
    try:
        values, lines = _values_in(file, decoder)
    except json.JSONDecodeError as error:
        message = f"this is not valid JSON at column {error.colno}: {error.msg}."
        raise file.error(min(error.lineno, file.line_count), message) from error
    except RecursionError as error:
        raise InputError("the JSON is nested too deeply.", where=str(path)) from error
    if records is not None or (len(values) == 1 and not _is_one_line_of_many(values[0], path)):
        values = _rows_within(values, records, path)
        lines = np.arange(1, len(values) + 1)
    if not values:
        raise InputError("the file has no rows.", where=str(path))
    return JsonRows(path, values, lines)


def _is_one_line_of_many(value: Any, path: File) -> bool:
    """Whether a file's only value is one row of JSON Lines, and not an array of all the rows."""
    holds_rows = isinstance(value, list) and any(isinstance(one, dict | list) for one in value)
    return format_suffix(path.name) in JSON_SUFFIXES[1:] and not holds_rows


def _values_in(file: TextFile, decoder: json.JSONDecoder) -> tuple[list[Any], Counts]:
    text = file.data.decode()
    with suppress(json.JSONDecodeError):  # Exactly a value a line is the usual JSON Lines.
        values = list(map(decoder.decode, text[:-1].split("\n")))
        return values, np.arange(1, len(values) + 1)
    values, lines, line, start, end = [], [], 1, 0, 0
    while (space := _SPACE.match(text, end)) and space.end() < len(text):
        line, start = line + text.count("\n", start, space.end()), space.end()
        value, end = decoder.raw_decode(text, start)
        values.append(value)
        lines.append(line)
    return values, np.array(lines, np.int64)


def _rows_within(documents: list[Any], records: str | None, path: File) -> list[Any]:
    """The array that is the whole file, or the arrays under the key `records`."""
    if records is not None:
        found = [one.get(records) if isinstance(one, dict) else None for one in documents]
        if not all(isinstance(one, list) for one in found):
            message = f"`records` is {quoted(records)}, but there is no array under that key."
            raise InputError(message, where=str(path))
        return list(chain.from_iterable(filter(None, found)))
    (document,) = documents
    if not isinstance(document, dict):
        return document if isinstance(document, list) else documents
    keys = [key for key, value in document.items() if isinstance(value, list)]
    advice = f"Set `records` to the key of the rows: {named(keys, 'or')}." if keys else ""
    raise InputError(
        "the file is one object, not an array of records. "
        + (advice or "Write an object for each row, as pandas does with orient='records'."),
        where=str(path),
    )
