"""What a rule is worth, in the unit of the lines' values."""

import numpy as np

from workbench.kernels import Floats
from workbench_plugins.measures.table import Table, measure


@measure(needs_values=True)
def excess_value(table: Table) -> Floats:
    """Baskets beyond chance times the right side's median line value; not a promotion's effect."""
    rules = table.rules
    assert rules.item_values is not None  # `needs_values` has seen to that.
    owners = np.repeat(np.arange(len(rules)), rules.rhs.sizes)
    worth = np.bincount(owners, rules.item_values[rules.rhs.ids], len(rules))
    return table.excess / (table.total * rules.scale) * worth + 0.0  # Not -0.
