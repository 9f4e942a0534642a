"""Ids that are written only on the first row of each basket, as under merged cells."""

from itertools import pairwise
from typing import NamedTuple

import numpy as np

from workbench import tables
from workbench.kernels import NONE
from workbench_plugins.encoders.parts import MOST_SHARED


class _Stretch(NamedTuple):
    """What some consecutive rows show. An orphan is a row with an item and no id."""

    rows: int
    written: int
    """How many rows have an id."""
    running: int
    """How many ids are the same as the one before."""
    ends: list[str]
    """The first id and the last, if there are any."""
    unrepeated: list[str] | None
    """The first ids, or None if some id is written twice."""
    leading: int
    """How many orphans come before the first id."""
    following: int
    places: list[str | None]
    """Of the first leading orphan and the first following one."""


def refuse_merged(ids: tables.Column, items: tables.Column) -> None:
    """Raise if the rows without an id seem to belong to the id above them."""
    table, has_id = ids.table, ids.codes != NONE
    is_complete = has_id.all()
    if is_complete and not tables.is_part(table):
        return
    written = ids.codes if is_complete else ids.codes[has_id]
    orphans = np.flatnonzero(~has_id & (items.codes != NONE))
    start = has_id.argmax() if len(written) else len(has_id)
    leading, following = orphans[orphans < start], orphans[orphans > start]
    places = [tables.place_of(table, at[0]) if len(at) else None for at in (leading, following)]
    stretch = _Stretch(
        rows=len(has_id),
        written=len(written),
        running=int(np.count_nonzero(written[1:] == written[:-1])),
        ends=ids.texts.take(np.append(written[:1], written[-1:])).to_pylist(),
        unrepeated=ids.texts[:MOST_SHARED].to_pylist() if len(written) == len(ids.texts) else None,
        leading=len(leading),
        following=len(following),
        places=places,
    )
    place = tables.decided(table, ("merged cells", ids.name), stretch, _first_under_merged_id)
    if place is not None and place in places:
        raise ids.error(
            np.arange(len(has_id)) == (leading if place == places[0] else following)[0],
            "and each id seems to be written only on the first row of its basket. Set "
            "`missing_id: fill` to give such rows the id above them, or `missing_id: drop` "
            "to leave them out.",
        )
    tables.check_passed(table)


def _first_under_merged_id(stretches: list[_Stretch]) -> str | None:
    """The place of the first orphan below an id, if there is one and the ids look merged."""
    orphans, place, is_below_id = 0, None, False
    for stretch in stretches:
        orphans += stretch.leading * is_below_id + stretch.following
        place = place or (stretch.places[0] if is_below_id else None) or stretch.places[1]
        is_below_id |= stretch.written > 0
    return place if orphans and _look_merged(stretches, orphans) else None


def _look_merged(stretches: list[_Stretch], orphans: int) -> bool:
    """Whether ids are written once each or, if many rows have none, hardly ever twice running."""
    if all(stretch.unrepeated is not None for stretch in stretches):
        ids = [one for stretch in stretches for one in stretch.unrepeated or []]
        if len(set(ids)) == len(ids):
            return True
    ends = (stretch.ends for stretch in stretches if stretch.ends)
    running = sum(stretch.running for stretch in stretches)
    running += sum(above[-1] == below[0] for above, below in pairwise(ends))
    rows, written = sum(one.rows for one in stretches), sum(one.written for one in stretches)
    return orphans / rows > 0.25 and running < 0.1 * written
