"""Made-up files in parts, and steps that the workers of a test's cluster can import."""

import os
import signal
import time
from itertools import pairwise
from pathlib import Path
from typing import ClassVar

import numpy as np
import pandas as pd

import workbench
from workbench.testing.brute_force import all_counts

ITEMS = ["Tea", "Milk", "Bread", "Jam", "Eggs", "Rice", "Soap", "Figs", "Oats", "Salt", "007", "7"]


def order_lines(orders=400, seed=0):
    """Shuffled, so that each order is in many parts. `tea` is the commoner only in some parts."""
    random = np.random.default_rng(seed)
    holds = random.random((orders, len(ITEMS))) < np.linspace(0.6, 0.08, len(ITEMS))
    holds[:, 3] |= holds[:, 2] & (random.random(orders) < 0.7)
    holds[:, 5] = holds[:, 4]
    order, item = np.nonzero(holds)
    names = np.array(ITEMS, object)[item]
    names[(item == 0) & (order < orders // 4)] = "tea"
    lines = pd.DataFrame(
        {
            "Order": [f"A{number}" for number in order],
            "Code": [f"c{number}" for number in item],
            "Item": names,
            "Quantity": random.choice(
                ["1", "2", "-1", "1.5"], len(order), p=[0.7, 0.2, 0.09, 0.01]
            ),
            "Day": [f"{1 + number % 13:02}/03/2024" for number in order],
        }
    )
    return lines.sample(frac=1, random_state=seed).reset_index(drop=True)


def write_parts(table, folder, suffix="csv"):
    """Uneven files, of which one has a single row and one has none."""
    cuts = [0, 1, 1, len(table) // 10, len(table)]
    for number, (start, end) in enumerate(pairwise(cuts)):
        write = table[start:end].to_csv if suffix == "csv" else table[start:end].to_parquet
        write(folder / f"part{number}.{suffix}", index=False)
    return {"use": suffix, "path": str(folder / f"part*.{suffix}")}


class Plain(workbench.ItemsetMiner):
    """Counts every subset, and knows nothing of engines."""

    name: ClassVar[str] = "plain"

    def search(self, transactions, request, context):
        counts = all_counts(transactions.to_lists(), transactions.weights.tolist())
        return workbench.Itemsets.from_counts(counts, transactions)


class Fatal(Plain):
    """Kills the first worker that searches."""

    name: ClassVar[str] = "fatal"
    flag: str

    def search(self, transactions, request, context):
        if not Path(self.flag).exists():
            Path(self.flag).touch()
            os.kill(os.getpid(), signal.SIGKILL)
        return super().search(transactions, request, context)


class Endless(workbench.ItemsetMiner):
    """Searches until it is stopped, and leaves a file at each end."""

    name: ClassVar[str] = "endless"
    folder: str

    def search(self, transactions, request, context):
        Path(self.folder, "started").touch()
        while not context.stop[0]:
            time.sleep(0.01)
        Path(self.folder, "stopped").touch()
        raise KeyboardInterrupt


@workbench.hookimpl
def workbench_steps():
    return [Plain, Fatal, Endless]
