"""Made-up inputs, and the ways in which the checks vary an input."""

import random
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np
import pandas as pd

from workbench.data.cases import Cases
from workbench.data.patterns import Patterns
from workbench.data.transactions import Transactions
from workbench.record import Run

MARKUP_NAME = "x-label"
"""The element or attribute that an odd label turns into, if it is not escaped."""
ODD_WORDS = ("007", "1e3", "crème", "日本語", "עברית")
"""The odd labels that no file format needs to quote."""
ODD_LABELS = (
    f"</script><{MARKUP_NAME}>&amp;",
    f'a" {MARKUP_NAME}="',
    f"b' {MARKUP_NAME}='",
    "salt, {coarse}",
    "[/bold] 5%s \\",
    "=1+1",
    *ODD_WORDS,
)
PLAIN_LABELS = tuple(f"plain{chr(ord('a') + place)}" for place in range(len(ODD_LABELS)))

_ITEMS = ("bread", "butter", "eggs", "jam", "milk", "tea")
_YES_OR_NO = {"yes", "no", "y", "n", "true", "false", "t", "f"}


def table() -> pd.DataFrame:
    """Sixty order lines."""
    draw = random.Random(0)
    rows = [
        {
            "order": f"A{row // 3:02}",
            "item": (item := draw.choice(_ITEMS)),
            "quantity": draw.randrange(4),
            "price": round(draw.uniform(1, 9), 2),
            "date": f"2024-03-{row // 3 + 1:02}",
            "region": draw.choice(["north", "south", "west"]),
            "age": draw.randrange(18, 80),
            "member": "yes" if item in _ITEMS[:3] else "no",
            "tags": ";".join(draw.sample(["fresh", "local", "offer"], 2)),
        }
        for row in range(60)
    ]
    return pd.DataFrame(rows)


def baskets() -> Transactions:
    """Weighted baskets, in which jam always goes with bread, and one is empty."""
    lists, weights = random_baskets(0, rows=40, heaviest=3)
    lists = [[*basket, "bread"] if "jam" in basket else basket for basket in lists]
    return Transactions.from_lists([*lists, []], weights=[*weights, 1])


def with_values(data: Any) -> Any:
    """Transactions with a made-up value for each item, unless they have their own."""
    if not isinstance(data, Transactions) or data.item_values is not None:
        return data
    return replace(data, item_values=np.resize([0.5, 2.0, 12.5], len(data.labels)))


def random_baskets(seed: int, rows: int, heaviest: int) -> tuple[list[list[str]], list[int]]:
    """Baskets, some of them equal, and their weights, some of them 0."""
    draw = random.Random(seed)
    kinds = [draw.sample(_ITEMS, draw.randint(0, 5)) for _ in range(rows)]
    return draw.choices(kinds, k=rows), [draw.randint(0, heaviest) for _ in range(rows)]


def cases_of(data: pd.DataFrame | Transactions) -> Cases:
    """What a validator is given for this data, with two classes."""
    rows = np.arange(len(data))
    if isinstance(data, Transactions):
        return Cases(data.weights.copy(), rows % 2, "basket", rows, data.attributes)
    return Cases(np.ones_like(rows), rows % 2, "row", rows, data)


def emptied(data: Any) -> Any:
    """`data` without its rows, baskets or patterns. Anything else is left as it is."""
    if isinstance(data, Run):
        branches = tuple(replace(one, result=emptied(one.result)) for one in data.branches)
        return replace(data, branches=branches)
    return data[:0] if isinstance(data, pd.DataFrame | Transactions | Patterns) else data


def with_labels(labels: Sequence[str], data: Any) -> Any:
    """`data`, and more rows in which `labels` are common. Items that options name are kept."""
    if isinstance(data, Transactions):
        weight = max(data.total // data.scale // 2, 1)
        added = [labels[start : start + 3] for start in range(0, len(labels), 3)]
        weights = [*(data.weights // data.scale), *[weight] * len(added)]
        return Transactions.from_lists([*data.to_lists(), *added], weights=weights)
    if isinstance(data, pd.DataFrame) and len(data):
        # The rows of one label are copies of one row, so that a model has reason to name it.
        which = np.repeat(np.arange(len(labels)), 4)
        more = data.iloc[which % len(data)].copy()
        for name in (name for name in data.columns if _holds_labels(data[name])):
            more[name] = np.array(labels)[which]
        return pd.concat([data, more], ignore_index=True)
    return data


def _holds_labels(column: "pd.Series[Any]") -> bool:
    """Whether any other word would do in this column, as it would not among dates or yes and no."""
    words = column.dropna().tolist()
    return all(isinstance(word, str) and word.replace(" ", "").isalpha() for word in words) and any(
        word.lower() not in _YES_OR_NO for word in words
    )
