"""Files of baskets in parts, for an engine."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from itertools import accumulate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from workbench import Context, InputError, Mentions, tables
from workbench.kernels import Flags, offsets_of
from workbench_plugins.loaders.basket_separator import (
    SAMPLE_BYTES,
    Marks,
    Sample,
    marks_in,
    separator_from,
    unquoted,
)
from workbench_plugins.loaders.files import runs_of
from workbench_plugins.loaders.pieces import (
    Body,
    Piece,
    Scan,
    can_be_cut,
    pieces_of,
    place_of_line,
    scanned,
    text_size,
)
from workbench_plugins.loaders.storage import File
from workbench_plugins.loaders.table_loader import gaps_among
from workbench_plugins.loaders.text import HeadTooShortError, TextFile, from_head, with_line_feeds

if TYPE_CHECKING:
    from workbench_plugins.loaders.baskets import Baskets

Read = Callable[[Context], Mentions]


class _Opened(NamedTuple):
    """What is known of a file from its top."""

    file: File
    size: int
    body: Body | None = None
    """None if the file is to be read whole."""
    sample: Sample | None = None
    """None if the separator is given. Otherwise that of `body` is a guess."""
    has_quotes: bool = False


class _Syntax(NamedTuple):
    separator: str
    has_quotes: bool
    notes: list[str]


@dataclass(frozen=True)
class BasketCutter:
    loader: "Baskets"
    size: int

    def reads(self, context: Context) -> list[Read]:
        files = context.map(self._open, self.loader.files_through(context), "opening files")
        scans = iter(scanned([one.body for one in files if one.body], self.size, context))
        reads: list[Read] = []
        for run in runs_of([one.size for one in files], self.size):
            if body := (first := files[run.start]).body:  # Too large to share its run.
                reads += self._reads_of(first, body, next(scans), context)
            else:
                reads.append(partial(self._read_files, [one.file for one in files[run]]))
        return reads

    def _open(self, file: File) -> _Opened:
        loader, size = self.loader, text_size(file)
        if size <= self.size or not loader.is_text(file) or not can_be_cut(file, loader.encoding):
            return _Opened(file, size)

        def opened(head: TextFile) -> _Opened:
            line = head.first_line(loader.skip)
            separator, sample = loader.separator or head.declared_separator, None
            lines = head.data[head.offset_of(line) :]
            bare = unquoted(lines)
            if len(bare) < (1 if separator else SAMPLE_BYTES) and not head.is_whole:
                raise HeadTooShortError
            if not separator:
                sample = Sample.of(bare)
                with suppress(InputError):
                    separator = separator_from(sample, marks_in(lines, bare), file, 0, Context())
            where = place_of_line(head, loader.encoding, line), size, size, line - 1
            body = Body(file, loader.encoding, separator or ",", *where, _marks if sample else len)
            return _Opened(file, size, body, sample, b'"' in head.data)

        return from_head(file, loader.encoding, opened)

    def _reads_of(
        self, one: _Opened, body: Body, scans: list[Scan], context: Context
    ) -> Iterator[Read]:
        own = Context()
        if one.sample:
            separator = separator_from(one.sample, _all_marks(scans), one.file, body.above, own)
            if separator != body.separator:
                body = body._replace(separator=separator)
                (scans,) = scanned([body], self.size, context)
        has_quotes = one.has_quotes or any(scan.has_quotes for scan in scans)
        syntax = _Syntax(body.separator, has_quotes, own.notes)
        first, *others = pieces = pieces_of(body, scans)
        enough = next((piece for piece in pieces if piece.stop >= SAMPLE_BYTES), pieces[-1])
        yield partial(self._read_first, syntax, first, first._replace(stop=enough.stop))
        yield from (partial(self._read_piece, syntax, piece) for piece in others)

    def _read_files(self, files: Sequence[File], context: Context) -> Mentions:
        return self.loader.joined([self.loader.read(file, context)[0] for file in files])

    def _read_first(self, syntax: _Syntax, piece: Piece, top: Piece, context: Context) -> Mentions:
        """`top` is the piece, or more if that is too short to tell a title from a basket."""
        for note in syntax.notes:
            context.note(note)
        rows = self.loader.split(top.text(), syntax.separator, top.above, syntax.has_quotes)
        mentions = Mentions.from_arrow(rows)
        self.loader.checked(rows, mentions, top.file, top.above)
        if top != piece:
            return self._read_piece(syntax, piece, context)
        return _without_blanks(mentions, piece, context)

    def _read_piece(self, syntax: _Syntax, piece: Piece, context: Context) -> Mentions:
        rows = self.loader.split(piece.text(), syntax.separator, piece.above, syntax.has_quotes)
        return _without_blanks(Mentions.from_arrow(rows), piece, context)


def _marks(data: bytes) -> Marks:
    lines = with_line_feeds(data) if b'"' in data else data
    return marks_in(lines, unquoted(lines))


def _all_marks(scans: Sequence[Scan]) -> Marks:
    lines_above = accumulate((scan.lines for scan in scans), initial=0)
    lone_cells = (
        above + scan.seen.lone_cell
        for scan, above in zip(scans, lines_above, strict=False)
        if scan.seen.lone_cell is not None
    )
    return Marks(frozenset().union(*(scan.seen.present for scan in scans)), next(lone_cells, None))


def _filled(mentions: Mentions) -> Flags:
    is_label = np.asarray(tables.clean_all(mentions.texts).is_valid())
    # A row with no cells gets the next row's first, or the one that is added at the end.
    some = np.logical_or.reduceat(np.append(is_label[mentions.codes], False), mentions.offsets[:-1])
    filled: Flags = some & (np.diff(mentions.offsets) > 0)
    return filled


def _without_blanks(mentions: Mentions, piece: Piece, context: Context) -> Mentions:
    filled, sizes = _filled(mentions), np.diff(mentions.offsets)
    context.drop(gaps_among(np.append(filled, not piece.is_last)), "blank")
    if not sizes[~filled].any():
        return Mentions(offsets_of(sizes[filled]), mentions.codes, mentions.texts)
    codes = mentions.codes[np.repeat(filled, sizes)]
    return Mentions(offsets_of(sizes[filled]), codes, mentions.texts)
