"""The two-by-two table of each rule, and the way to declare a measure of it."""

import inspect
import math
from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
from numpy.typing import NDArray

from workbench import Measure, Rules
from workbench.kernels import Floats


@dataclass(frozen=True)
class Table:
    """How the baskets divide by whether they hold a rule's left side and its right side.

    Counts are floats, so that no product overflows; below 2**53 their sums are still exact.
    """

    rules: Rules

    @cached_property
    def total(self) -> float:
        return float(self.rules.total)

    @cached_property
    def both(self) -> Floats:
        return self.rules.counts.astype(np.float64)

    @cached_property
    def left(self) -> Floats:
        return self.rules.lhs_counts.astype(np.float64)

    @cached_property
    def right(self) -> Floats:
        return self.rules.rhs_counts.astype(np.float64)

    @property
    def not_left(self) -> Floats:
        return self.total - self.left

    @property
    def not_right(self) -> Floats:
        return self.total - self.right

    @property
    def left_only(self) -> Floats:
        return self.left - self.both

    @property
    def right_only(self) -> Floats:
        return self.right - self.both

    @property
    def neither(self) -> Floats:
        return self.not_left - self.right_only

    @property
    def either(self) -> Floats:
        return self.left + self.right_only

    @cached_property
    def excess(self) -> Floats:
        """N times the baskets with both sides beyond what chance gives: 0 at independence."""
        return self.both * self.neither - self.left_only * self.right_only


def measure(
    low: float = -math.inf,
    high: float = math.inf,
    *,
    needs_whole_counts: bool = False,
    needs_values: bool = False,
) -> Callable[[Callable[[Table], NDArray[Any]]], Measure]:
    """Make a measure of a formula: its name is the function's, and its meaning the docstring."""

    def declare(formula: Callable[[Table], NDArray[Any]]) -> Measure:
        return Measure(
            formula.__name__.removesuffix("_"),
            lambda rules: formula(Table(rules)),
            inspect.getdoc(formula) or "",
            low,
            high,
            needs_whole_counts=needs_whole_counts,
            needs_values=needs_values,
        )

    return declare
