"""Turning columns of numbers into named intervals."""

from collections.abc import Collection
from itertools import pairwise
from typing import ClassVar, Literal, Self

import numpy as np
import pandas as pd
from pydantic import Field as Option
from pydantic import model_validator

from workbench import Context, Encoder, InputError, Spellings, tables
from workbench.kernels import NONE, Floats, Ids
from workbench.options import OneOrMore
from workbench.wording import counted, named, quoted
from workbench_plugins.encoders.absent import present_columns
from workbench_plugins.encoders.binning.intervals import (
    Bins,
    are_whole,
    bin_of,
    described,
    with_names,
)
from workbench_plugins.encoders.binning.mdl import supervised_bins
from workbench_plugins.encoders.binning.unsupervised import (
    DEFAULT_BINS,
    FEW_VALUES,
    MOST_BINS,
    learn_bins,
)
from workbench_plugins.encoders.categorical import Categorical
from workbench_plugins.encoders.fields import Field, fields_of

State = dict[str, Bins]


def _classes(field: Field) -> Ids:
    """A number for each row's class. `yes` and `Yes` are one class, as they will be one item."""
    texts = field.cells.texts
    if field.is_quantity and len(texts) > FEW_VALUES:
        raise InputError(
            f"`predict` needs classes, but {quoted(field.cells.name)} holds {len(texts):,} "
            "different numbers. Bin it with an earlier `discretize`."
        )
    merged = Spellings.towards(texts, texts, "auto").merged
    classes, _ = pd.factorize(np.array([merged.get(one, one) for one in texts.to_pylist()], object))
    classes[field.blanks & field.holds_numbers] = NONE
    return field.cells.spread(classes.astype(np.int32), NONE)


def _binned(table: pd.DataFrame, numbers: dict[str, Floats], state: State) -> pd.DataFrame:
    binned = table.copy(deep=False)
    for own, (name, bins) in zip(
        tables.find_columns(table, list(state)), state.items(), strict=True
    ):
        kind = pd.CategoricalDtype(bins["names"], ordered=True)
        binned[own] = pd.Categorical.from_codes(bin_of(numbers[name], bins), dtype=kind)
    return binned


class Discretize(Encoder):
    """Replace numbers by the intervals that they fall in."""

    name: ClassVar[str] = "discretize"
    example: ClassVar = {"columns": ["price"], "bins": 3}

    columns: OneOrMore[str] | None = None
    """The columns to bin. If not given, those with many different numbers, but not ids."""
    exclude: OneOrMore[str] = Option(default=[])
    """Columns to leave as they are."""
    method: Literal["frequency", "width", "kmeans", "mdl"] = "frequency"
    """Bins of equal frequency, of equal width, around clusters, or that tell `predict` best."""
    bins: int = Option(default=DEFAULT_BINS, ge=2, le=MOST_BINS)
    """How many bins. A dominant value gets one of its own, which may add to them."""
    breaks: OneOrMore[float] | None = None
    """Your own breaks, ascending, in place of a method. Each is the first number of a bin."""
    names: OneOrMore[str] | None = None
    """What to call the bins that `breaks` makes: one name more than there are breaks."""
    predict: str | None = None
    """For `mdl`: the column of classes."""
    weight: str | None = None
    """A column that says how many cases each row stands for."""

    @model_validator(mode="after")
    def _check_method(self) -> Self:
        if (self.method == "mdl") != (self.predict is not None):
            raise ValueError("`method: mdl` and `predict`, the column of classes, go together.")
        if self.method == "mdl" and "bins" in self.model_fields_set:
            raise ValueError("`method: mdl` finds the number of bins itself. Remove `bins`.")
        if self.breaks is None and self.names is not None:
            raise ValueError("`names` needs `breaks`, which says where the named bins start.")
        return self

    @model_validator(mode="after")
    def _check_breaks(self) -> Self:
        if self.breaks is None:
            return self
        if {"method", "bins"} & self.model_fields_set:
            raise ValueError("`breaks` settles the bins. Remove it, or `method` and `bins`.")
        if self.columns is None:
            raise ValueError("`breaks` needs `columns`, which says what to cut.")
        if not self.breaks or any(low >= high for low, high in pairwise(self.breaks)):
            raise ValueError("`breaks` must be one or more numbers, each above the one before.")
        needed = len(self.breaks) + 1
        if self.names is not None:
            distinct = set(map(tables.clean, self.names)) - {""}
            if not len(self.names) == len(distinct) == needed:
                raise ValueError(
                    f"the ends are open, so with {counted(needed - 1, 'break')} "
                    f"`names` needs {needed} different names."
                )
        return self

    @property
    def _kept(self) -> list[str]:
        return [*self.exclude, *(name for name in (self.predict, self.weight) if name is not None)]

    def columns_read(self, read_later: frozenset[str] | None) -> Collection[str] | None:
        return None if read_later is None else [*read_later, *(self.columns or []), *self._kept]

    def needs_whole(self) -> str | None:
        if self.breaks is None:
            return "without `breaks` it needs all the data in one place to find the bins."
        return None

    def fit(self, table: pd.DataFrame, context: Context) -> State:
        return self.fit_transform(table, context)[0]

    def fit_transform(self, table: pd.DataFrame, context: Context) -> tuple[State, pd.DataFrame]:
        weights = Categorical(weight=self.weight).weights(table)
        weights = np.ones(len(table)) if weights is None else weights
        advice = "If the column holds labels, list it in `exclude`." * (self.columns is None)
        numbers = {name: one.numbers(advice) for name, one in self._chosen(table, weights).items()}
        classes = None
        if self.predict is not None:
            classes = _classes(fields_of(table, [self.predict], weights)[self.predict])
        state = {
            name: self._at_breaks(table, name, values) or self._learn(values, weights, classes)
            for name, values in numbers.items()
        }
        self._tell(state, context)
        return state, _binned(table, numbers, state)

    def transform(self, table: pd.DataFrame, state: State, context: Context) -> pd.DataFrame:
        present = present_columns(table, state)  # A step that needs another will say so.
        numbers = {name: field.numbers() for name, field in fields_of(table, present).items()}
        return _binned(table, numbers, {name: state[name] for name in present})

    def _chosen(self, table: pd.DataFrame, weights: Floats) -> dict[str, Field]:
        kept = set(tables.find_columns(table, self._kept))
        owns = table.columns if self.columns is None else tables.find_columns(table, self.columns)
        fields = fields_of(table, (str(own) for own in owns if own not in kept), weights)
        if self.columns is not None:
            return fields
        return {name: one for name, one in fields.items() if one.is_quantity and not one.names_rows}

    def _at_breaks(self, table: pd.DataFrame, name: str, values: Floats) -> Bins | None:
        if self.breaks is None:
            return None
        if self.names:
            return Bins(breaks=list(self.breaks), names=self.names)
        whole = are_whole(np.append(values[np.isfinite(values)], self.breaks))
        return with_names(self.breaks, tables.decided(table, ("whole", name), whole, all))

    def _learn(self, values: Floats, weights: Floats, classes: Ids | None) -> Bins:
        if self.method == "mdl":
            assert classes is not None
            return supervised_bins(values, weights, classes)
        return learn_bins(values, weights, self.method, self.bins)

    def _tell(self, state: State, context: Context) -> None:
        if not state:
            context.note("`discretize` found no column of many numbers. Name some in `columns`.")
        cut = {name: bins for name, bins in state.items() if bins["breaks"]}
        if cut and self.breaks is None:
            context.note(f"Numbers were put in bins: {described(cut)}.")
        if uncut := [name for name in state if name not in cut]:
            why = f"no break that tells {quoted(self.predict)}" if self.predict else "no number"
            context.note(f"There is one bin, 'any', for {named(uncut)}: {why} was found.")
