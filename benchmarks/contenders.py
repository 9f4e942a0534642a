"""Each miner's call, from the input form that it takes to the result that its user gets."""

import importlib
import warnings
from collections import deque
from collections.abc import Callable
from functools import cache, partial
from typing import Any, NamedTuple

import pandas as pd

import workbench
from benchmarks.datasets import Dataset, Job

Call = Callable[[], Any]
US = "workbench"
FORMS = {
    "pyfim": "lists",
    "rusket": "sparse",
    "mlxtend": "sparse",
    "fastapriori": "long",
    "arules": "sparse",
}
_MODULES = {"pyfim": "fim", "mlxtend": "mlxtend.frequent_patterns"}


class Contender(NamedTuple):
    who: str
    algorithm: str
    form: str
    """The attribute of `Dataset` that it starts from."""
    one_core: bool = False

    def __str__(self) -> str:
        return f"{self.who} {self.algorithm} from {self.form}{', 1 core' * self.one_core}"


@cache
def _module(peer: str) -> Any:
    return importlib.import_module(_MODULES.get(peer, peer))


def installed(peer: str) -> bool:
    try:
        _module(peer)
    except ImportError:
        print(f"{peer} is skipped: it is not installed. The extra `bench` has it.\n")
        return False
    return True


def ours(algorithm: str, form: str, one_core: bool = False) -> Contender:
    return Contender(US, algorithm, form, one_core)


def peer(who: str, *algorithms: str) -> list[Contender]:
    """The likeliest to be fastest should come first, as it bounds the wait for the others."""
    return [Contender(who, one, FORMS[who]) for one in algorithms] if installed(who) else []


def input_objects(data: Dataset, form: str) -> list[Any]:
    """Makes the form, and gives the sequences of Python objects that a call reads."""
    if form == "lists":
        return [data.lists, data.numbers]
    return [data.labels] if form == "sparse" else [data.long]


def touch(data: Dataset, form: str) -> None:
    """Reading an object writes its reference count, which after a fork copies its page."""
    for objects in input_objects(data, form):
        deque(objects, maxlen=0)


def _workbench(contender: Contender, job: Job) -> Call:
    data = job.data
    options = {"target": job.target, "min_count": job.min_count, "max_length": job.max_length}
    if job.target == "rules":
        options["min_confidence"] = job.min_confidence
    if job.non_redundant:
        options["filters"] = "drop_redundant"
    if contender.form == "long":
        options["encode"] = {"use": "long", "transaction": "basket", "item": "item"}
    read = {
        "lists": lambda: workbench.Transactions.from_lists(data.lists),
        "sparse": lambda: workbench.Transactions.from_sparse(data.sparse, data.labels),
        "long": lambda: data.long,
    }[contender.form]
    return lambda: workbench.mine(read(), contender.algorithm, **options).to_pandas()


def _pyfim(contender: Contender, job: Job) -> Call:
    options = {"target": {"itemsets": "s"}.get(job.target, job.target[0]), "report": "a"}
    if job.target == "rules":  # Mode "o" thresholds both sides together.
        options |= {"conf": 100 * job.min_confidence, "zmin": 2, "mode": "o", "report": "ac"}
    baskets = [*job.data.lists, []]  # Else it omits the itemsets that every basket holds.
    mine = getattr(_module("pyfim"), contender.algorithm)
    return partial(mine, baskets, supp=-job.min_count, **options)


def _rusket(contender: Contender, job: Job) -> Call:
    mine = getattr(_module("rusket"), contender.algorithm)
    return partial(mine, job.data.sparse, job.min_support, column_names=job.data.labels)


def _mlxtend(contender: Contender, job: Job) -> Call:
    warnings.simplefilter("ignore")
    frame = pd.DataFrame.sparse.from_spmatrix(job.data.sparse)
    return partial(getattr(_module("mlxtend"), contender.algorithm), frame, job.min_support)


def _fastapriori(contender: Contender, job: Job) -> Call:
    unwanted = ("min_lift", "min_conviction", "min_cosine", "min_jaccard", "sorted_by")
    return partial(
        _module("fastapriori").find_associations,
        *(job.data.long, "basket", "item"),
        min_support=job.min_support,
        min_confidence=job.min_confidence,
        algo=contender.algorithm,
        low_memory=False,  # Else `classic` first filters the items in pandas, which is slower.
        **dict.fromkeys(unwanted),
    )


def call_of(contender: Contender, job: Job) -> Call:
    makers = {
        US: _workbench,
        "pyfim": _pyfim,
        "rusket": _rusket,
        "mlxtend": _mlxtend,
        "fastapriori": _fastapriori,
    }
    return makers[contender.who](contender, job)
