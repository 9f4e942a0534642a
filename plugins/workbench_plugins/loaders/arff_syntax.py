"""The grammar of Weka's ARFF: the declarations, and the entries of dense and sparse rows.

Arrow cuts the rows at commas, and each distinct piece is then parsed once. Only a row in which
that gives a broken piece, as a comma within quotes or a comment does, is scanned by itself.
"""

import re
from typing import Literal, NamedTuple

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench import InputError
from workbench.kernels import Counts, Flags
from workbench.wording import quoted
from workbench_plugins.loaders.text import TextFile

_VALUE = r"""(?:'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|[^\s,'"{}%]+)"""
_TOKEN = re.compile(rf"{_VALUE}|%.*|\S")
_ENTRY = re.compile(rf"\s*(?:([0-9]{{1,9}})\s+)?({_VALUE})\s*")
_PLAIN = r"^[\w.+-]+$"
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r"}
_WEIGHT = r"\s*,?\s*\{\s*(?P<weight>[0-9.eE+-]+)\s*\}\s*(?:%[^'\"]*)?$"


class Attribute(NamedTuple):
    name: str
    kind: Literal["nominal", "numeric", "text"]
    values: list[str]
    """Those of a nominal attribute, in order."""


class Entries(NamedTuple):
    """Every value that is written in the data section, row after row."""

    lines: Counts
    sparse: Flags
    sizes: Counts
    weights: pa.Array
    """Each row's instance weight, or null."""
    indices: Counts
    """Each entry's attribute as it is written in a sparse row, else -1."""
    values: pa.Array
    """Each entry's text, or null for `?`."""


def _unquoted(token: str) -> str:
    if token[0] not in "'\"":
        return token
    if "\\" not in token:
        return token[1:-1]
    return re.sub(r"\\(.)", lambda escape: _ESCAPES.get(escape[1], escape[1]), token[1:-1])


def _tokens(line: str) -> list[str]:
    return [token for token in _TOKEN.findall(line) if token[0] != "%"]


def read_declarations(file: TextFile) -> tuple[list[Attribute], int]:
    """The attributes, and the line of `@data`."""
    attributes: list[Attribute] = []
    for line, text in enumerate(file.lines, 1):
        keyword, *rest = _tokens(text.as_py()) or [""]
        if keyword.lower() == "@data" and attributes and not rest:
            return attributes, line
        if keyword.lower() == "@attribute" and len(rest) > 1:
            attributes.append(_attribute(rest, file, line))
        elif keyword.lower() not in ("", "@relation"):
            raise file.error(
                line, "ARFF has `@attribute NAME TYPE` lines here, and then `@data` alone."
            )
    raise InputError("the file has no `@data` line.", where=str(file.path))


def _attribute(tokens: list[str], file: TextFile, line: int) -> Attribute:
    name, kind, *rest = tokens
    name = _unquoted(name)
    if kind == "{" and rest[-1:] == ["}"] and not {"'", '"', "{", "}"} & set(rest[:-1]):
        values = [_unquoted(token) for token in rest[:-1] if token != ","]
        return Attribute(name, "nominal", list(dict.fromkeys(values)))
    if re.match(r"(numeric|real|integer)\b", kind.lower()):
        return Attribute(name, "numeric", [])
    if kind.lower() in ("string", "date"):
        return Attribute(name, "text", [])
    raise file.error(
        line,
        f"the type of {quoted(name)} should be numeric, string, date or a list like {{a, b}}. "
        "Put quotes around a name that has a space in it.",
    )


def read_entries(file: TextFile, data_line: int) -> Entries:
    """The rows below `@data`."""
    rows = pc.ascii_trim_whitespace(file.lines[data_line:])
    are_rows = np.asarray(pc.match_substring_regex(rows, "^[^%]"))
    rows, lines = rows.filter(are_rows), np.flatnonzero(are_rows) + data_line + 1
    weights = pc.struct_field(pc.extract_regex(rows, _WEIGHT), "weight")
    if weights.null_count < len(rows):
        rows = pc.replace_substring_regex(rows, _WEIGHT, "")
    sparse = np.asarray(pc.starts_with(rows, "{"))
    inner = pc.replace_substring_regex(rows, r"^\{\s*(.*)\}$", r"\1") if sparse.any() else rows
    pieces = pc.if_else(pc.equal(inner, ""), None, inner)
    pieces = pc.split_pattern(pieces, ",").cast(pa.large_list(pa.large_string()))
    entries, broken = _parsed(pieces, lines, sparse, weights)
    if len(broken):
        scanned = [_scanned(rows[row].as_py(), file, lines[row]) for row in broken]
        order = np.arange(len(rows))
        order[broken] = len(rows) + np.arange(len(broken))
        pieces = pa.concat_arrays([pieces, pa.array(scanned, pieces.type)]).take(order)
        entries, broken = _parsed(pieces, lines, sparse, weights)
    if len(broken):
        raise file.error(
            lines[broken[0]],
            "this is not a row like `a,'b c',?` or `{0 a, 2 'b c'}`. Look for an open quote or "
            "brace, and write `?` for a missing value.",
        )
    return entries


def _parsed(
    pieces: pa.Array, lines: Counts, sparse: Flags, weights: pa.Array
) -> tuple[Entries, Counts]:
    """The entries, and the rows that have a piece which is not one."""
    sizes = pieces.value_lengths().fill_null(0).to_numpy()
    encoded = pieces.flatten().dictionary_encode()
    codes = encoded.indices.to_numpy()
    indices, values = _indices_and_values(encoded.dictionary)
    indices, values = indices[codes], values.take(codes)
    wrong = np.where(np.repeat(sparse, sizes), indices < 0, indices != -1)
    broken = np.unique(np.searchsorted(np.cumsum(sizes), np.flatnonzero(wrong), "right"))
    return Entries(lines, sparse, sizes, weights, indices, values), broken


def _indices_and_values(pieces: pa.Array) -> tuple[Counts, pa.Array]:
    """The index of a piece that is no entry is -2. Numbers seldom repeat, and need no parsing."""
    values = pc.ascii_trim(pieces, " ")
    involved = pc.invert(pc.match_substring_regex(values, _PLAIN))
    parsed = list(map(_entry, pieces.filter(involved).to_pylist()))
    indices = np.full(len(pieces), -1)
    indices[np.asarray(involved)] = [index for index, _ in parsed]
    texts = pa.array([text for _, text in parsed], pa.large_string())
    return indices, pc.replace_with_mask(values, involved, texts)


def _entry(piece: str) -> tuple[int, str | None]:
    if not (found := _ENTRY.fullmatch(piece)):
        return -2, None
    return int(found[1] or -1), None if found[2] == "?" else _unquoted(found[2])


def _scanned(row: str, file: TextFile, line: int) -> list[str]:
    """A row's pieces, which white space may separate as a comma does."""
    tokens = _tokens(row)
    sparse = tokens[:1] == ["{"] and tokens[-1] == "}"
    words = [token for token in (tokens[1:-1] if sparse else tokens) if token != ","]
    if not sparse:
        return words
    if len(words) % 2:
        raise file.error(line, "each entry of a sparse row is an index and a value, like `3 yes`.")
    return [f"{index} {value}" for index, value in zip(words[::2], words[1::2], strict=True)]
