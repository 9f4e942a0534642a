"""A text file's bytes, and its lines split into cells."""

import bz2
import codecs
import csv
import gzip
import io
import lzma
import re
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import IO, Annotated, Any

import numpy as np
import pyarrow as pa
from pydantic import AfterValidator

from workbench import InputError
from workbench.kernels import Counts
from workbench.wording import quoted

LONGEST_LINE = 16_000_000
SEPARATORS = (",", ";", "\t", "|")

_FEW_LINES = 1000
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_SEPARATOR_NAMES = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "\\t": "\t",
    "bar": "|",
    "space": " ",
}

Row = tuple[int, list[str]]
"""A line number, and the cells of the row that starts there."""


def _known_encoding(name: str) -> str:
    try:
        "".encode(name)
    except LookupError:
        raise ValueError(f"{quoted(name)} is not an encoding. Try cp1252 or utf-16.") from None
    return name


def _one_character(separator: str) -> str:
    separator = _SEPARATOR_NAMES.get(separator, separator)
    if len(separator) != 1 or not separator.isascii() or separator in '"\r\n':
        raise ValueError("give one character in quotes, or comma, semicolon, tab, bar or space.")
    return separator


Encoding = Annotated[str, AfterValidator(_known_encoding)]
Separator = Annotated[str, AfterValidator(_one_character)]


@dataclass(frozen=True)
class TextFile:
    """A file's text as UTF-8, with every line ended by a line feed."""

    path: Path
    data: bytes

    def error(self, line: int, message: str) -> InputError:
        return InputError(message, where=f"{self.path}:{line}")

    @property
    def declared_separator(self) -> str | None:
        """The separator that a first line such as `sep=;` names for Excel."""
        declared = re.match(rb'"?sep=([\t -~])"?[,;\t]*\n', self.data, re.IGNORECASE)
        return declared[1].decode() if declared else None

    @cached_property
    def _line_starts(self) -> Counts:
        return np.append(0, np.flatnonzero(np.frombuffer(self.data, np.uint8) == ord("\n")) + 1)

    @cached_property
    def lines(self) -> pa.Array:
        """Each line with its line feed, in the memory of `data`."""
        return self._cut_at(self._line_starts)

    def spans(self, first_lines: Counts) -> pa.Array:
        """The text from each of these lines up to the next of them, or to the end."""
        return self._cut_at(np.append(self._line_starts[first_lines - 1], len(self.data)))

    def lines_with_pair(self, first: str, second: str) -> pa.Array:
        """The lines in which one ASCII character follows another. Arrow's search is slower."""
        codes = np.frombuffer(self.data, np.uint8)
        found = codes[:-1] == ord(first)
        found &= codes[1:] == ord(second)
        if not found.any():
            return pa.array([], pa.large_string())
        lines = np.searchsorted(self._line_starts, np.flatnonzero(found), "right") - 1
        return self.lines.take(np.unique(lines))

    def _cut_at(self, offsets: Counts) -> pa.Array:
        buffers = [None, pa.py_buffer(offsets), pa.py_buffer(self.data)]
        return pa.Array.from_buffers(pa.large_string(), len(offsets) - 1, buffers)

    @cached_property
    def line_count(self) -> int:
        return self.data.count(b"\n")

    def offset_of(self, line: int) -> int:
        """Where in `data` a line starts. The usual ones are found without indexing them all."""
        if line <= _FEW_LINES:
            return sum(map(len, islice(io.BytesIO(self.data), line - 1)))
        if line == self.line_count:
            return self.data.rfind(b"\n", 0, -1) + 1
        return int(self._line_starts[min(line - 1, self.line_count)])

    def first_line(self, skip: int | None) -> int:
        """The line after those to `skip`, and after a `sep=` line."""
        return max(skip or 0, int(self.declared_separator is not None)) + 1

    def line_after_row(self, separator: str, line: int) -> int:
        """The line below the row that starts at `line`, whose cells may hold line breaks."""
        following = islice(self.rows(separator, line, strict=False), 1, None)
        return next(following, (self.line_count + 1, []))[0]

    def rows(self, separator: str, first_line: int = 1, *, strict: bool = True) -> Iterator[Row]:
        """The rows from `first_line` on. If `strict`, a quote that eats lines is an error."""
        stream = io.BytesIO(self.data)
        stream.seek(self.offset_of(first_line))
        csv.field_size_limit(max(csv.field_size_limit(), len(self.data)))
        reader = _reader(stream, separator, strict=False)
        line, start = first_line, stream.tell()
        for cells in reader:
            next_line = first_line + reader.line_num
            if strict and (next_line > line + 1 or (cells and cells[-1].endswith("\n"))):
                self._check_quotes(self.data[start : stream.tell()], separator, line)
            yield line, cells
            line, start = next_line, stream.tell()

    def _check_quotes(self, row: bytes, separator: str, line: int) -> None:
        try:
            next(_reader(io.BytesIO(row), separator, strict=True))
        except csv.Error:
            raise self.error(
                line,
                "a quote opens a cell here and is not closed at the end of one. "
                'Close it, and double any quote within a quoted cell ("").',
            ) from None


def _reader(stream: IO[bytes], separator: str, *, strict: bool) -> Any:
    lines = map(bytes.decode, stream)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def read_text(path: Path, encoding: str, *, limit_lines: bool = True) -> TextFile:
    """Read a file, compressed or not."""
    data = _read_bytes(path, limit_lines)
    if data.startswith(b"PK\x03\x04"):
        raise InputError(
            "this is a workbook or a zip archive, not a text file. Load a workbook with `excel`.",
            where=str(path),
        )
    if codecs.lookup(encoding).name != "utf-8":
        data = _decoded(data, encoding, path).encode()
    elif not data.isascii():
        _decoded(data, encoding, path)
    if data[:200].count(b"\0") * 3 > len(data[:200]):
        raise InputError(
            "this is not text. If it is UTF-16, set `encoding: utf-16-le`.", f"{path}:1"
        )
    data = data.removeprefix(codecs.BOM_UTF8)
    if data.startswith(b"```"):
        raise InputError("this is a Markdown code fence. Delete the ``` lines.", f"{path}:1")
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return TextFile(path, data if data.endswith(b"\n") else data + b"\n")


def _decoded(data: bytes, encoding: str, path: Path) -> str:
    try:
        return data.decode(encoding)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(encoding, errors="replace")
        line = before.replace("\r\n", "\n").replace("\r", "\n").count("\n") + 1
        raise InputError(
            f"this line is not {encoding} text. Name the file's encoding in the loader's "
            "`encoding`, such as cp1252, utf-16 or cp949, or save the file as UTF-8.",
            where=f"{path}:{line}",
        ) from error


def _read_bytes(path: Path, limit_lines: bool) -> bytes:
    content, open_line = io.BytesIO(), 0
    with _OPENERS.get(path.suffix.lower(), open)(path, "rb") as file:
        try:
            while block := file.read(1 << 20):
                ends = [end for end in (block.find(b"\n"), block.find(b"\r")) if end >= 0]
                if limit_lines and open_line + min(ends, default=len(block)) > LONGEST_LINE:
                    line = content.getvalue().count(b"\n") + 1
                    message = f"this line is longer than the limit of {LONGEST_LINE:,} bytes."
                    raise InputError(message, where=f"{path}:{line}")
                last_end = max(block.rfind(b"\n"), block.rfind(b"\r"))
                open_line = len(block) - last_end - 1 + (0 if ends else open_line)
                content.write(block)
        except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
            raise InputError(f"the file is damaged: {error}.", where=str(path)) from error
    return content.getvalue()
