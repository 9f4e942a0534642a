"""Delimited text in parts, for an engine.

The top of each file settles its layout, and a large file is then cut between rows. Two things
depend on all the rows: whether the header comes again, and whether a column with no name is
empty. Only a file that leaves either in doubt is parsed an extra time to find out.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import islice
from typing import TYPE_CHECKING, NamedTuple

import numpy as np
import pyarrow as pa

from workbench import Context, tables
from workbench_plugins.loaders.pieces import (
    Body,
    Piece,
    Scan,
    any_byte_of,
    can_be_cut,
    line_start,
    pieces_of,
    place_of_line,
    scanned,
    text_size,
)
from workbench_plugins.loaders.storage import File
from workbench_plugins.loaders.surveys import Layout, Survey, Verdict, survey_of, verdict_on
from workbench_plugins.loaders.table_loader import Part, Share
from workbench_plugins.loaders.text import Row, TextFile, codec_of, from_head

if TYPE_CHECKING:
    from workbench_plugins.loaders.csv import Csv, Top

_TAIL = 1 << 12


class _Opened(NamedTuple):
    """What is known of a file from its top."""

    file: File
    size: int
    top: "Top"
    notes: list[str]
    may_have_voids: bool
    body: Body | None
    """None if the file is to be read whole."""


@dataclass(frozen=True)
class CsvCutter:
    loader: "Csv"
    size: int
    columns: frozenset[str] | None

    def shares(self, context: Context) -> tuple[Part, list[Share]]:
        """The first file's table without its rows, and what there is to read."""
        files = context.map(self._open, self.loader.files_through(context), "reading headers")
        scans = iter(scanned([one.body for one in files if one.body], self.size, context))
        found = [next(scans) if one.body else [] for one in files]
        pieces = [
            pieces_of(one.body, own) if one.body else []
            for one, own in zip(files, found, strict=True)
        ]
        verdicts = self._verdicts(files, found, pieces, context)
        shares = [
            share
            for of_file in zip(files, pieces, verdicts, strict=True)
            for share in self._shares_of(*of_file)
        ]
        (model,) = context.map(partial(self._model, verdicts[0]), files[:1], "reading headers")
        doubtful = any(one.top.decimal_is_doubtful for one in files)
        return model._replace(decimal_is_doubtful=doubtful), shares

    def _shares_of(self, one: _Opened, pieces: list[Piece], verdict: Verdict) -> Iterator[Share]:
        if not pieces:
            yield Share(one.size, partial(self.loader.read, one.file))
        for piece in pieces:
            yield Share(self.size, partial(self._read, one, piece, verdict))

    def _open(self, file: File) -> _Opened:
        loader, size = self.loader, text_size(file)

        def opened(head: TextFile) -> _Opened:
            head, own = loader.without_footer(head, Context()), Context(columns=self.columns)
            top, sample = loader.top_of(head, own)
            body = None
            if size > self.size and can_be_cut(file, loader.encoding):
                start = place_of_line(head, loader.encoding, top.start)
                stop = self._footer_start(file, size)
                look = partial(_has_cell, self._repeat_pattern(top))
                where = start, stop, size, top.start - 1
                body = Body(file, loader.encoding, top.separator, *where, look)
            rows = [row for row in sample if row[0] >= top.start]
            return _Opened(file, size, top, own.notes, _may_have_voids(top.layout, rows), body)

        return from_head(file, loader.encoding, opened)

    def _footer_start(self, file: File, size: int) -> int:
        loader, length = self.loader, _TAIL
        while loader.footer:
            with file.open(seeking=True) as stream:
                start = stream.seek(line_start(stream, size - length) if length < size else 0)
                lines = stream.read().splitlines(keepends=True)
            texts = [line.decode(codec_of(loader.encoding), "replace") for line in lines]
            footer = loader.footer_among(pa.array(texts, pa.large_string()))
            if len(footer) == loader.footer or not start:
                return start + sum(map(len, lines[: min(footer, default=0)]))
            length *= 4
        return size

    def _repeat_pattern(self, top: "Top") -> re.Pattern[bytes] | None:
        """What any repeat of the header holds, once its quotes are taken out."""
        if not (names := top.layout.telling_names):
            return None
        encoding = self.loader.encoding
        ending = names[0].replace('"', "").rpartition("\n")[2].encode(codec_of(encoding), "ignore")
        after = any_byte_of(tables.PADDING + top.separator, encoding)
        ends = any_byte_of(f"\r\n{top.separator}", encoding)
        return re.compile(b"%b[%b]*(?:[%b]|$)" % (re.escape(ending), after, ends))

    def _verdicts(
        self,
        files: Sequence[_Opened],
        scans: Sequence[list[Scan]],
        pieces: Sequence[list[Piece]],
        context: Context,
    ) -> list[Verdict]:
        doubted = [
            own if one.may_have_voids or any(scan.seen for scan in found) else []
            for one, found, own in zip(files, scans, pieces, strict=True)
        ]
        tasks = [(one.top, piece) for one, own in zip(files, doubted, strict=True) for piece in own]
        surveys = iter(context.map(self._survey, tasks, "checking rows") if tasks else [])
        return [
            verdict_on(list(islice(surveys, len(own))), one.top.layout) if own else Verdict()
            for one, own in zip(files, doubted, strict=True)
        ]

    def _rows(self, top: "Top", piece: Piece, context: Context) -> tuple[pa.Table, np.ndarray]:
        text = piece.text()
        text = self.loader.without_footer(text, context) if piece.is_last else text
        return self.loader.rows_in(text, top, context, piece.is_first, piece.is_last)

    def _survey(self, task: tuple["Top", Piece]) -> Survey:
        cells, _ = self.loader.without_dropped(*self._rows(*task, Context()), Context())
        return survey_of(cells, task[0].layout, is_whole=False)

    def _read(self, one: _Opened, piece: Piece, verdict: Verdict, context: Context) -> Part:
        for note in one.notes if piece.is_first else []:
            context.note(note)
        cells, lines = self._rows(one.top, piece, context)
        return self.loader.part(one.top.layout, cells, lines, context, verdict)

    def _model(self, verdict: Verdict, first: _Opened) -> Part:
        if first.may_have_voids and not first.body:
            return self.loader.read(first.file, Context(columns=self.columns)).without_rows()
        layout = first.top.layout
        cells = pa.schema(dict.fromkeys(layout.wanted.values(), pa.large_string())).empty_table()
        return self.loader.part(layout, cells, np.empty(0, np.int64), Context(), verdict)


def _has_cell(pattern: re.Pattern[bytes] | None, data: bytes) -> bool:
    return bool(pattern and pattern.search(data.translate(None, b'"') if b'"' in data else data))


def _may_have_voids(layout: Layout, rows: list[Row]) -> bool:
    """Whether a column with no name is empty in all of these rows that are surely data."""
    names = set(layout.telling_names[:1])
    data = [cells for _, cells in rows if names.isdisjoint(cells)]
    return any(not any(any(row[place : place + 1]) for row in data) for place in layout.unnamed)
