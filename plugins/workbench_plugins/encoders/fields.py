"""What a column holds: labels, a few numbers, a quantity to be binned, or the names of rows."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
import pyarrow as pa

from workbench import tables
from workbench.kernels import Flags, Floats
from workbench_plugins.encoders import ids
from workbench_plugins.encoders.binning.unsupervised import FEW_VALUES

# In a small table, fewer values than `FEW_VALUES` are a quantity too if they seldom repeat.
_FEW_UNREPEATED_VALUES = 5
# With more different words than this among its numbers, a column holds codes, as tickets do.
_STRAY_WORDS, _STRAY_SHARE = 2, 0.2
_ROWS_TO_TRY_FIRST = 2000


@dataclass(frozen=True, eq=False)
class Field:
    """One column, which is read once however much is asked of it."""

    series: pd.Series
    weights: Floats

    @cached_property
    def cells(self) -> tables.Column:
        return tables.column(self.series.to_frame(), str(self.series.name))

    def numbers(self, advice: str = "") -> Floats:
        """NaN where missing. A word is an error, which ends with `advice`."""
        if pd.api.types.is_numeric_dtype(self.series):
            tables.check_passed(self.series)
            return np.asarray(self.series.to_numpy(np.float64, na_value=np.nan))
        return tables.numbers_in(self.cells, advice)

    @cached_property
    def blanks(self) -> Flags:
        """Which texts are missing cells, if this is a column of numbers."""
        return tables.are_missing_numbers(self.cells.texts)

    @property
    def holds_numbers(self) -> bool:
        """Whether it holds numbers and no word."""
        return len(self._numbers) > 0 and self._words == 0

    @cached_property
    def is_quantity(self) -> bool:
        """Whether it holds many different numbers, perhaps with a stray word, and not codes."""
        if self._is_measured:
            return True
        distinct = len(self._numbers)
        if distinct <= _FEW_UNREPEATED_VALUES or (
            distinct <= FEW_VALUES and 2 * distinct < self._cases
        ):
            return False
        strays = max(_STRAY_WORDS, _STRAY_SHARE * (distinct + self._words))
        name = tables.clean(self.cells.name)
        return self._words <= strays and not ids.are_codes(self._numbers, name)

    @cached_property
    def names_rows(self) -> bool:
        """Whether it holds ids, names or free text."""
        return not self._is_measured and ids.names_rows(self.cells, self._cases, self.is_quantity)

    @cached_property
    def _is_measured(self) -> bool:
        """Typed numbers need not be written out to be judged, if many are fractions or repeat."""
        if not pd.api.types.is_any_real_numeric_dtype(self.series):
            return False
        named_as_codes = ids.is_code_name(tables.clean(str(self.series.name)))
        values = self.numbers()
        for some in (values[:_ROWS_TO_TRY_FIRST], values):
            if len(pd.unique(some[some > np.floor(some)])) > FEW_VALUES:
                return True
            known = some[~np.isnan(some)]
            if not named_as_codes and FEW_VALUES < len(pd.unique(known)) < len(known):
                return True
        return False

    @cached_property
    def _numbers(self) -> pa.Array:
        """The texts that are numbers. Whoever made a pandas Categorical meant them as labels."""
        if isinstance(self.series.dtype, pd.CategoricalDtype):
            return self.cells.texts[:0]
        return self.cells.texts.filter(tables.are_numbers(self.cells.texts))

    @property
    def _words(self) -> int:
        return int((~self.blanks).sum()) - len(self._numbers)

    @cached_property
    def _cases(self) -> float:
        """The weight of the rows that hold a value."""
        filled = self.cells.spread(~self.blanks, False)
        return float(self.weights[filled].sum())


def fields_of(
    table: pd.DataFrame, names: Iterable[str], weights: Floats | None = None
) -> dict[str, Field]:
    """The named columns, under those names."""
    names = list(names)
    weights = np.ones(len(table)) if weights is None else weights
    owns = tables.find_columns(table, names)
    return {name: Field(table[own], weights) for name, own in zip(names, owns, strict=True)}
