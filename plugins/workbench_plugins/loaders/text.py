"""A text file's bytes, and its lines split into cells."""

import bz2
import codecs
import csv
import gzip
import io
import lzma
import re
import sys
import zlib
from collections.abc import Callable, Iterable, Iterator
from contextlib import nullcontext, suppress
from dataclasses import dataclass
from functools import cached_property
from itertools import chain, islice
from typing import IO, Annotated, Any, TypeVar

import numpy as np
import pyarrow as pa
from pydantic import AfterValidator

from workbench import InputError
from workbench.kernels import Counts
from workbench.wording import quoted
from workbench_plugins.loaders.storage import File

LONGEST_LINE = 16_000_000
SEPARATORS = (",", ";", "\t", "|")

_FEW_LINES = 1000
_HEAD_BYTES = 1 << 15
_LONGEST_CHARACTER = 4
_OPENERS: dict[str, Callable[..., Any]] = {".gz": gzip.open, ".bz2": bz2.open, ".xz": lzma.open}
_SEPARATOR_NAMES = {
    "comma": ",",
    "semicolon": ";",
    "tab": "\t",
    "\\t": "\t",
    "bar": "|",
    "space": " ",
}

Found = TypeVar("Found")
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


class HeadTooShortError(Exception):
    """More of a file is needed than the top that was read."""


@dataclass(frozen=True)
class TextFile:
    """A file's text as UTF-8, with every line ended by a line feed."""

    path: File
    data: bytes
    above: int = 0
    """How many of the file's lines come before `data`. Lines are known by their true numbers."""
    is_whole: bool = True
    """False for a file's top, whose `rows` end in `HeadTooShortError`."""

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
        return self._cut_at(
            np.append(self._line_starts[first_lines - self.above - 1], len(self.data))
        )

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
        """The number of the last line."""
        return self.above + self.data.count(b"\n")

    def offset_of(self, line: int) -> int:
        """Where in `data` a line starts. The usual ones are found without indexing them all."""
        if line - self.above <= _FEW_LINES:
            return sum(map(len, islice(io.BytesIO(self.data), line - self.above - 1)))
        if line == self.line_count:
            return self.data.rfind(b"\n", 0, -1) + 1
        return int(self._line_starts[min(line - 1, self.line_count) - self.above])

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
        line, start = first_line, stream.tell()

        def beyond() -> Iterator[bytes]:
            # A quote that stays open for so long would have the whole file read.
            if not self.is_whole and len(self.data) - start <= LONGEST_LINE:
                raise HeadTooShortError
            yield from ()

        reader = _reader(chain(stream, beyond()), separator, strict=False)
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


def _reader(stream: Iterable[bytes], separator: str, *, strict: bool) -> Any:
    lines = map(bytes.decode, stream)
    return csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=strict)


def is_compressed(path: File) -> bool:
    return path.name.suffix.lower() in _OPENERS


def codec_of(encoding: str) -> str:
    """An encoding's standard name. A byte-order mark is dealt with apart."""
    return codecs.lookup(encoding).name.removesuffix("-sig")


def with_line_feeds(data: bytes) -> bytes:
    """With every line ended by a line feed."""
    if b"\r" in data:
        data = data.replace(b"\r\n", b"\n").replace(b"\r", b"\n")
    return data if data.endswith(b"\n") else data + b"\n"


def read_text(
    path: File, encoding: str, *, limit_lines: bool = True, most: int = sys.maxsize
) -> TextFile:
    """Read a file, compressed or not, or the whole lines among its first `most` bytes."""
    with path.open() as file, _OPENERS.get(path.name.suffix.lower(), nullcontext)(file) as stream:
        data = _read_bytes(stream, most, path, 0, limit_lines)
    is_whole = len(data) < most
    if data.startswith(b"PK\x03\x04"):
        raise InputError(
            "this is a workbook or a zip archive, not a text file. Load a workbook with `excel`.",
            where=str(path),
        )
    data = _as_utf8(data, encoding, path, 0, is_whole)
    if data[:200].count(b"\0") * 3 > len(data[:200]):
        raise InputError(
            "this is not text. If it is UTF-16, set `encoding: utf-16-le`.", f"{path}:1"
        )
    data = data.removeprefix(codecs.BOM_UTF8)
    if data.startswith(b"```"):
        raise InputError("this is a Markdown code fence. Delete the ``` lines.", f"{path}:1")
    data = with_line_feeds(data)
    if not is_whole:
        data = data[: data.rfind(b"\n", 0, -1) + 1]
    return TextFile(path, data, is_whole=is_whole)


def from_head(path: File, encoding: str, find: Callable[[TextFile], Found]) -> Found:
    """What `find` makes of a file, of which only as much is read as it needs."""
    most = _HEAD_BYTES
    while True:
        with suppress(HeadTooShortError):
            return find(read_text(path, encoding, most=most))
        most *= 4


def read_lines(path: File, encoding: str, start: int, stop: int, above: int) -> TextFile:
    """The whole lines between two places in a file."""
    with path.open(seeking=True) as stream:
        stream.seek(start)
        data = _read_bytes(stream, stop - start, path, above, limit_lines=True)
    if len(data) < stop - start:
        raise InputError("the file changed while it was being read.", where=str(path))
    return TextFile(path, with_line_feeds(_as_utf8(data, encoding, path, above)), above)


def _as_utf8(data: bytes, encoding: str, path: File, above: int, is_whole: bool = True) -> bytes:
    codec = codec_of(encoding)
    if codec == "utf-8" and data.isascii():
        return data
    try:
        text = data.decode(codec)
    except UnicodeDecodeError as error:
        before = data[: error.start].decode(codec, errors="replace")
        if not is_whole and error.start + _LONGEST_CHARACTER > len(data):
            return before.encode()
        line = above + before.replace("\r\n", "\n").replace("\r", "\n").count("\n") + 1
        raise InputError(
            f"this line is not {encoding} text. Name the file's encoding in the loader's "
            "`encoding`, such as cp1252, utf-16 or cp949, or save the file as UTF-8.",
            where=f"{path}:{line}",
        ) from error
    return data if codec == "utf-8" else text.encode()


def _read_bytes(stream: IO[bytes], most: int, path: File, above: int, limit_lines: bool) -> bytes:
    content, open_line = io.BytesIO(), 0
    try:
        while (left := most - content.tell()) and (block := stream.read(min(left, 1 << 20))):
            ends = [end for end in (block.find(b"\n"), block.find(b"\r")) if end >= 0]
            if limit_lines and open_line + min(ends, default=len(block)) > LONGEST_LINE:
                line = above + content.getvalue().count(b"\n") + 1
                message = f"this line is longer than the limit of {LONGEST_LINE:,} bytes."
                raise InputError(message, where=f"{path}:{line}")
            last_end = max(block.rfind(b"\n"), block.rfind(b"\r"))
            open_line = len(block) - last_end - 1 + (0 if ends else open_line)
            content.write(block)
    except (OSError, EOFError, zlib.error, lzma.LZMAError) as error:
        raise InputError(f"the file is damaged: {error}.", where=str(path)) from error
    return content.getvalue()
