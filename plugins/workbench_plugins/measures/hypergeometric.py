"""The exact tests of `workbench.chance`, for rules."""

from workbench import Context, Rules
from workbench.chance import log_tails, top_percentiles
from workbench.kernels import Floats


def log_fisher(rules: Rules, context: Context) -> Floats:
    """The logarithm of each rule's one-sided p-value in Fisher's exact test."""
    return log_tails(rules.counts, rules.lhs_counts, rules.rhs_counts, rules.total, context)


def top_percentile(rules: Rules, context: Context) -> Floats:
    """The lowest count that chance exceeds at most 1% of the time."""
    return top_percentiles(rules.lhs_counts, rules.rhs_counts, rules.total, context)
