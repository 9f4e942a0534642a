"""From files to transactions that stay on the workers, and the search of those.

The client sees labels, counts and patterns, and never a basket.
"""

from collections.abc import Sequence
from contextlib import closing
from functools import partial
from operator import attrgetter, itemgetter
from typing import Any

import numpy as np
import pyarrow as pa
from distributed import Client

from workbench import Context, ItemLists, Labels, Link, Patterns, Spellings, Transactions
from workbench.kernels import NONE, Counts, Ids
from workbench.mining import SharedSearch, Spread
from workbench_plugins.encoders.base import BasketEncoder
from workbench_plugins.encoders.long import Long
from workbench_plugins.engines import buckets as work
from workbench_plugins.engines.buckets import Bucket, Census
from workbench_plugins.engines.reading import Account, read_parts
from workbench_plugins.engines.tasks import Job, Lazy, exchanged, folded, lazily, shared
from workbench_plugins.loaders.baskets import Baskets

_BYTES_PER_ENTRY = 4  # So that a bucket, or a share, takes about as much memory as a part.


def spread(
    client: Client, size: int, links: Sequence[Link]
) -> tuple[Spread, list[tuple[int, Any]]]:
    """The `Reader` of a cluster, whose tasks each read `size` bytes."""
    job, last = Job(client, links[0].context), links[-1]
    parts, accounts = read_parts(job, size, links)
    entries, per_task = sum(one.entries for one in accounts[-1]), size // _BYTES_PER_ENTRY + 1
    threads = sum(client.nthreads().values())
    (texts,) = job.kept(
        [folded(work.distinct, [lazily(attrgetter("texts"), one) for one in parts])]
    )
    by_id = isinstance(last.step, Long)
    buckets, census = _gathered(job, parts, texts, by_id and max(entries // per_task + 1, threads))
    del parts
    census, spelt = job.results([census, texts], "gathering baskets")
    with last.blame():
        for note in Spellings(apart=list(census.id_twins)).notes_on_ids():
            last.context.note(note)
        state, mapping = _settled(last, spelt, census.item_counts, accounts[-1])
    buckets, labels, census = _labelled(job, buckets, mapping, last)
    transactions = Spread(
        ItemLists(np.zeros(1, np.int64), np.empty(0, np.int32), labels),
        np.empty(0, np.int64),
        census.item_counts,
        spellings=mapping.spellings,
        aliases=mapping.aliases,
        columns=mapping.columns,
        baskets_by_size=census.by_size,
        search_shares=partial(_search, client, buckets, (entries, per_task, threads)),
    )
    earlier = [
        (sum(one.rows for one in some), some[0].state if some else None) for some in accounts
    ]
    return transactions, [*earlier[:-1], (transactions.total, state)]


def _gathered(job: Job, parts: list[Lazy], texts: Lazy, by_id: int) -> tuple[list[Lazy], Lazy]:
    """Whole baskets and their `Census`. Parts are dealt to `by_id` buckets, unless that is zero."""
    twins: list[Lazy] = [()] * len(parts)
    if by_id:
        dealt = [lazily(partial(work.dealt_by_id, by_id), part, texts) for part in parts]
        both = [lazily(work.assembled, pieces, texts) for pieces in exchanged(dealt, by_id)]
        buckets, twins = ([lazily(itemgetter(half), one) for one in both] for half in (0, 1))
    else:
        buckets = [lazily(work.as_bucket, part, texts) for part in parts]
    censuses = [lazily(work.typed_census, *one, texts) for one in zip(buckets, twins, strict=True)]
    *buckets, census = job.kept([*buckets, folded(work.added, censuses)])
    return buckets, census


def _settled(
    link: Link, texts: pa.Array, counts: Counts, accounts: list[Account]
) -> tuple[Any, Transactions]:
    """The last step's state, and transactions whose rows are the final labels of `texts`."""
    if isinstance(link.step, Baskets):
        return None, link.step.labelled_whole(texts, counts)
    if not accounts:
        return None, Transactions.from_lists([])
    assert isinstance(link.step, BasketEncoder)
    names = [one.names for one in accounts if one.names is not None]
    return link.step.labelled_whole(texts, counts, accounts[0].state, names, link.context)


def _labelled(
    job: Job, buckets: list[Lazy], mapping: Transactions, last: Link
) -> tuple[list[Lazy], Labels, Census]:
    new_codes = np.full(len(mapping), NONE, np.int32)
    new_codes[mapping.items.sizes > 0] = mapping.items.ids
    most = last.step.most_items if isinstance(last.step, BasketEncoder) else None
    buckets, census = _relabelled(job, buckets, new_codes, mapping.labels, most)
    if not census.large_baskets:
        return buckets, mapping.labels, census
    assert isinstance(last.step, BasketEncoder)
    last.step.note_large(census.large_rows, census.large_baskets, last.context)
    labels = Labels(mapping.labels.arrow.filter(census.item_counts > 0))
    buckets, census = _relabelled(job, buckets, labels.ids_of(mapping.labels.arrow), labels, None)
    return buckets, labels, census


def _relabelled(
    job: Job, buckets: list[Lazy], new_codes: Ids, labels: Labels, most: int | None
) -> tuple[list[Lazy], Census]:
    codes, texts = shared(new_codes), shared(labels.arrow)
    both = [lazily(partial(work.labelled, most), bucket, codes, texts) for bucket in buckets]
    buckets, censuses = ([lazily(itemgetter(half), one) for one in both] for half in (0, 1))
    *buckets, census = job.kept([*buckets, folded(work.added, censuses)])
    return buckets, job.results([census], "labelling")[0]


def _deal(search: SharedSearch, bucket: Bucket, context: Context) -> list[Ids]:
    return search.deal(*bucket, context)


def _search(
    client: Client,
    buckets: list[Lazy],
    sizes: tuple[int, int, int],
    search: SharedSearch,
    context: Context,
) -> list[Patterns]:
    job, search = Job(client, context), search.divided(*sizes)
    sent = shared(search)
    dealt = exchanged([job.task(_deal, sent, bucket) for bucket in buckets], search.shares)
    shares = [job.task(SharedSearch.search_share, sent, *share) for share in enumerate(dealt)]
    found: dict[int, Patterns] = {}
    with closing(job.as_they_come(shares, "searching")) as coming:
        for share, patterns in coming:
            found[share] = patterns
            if sum(map(len, found.values())) > search.request.max_patterns:
                raise search.request.too_many_itemsets()
    return [found[share] for share in range(len(shares))]
