"""A card for each group: its own strongest patterns and its widest differences."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from workbench import Context, Differences, Patterns, Rules
from workbench.chance import wilson_interval
from workbench_plugins.report.views.findings import chosen_rows
from workbench_plugins.report.views.groups.study import Study

_MOST_ENTRIES = 3
_MOST_LANES = 3
_OPEN_ROWS = 4
_MOST_CARDS = 36
_CARDS_OF_MANY = 12
_HEADINGS = {"item": "Items", "together": "Items together", "confidence": "Rules"}


class Rate(NamedTuple):
    """A share with its 95% interval."""

    value: float
    low: float
    high: float


class Entry(NamedTuple):
    """One line of a card."""

    lhs: tuple[str, ...]
    rhs: tuple[str, ...]
    sentence: str
    row: int
    """The page's row of the pattern, or `NONE`."""
    rates: list[Rate]
    """The group's own, then the one that it is compared with, if any."""
    worth: float | None = None


@dataclass(frozen=True)
class Card:
    """What is said of one group."""

    group: int
    found: int
    """How many patterns the group's own result has."""
    own: list[Entry]
    differing: int
    differences: dict[str, list[Entry]]
    """By heading."""
    widest: Entry | None
    is_open: bool


class Cards(NamedTuple):
    """The cards as the page lays them out."""

    rows: list[list[Card | tuple[str, int]]]
    """Where a grid has no group, the title and size of the one that was not judged."""
    without: list[int]
    """The groups that have no card, when there are too many."""


def cards_of(study: Study, context: Context) -> Cards:
    """The rows that differ in most ways are open. They also come first, unless in a trend."""
    groups, layout = study.groups, study.layout
    differing = np.bincount(study.differences.group, minlength=len(groups))
    few = len(groups) <= _MOST_CARDS
    in_grid = few and 1 < len(layout.lanes) <= _MOST_LANES
    cells: list[list[int | None]] = layout.cells if in_grid else [[g] for g in range(len(groups))]

    def interest(row: int) -> tuple[int, int]:
        present = [group for group in cells[row] if group is not None]
        return differing[present].sum(), groups.totals[present].sum()

    ranking = sorted(range(len(cells)), key=interest, reverse=True)
    kept = ranking if few else ranking[:_CARDS_OF_MANY]

    def card(row: int, lane: int) -> Card | tuple[str, int]:
        if (group := cells[row][lane]) is None:
            return layout.vacancies[row, lane]
        return _card(study, group, context, by_kind=not in_grid, is_open=row in kept[:_OPEN_ROWS])

    order = sorted(kept) if any(groups.scales) else kept
    rows = [[card(row, lane) for lane in range(len(cells[row]))] for row in order]
    return Cards(rows, sorted(ranking[len(kept) :]))


def _card(study: Study, group: int, context: Context, *, by_kind: bool, is_open: bool) -> Card:
    own = study.patterns.found_in(group)
    differences = study.differences[study.differences.group == group]
    kinds = differences.kinds
    lists = {"Differences": differences}
    if by_kind:
        lists = {heading: differences[kinds == kind] for kind, heading in _HEADINGS.items()}
    return Card(
        group=group,
        found=len(own),
        own=_own_entries(study, own, context),
        differing=len(differences),
        differences={
            heading: _difference_entries(study, some.distinct(_MOST_ENTRIES))
            for heading, some in lists.items()
            if len(some)
        },
        widest=next(iter(_difference_entries(study, differences[:1])), None),
        is_open=is_open,
    )


def _own_entries(study: Study, own: Patterns, context: Context) -> list[Entry]:
    if not len(own):
        return []
    measure = context.value_measure(own)
    worths = context.measure(own, measure) if measure else None
    rows = chosen_rows(own, context)[:_MOST_ENTRIES]
    page_rows = study.page_rows(own[rows])

    def entry(row: int, page_row: int) -> Entry:
        *lhs, rhs = (side[row] for side in own.sides.values())
        rates = [_rate(own.counts[row], own.total)]
        if isinstance(own, Rules):
            usual = _rate(own.rhs_counts[row], own.total)
            rates = [_rate(own.counts[row], own.lhs_counts[row]), usual]
        worth = None if worths is None or np.isnan(worths[row]) else worths[row]
        return Entry(lhs[0] if lhs else (), rhs, own.sentence(row), page_row, rates, worth)

    return list(map(entry, rows, page_rows.tolist()))


def _difference_entries(study: Study, some: Differences) -> list[Entry]:
    def entry(row: int, page_row: int) -> Entry:
        own = _rate(some.counts[row], some.among[row])
        other = _rate(some.other_counts[row], some.other_among[row])
        return Entry(some.lhs[row], some.rhs[row], some.sentence(row), page_row, [own, other])

    return list(map(entry, range(len(some)), study.page_rows_of(some).tolist()))


def _rate(count: int, among: int) -> Rate:
    low, high = wilson_interval(np.array(count / among), np.array(among))
    return Rate(float(count / among), float(low), float(high))
