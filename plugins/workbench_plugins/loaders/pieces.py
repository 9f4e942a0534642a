"""Cutting a large text file between rows, so that its pieces can be read apart.

A line break may be inside a quoted cell, and only the text above it can tell. So ranges of whole
lines are scanned at the same time, each both as if it began outside quotes and as if it began
inside. Going through the scans in order then shows which was true, and counts the lines.
"""

import codecs
import re
from collections.abc import Callable, Iterator, Sequence
from itertools import islice, pairwise
from typing import IO, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from workbench import Context, tables
from workbench.kernels import NONE, leaf_kernel
from workbench_plugins.loaders.storage import File
from workbench_plugins.loaders.text import (
    LONGEST_LINE,
    TextFile,
    codec_of,
    is_compressed,
    read_lines,
)

# In these, a byte that looks like a line break, a quote or a separator always is one.
_PLAIN_CODEC = re.compile(r"utf-8|ascii|iso8859-\d+|cp125\d|cp437|cp85[02]|koi8-.|mac-roman")
_LINE_END = re.compile(rb"\r\n?|\n")
_BLOCK = 1 << 12
_USUAL_COMPRESSION = 5
_NEW_ROW, _NEW_CELL, _BARE, _QUOTED, _AFTER_QUOTE = range(5)


class Body(NamedTuple):
    """The bytes of a file that hold its rows."""

    file: File
    encoding: str
    separator: str
    start: int
    stop: int
    size: int
    """Of the whole file. What lies beyond `stop` is not scanned, but is in the last piece."""
    above: int
    """How many lines come before `start`."""
    look: Callable[[bytes], Any]
    """What else the loader wants to know of each range."""


class Piece(NamedTuple):
    """Whole rows of a file. If it has several pieces, none is all blank."""

    file: File
    encoding: str
    start: int
    stop: int
    above: int
    is_first: bool
    is_last: bool

    def text(self) -> TextFile:
        return read_lines(self.file, self.encoding, self.start, self.stop, self.above)


class Reading(NamedTuple):
    """A range, supposing that it begins outside quotes, or that it begins inside."""

    cut: int | None
    """Where its first row starts, unless there is none or all from there on is blank."""
    lines_to_cut: int
    ends_in_quotes: bool


class Scan(NamedTuple):
    stop: int
    lines: int
    has_quotes: bool
    outside: Reading
    inside: Reading
    seen: Any
    """What `Body.look` gave."""


def text_size(file: File) -> int:
    """About how many bytes of text a file holds."""
    return file.size() * (_USUAL_COMPRESSION if is_compressed(file) else 1)


def can_be_cut(file: File, encoding: str) -> bool:
    plain = _PLAIN_CODEC.fullmatch(codec_of(encoding)) and not is_compressed(file)
    return bool(plain) and file.can_seek()


def any_byte_of(marks: str, encoding: str) -> bytes:
    """The bytes of `marks`, to stand between square brackets in a regular expression."""
    return b"".join(b"\\x%02x" % code for code in set(marks.encode(codec_of(encoding), "ignore")))


def place_of_line(head: TextFile, encoding: str, line: int) -> int:
    """Where in the file itself, with its mark and its own line endings, a line of `head` starts."""
    with head.path.open() as stream:
        data = stream.read(2 * head.offset_of(line) + len(codecs.BOM_UTF8))
    if line == 1:
        return len(data) if data == codecs.BOM_UTF8 and codec_of(encoding) == "utf-8" else 0
    return sum(map(len, data.splitlines(keepends=True)[: line - 1]))


def line_start(stream: IO[bytes], place: int) -> int:
    """The first start of a line from `place` on. Within a line past the limit, any place."""
    for start in range(place - 1, place + LONGEST_LINE, _BLOCK):
        stream.seek(start)
        block = stream.read(_BLOCK + 1)  # One more, in case it is the second half of a line end.
        if (end := _LINE_END.search(block)) and end.start() < _BLOCK:
            return start + end.end()
        if len(block) <= _BLOCK:
            return start + len(block)
    return start + _BLOCK


def scanned(bodies: Sequence[Body], size: int, context: Context) -> list[list[Scan]]:
    """The scans of each body, in ranges of about `size` bytes."""
    ranges = [list(_ranges(body, size)) for body in bodies]
    tasks = [one for several in ranges for one in several]
    scans = iter(context.map(_scan, tasks, "finding rows") if tasks else [])
    return [list(islice(scans, len(several))) for several in ranges]


def pieces_of(body: Body, scans: Sequence[Scan]) -> list[Piece]:
    """One piece at least."""
    cuts, above, in_quotes = [], body.above, False
    for scan in scans:
        reading = scan.inside if in_quotes else scan.outside
        if reading.cut is not None:
            cuts.append((reading.cut, above + reading.lines_to_cut))
        above, in_quotes = above + scan.lines, reading.ends_in_quotes
    cuts[:1] = [(body.start, body.above)]
    # A quote that is never closed is an error, for which the rest need not be held in memory.
    end = max(scan.stop for scan in scans if scan.has_quotes) if in_quotes else body.size
    return [
        Piece(body.file, body.encoding, start, stop, above, start == body.start, stop == body.size)
        for (start, above), (stop, _) in pairwise([*cuts, (end, 0)])
    ]


def _ranges(body: Body, size: int) -> Iterator[tuple[Body, int, int]]:
    length = body.stop - body.start
    count = max(-(-length // size), 1)
    for start, stop in pairwise(body.start + length * n // count for n in range(count + 1)):
        yield body, start, stop


def _scan(task: tuple[Body, int, int]) -> Scan:
    body, *ends = task
    with body.file.open(seeking=True) as stream:
        start, stop = (end if end == body.start else line_start(stream, end) for end in ends)
        stream.seek(start)
        data = stream.read(stop - start)
    filling = re.compile(
        b"[^%b]" % any_byte_of(f'{tables.PADDING}"{body.separator}', body.encoding)
    )

    def reading(first_row: int, state: int) -> Reading:
        if first_row == NONE or not filling.search(data, first_row):
            return Reading(None, 0, state == _QUOTED)
        first_row += first_row > 0 and data[first_row - 1 : first_row + 1] == b"\r\n"
        return Reading(start + first_row, _line_count(data[:first_row]), state == _QUOTED)

    outside, inside, first_row = _NEW_ROW, _QUOTED, NONE
    if has_quotes := b'"' in data:
        outside, inside, first_row = _follow(np.frombuffer(data, np.uint8), _moves(body.separator))
    readings = reading(0, outside), reading(first_row, inside)
    return Scan(stop, _line_count(data), has_quotes, *readings, body.look(data))


def _line_count(data: bytes) -> int:
    codes = np.frombuffer(data, np.uint8)
    ends = codes == ord("\n")
    if b"\r" in data:
        returns = codes == ord("\r")
        ends[1:] &= ~returns[:-1]
        ends |= returns
    return int(np.count_nonzero(ends))


def _moves(separator: str) -> NDArray[np.uint8]:
    """The next state for each state and byte, as `TextFile.rows` reads."""
    moves = np.full((_AFTER_QUOTE + 1, 256), _BARE, np.uint8)
    moves[[_NEW_ROW, _NEW_CELL], ord(" ")] = _NEW_CELL
    moves[:, ord(separator)] = _NEW_CELL
    moves[:, list(b"\r\n")] = _NEW_ROW
    moves[[_NEW_ROW, _NEW_CELL, _AFTER_QUOTE], ord('"')] = _QUOTED
    moves[_QUOTED] = _QUOTED
    moves[_QUOTED, ord('"')] = _AFTER_QUOTE
    return moves


@leaf_kernel
def _follow(codes: NDArray[np.uint8], moves: NDArray[np.uint8]) -> tuple[int, int, int]:
    """The last state from outside quotes and from inside, and where the latter's row ends."""
    outside, inside, first_row = np.uint8(_NEW_ROW), np.uint8(_QUOTED), NONE
    for place in range(len(codes)):
        outside, inside = moves[outside, codes[place]], moves[inside, codes[place]]
        if first_row == NONE and inside == _NEW_ROW:
            first_row = place + 1
    return int(outside), int(inside), first_row
