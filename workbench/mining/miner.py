"""The base of every itemset miner: the shared options, and all the work around the search."""

from abc import abstractmethod
from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Annotated, Any, ClassVar, Literal, Self

import numpy as np
from pydantic import BeforeValidator, Field, model_validator

from workbench.constraints import Constraint
from workbench.context import Context
from workbench.data.itemsets import Itemsets
from workbench.data.patterns import Patterns
from workbench.data.rules import Rules
from workbench.data.transactions import Transactions
from workbench.errors import InputError, LimitError
from workbench.kernels import Flags
from workbench.mining.advice import explain_empty
from workbench.mining.by_group import mine_by_group
from workbench.mining.condensed import condensed_itemsets
from workbench.mining.exclusion import without_pairs
from workbench.mining.induction import RuleRequest, induce_rules
from workbench.mining.request import DEFAULT_MAX_PATTERNS, Request, least_count
from workbench.mining.rule_search import search_rules
from workbench.mining.spread import of_first_items, searched
from workbench.mining.top import commonest, first_by_count
from workbench.options import ItemPatterns, OneOrMore, Positive, Share, Whole
from workbench.steps import Miner

MOST_PATTERNS = 2_000_000_000  # Rows are numbered in 32 bits.
_PATTERNS_WORTH_SPLITTING = 2_000_000


def _any_is_none(value: Any) -> Any:
    return None if value == "any" else value


class ItemsetMiner(Miner):
    """A miner of frequent itemsets. Write `search`; rules, sides and limits come with it."""

    example: ClassVar[Mapping[str, Any]] = {"min_support": 0.1}
    honours: ClassVar[frozenset[str]] = frozenset()
    """The fields of the request that `search` keeps to. The others are enforced on its result."""

    target: Literal["rules", "itemsets", "closed", "maximal", "generators"] = "rules"
    """What to find: rules, or all, closed, maximal or generator itemsets."""
    min_support: Annotated[Share, Field(gt=0)] | None = None
    """The least share of the baskets that must hold all of a pattern's items."""
    min_count: Positive | None = None
    """The least number of baskets that must hold all of a pattern's items; 20 with `by`."""
    top_k: Positive | None = None
    """Keep only this many patterns, those of highest support."""
    min_confidence: Share = 0.8
    """Rules only: the least share of the left side's baskets that must hold the right side."""
    lhs: ItemPatterns | None = None
    """Rules only: the items allowed on the left."""
    rhs: ItemPatterns | None = None
    """Rules only: the items allowed on the right."""
    min_lhs: Whole = 1
    """Rules only: the fewest items on the left. 0 admits `{} => y`."""
    max_rhs: Annotated[
        Positive | None,
        BeforeValidator(_any_is_none, json_schema_input_type=Positive | Literal["any"] | None),
    ] = 1
    """Rules only: the most items on the right, or `any`."""
    min_length: Positive = 1
    """The fewest items in a pattern, both sides together."""
    max_length: Positive | None = None
    """The most items in a pattern, both sides together."""
    by: OneOrMore[str] = Field(default=[])
    """Kept columns that sort the baskets into groups, to be mined apart and compared."""
    against: str | None = None
    """With `by`: the group that each other is compared with. All other baskets if not given."""
    alpha: Annotated[Share, Field(gt=0, lt=1)] = 0.05
    """With `by`: the accepted chance of listing any difference where the groups are alike."""
    max_patterns: Annotated[Positive, Field(le=MOST_PATTERNS)] = DEFAULT_MAX_PATTERNS
    """The run fails rather than hold more itemsets, or make more rules, than this."""
    threads: Annotated[Positive, Field(le=1024)] | None = None
    """How many threads search. All cores if not given."""

    @abstractmethod
    def search(self, transactions: Transactions, request: Request, context: Context, /) -> Itemsets:
        """Every itemset of one item or more that the request asks for, once each."""

    @model_validator(mode="after")
    def _options_agree(self) -> Self:
        if self.min_support is None and self.min_count is None:
            if self.target == "maximal":
                raise ValueError("maximal itemsets need min_support or min_count.")
            if self.top_k is None:
                raise ValueError(
                    "say how common a pattern must be, with min_support or min_count, or set top_k."
                )
        if self.target != "rules" and (self.lhs or self.rhs):
            raise ValueError("itemsets have no lhs or rhs. Use the filter `contains`.")
        if self.against is not None and not self.by:
            raise ValueError("`against` names a group, so say with `by` what makes the groups.")
        if self.max_length is not None and self.max_length < self.shortest:
            raise ValueError(
                f"max_length is {self.max_length}, but the other options ask for "
                f"{self.shortest} items or more, both sides together."
            )
        return self

    @property
    def shortest(self) -> int:
        """The length of the shortest pattern that the options admit."""
        return max(self.min_length, self.min_lhs + 1 if self.target == "rules" else 1)

    def gives(self, taken: type) -> type:
        return Rules if self.target == "rules" else Itemsets

    def needs_whole(self) -> str | None:
        return "`by` counts every pattern again in each group's baskets." if self.by else None

    def least_count(self, transactions: Transactions) -> int:
        """The count that meets both `min_support` and `min_count`."""
        by_share = least_count(self.min_support or 0, transactions.total)
        return min(max(by_share, (self.min_count or 0) * transactions.scale), 2**62)

    def mine(self, transactions: Transactions, context: Context) -> Patterns:
        context = replace(context, threads=self.threads or context.threads)
        if self.by:
            return mine_by_group(self, transactions, context)
        patterns = self.find(transactions, context)
        if not len(patterns):
            context.note(explain_empty(self, transactions, context))
        return patterns

    def find(self, transactions: Transactions, context: Context) -> Patterns:
        """The patterns that the options ask for."""
        return replace(
            self._patterns(transactions, context),
            item_counts=transactions.item_counts,
            item_values=transactions.item_values,
            columns=transactions.columns,
        )

    def _patterns(self, transactions: Transactions, context: Context) -> Patterns:
        request = Request(self.least_count(transactions), self.max_length, self.max_patterns)
        if self.target == "rules":
            search = partial(self._rules, *self._splits(transactions, context), context)
        else:
            search = partial(self._itemsets, transactions, context)
        if self.top_k is None:
            return search(request)
        if self.target == "maximal":  # Which itemsets are maximal depends on the threshold.
            return first_by_count(search(request), self.top_k)
        return commonest(search, self.top_k, int(transactions.item_counts.max(initial=0)), request)

    def _itemsets(self, transactions: Transactions, context: Context, request: Request) -> Patterns:
        if self.target == "itemsets":
            itemsets = self._frequent(transactions, request, context)
        elif self.target != "generators" and len(transactions.exclusive_pairs):
            raise InputError(
                f"{self.target} itemsets are not defined when some items may not share a pattern, "
                "as across the levels of a hierarchy or in fuzzy sets. Use another target."
            )
        else:
            itemsets = condensed_itemsets(self.target, transactions, request, context)
            itemsets = without_pairs(itemsets, transactions.exclusive_pairs)
        return itemsets[itemsets.length >= self.min_length] if self.min_length > 1 else itemsets

    def _constraints(self, context: Context) -> tuple[Constraint, ...]:
        return () if self.top_k else context.constraints  # Filters come after the top k.

    def _splits(
        self, transactions: Transactions, context: Context
    ) -> tuple[Transactions, RuleRequest]:
        """The transactions less the items that no side allows, and the rules that are wanted."""
        left, right = (_allowed(side, transactions) for side in (self.lhs, self.rhs))
        for constraint in self._constraints(context):
            if constraint.lhs is not None or constraint.rhs is not None:
                left = left if constraint.lhs is None else left & constraint.lhs
                right = right if constraint.rhs is None else right & constraint.rhs
                context.honoured.add(constraint)
        splits = RuleRequest(
            min_confidence=self.min_confidence,
            may_be_left=left,
            may_be_right=right,
            min_lhs=self.min_lhs,
            max_rhs=self.max_rhs,
            min_length=self.min_length,
            max_patterns=self.max_patterns,
        )
        return transactions if (left | right).all() else transactions.only(left | right), splits

    def _rules(
        self, transactions: Transactions, splits: RuleRequest, context: Context, request: Request
    ) -> Patterns:
        """By splitting this miner's itemsets or, where they are many and few matter, directly."""

        def induced(limit: int) -> Rules:
            itemsets = self._frequent(transactions, replace(request, max_patterns=limit), context)
            return induce_rules(itemsets, replace(splits, max_patterns=limit), context)

        # A longer shortest rule would lack the simpler ones that make others redundant.
        pruning = [one for one in self._constraints(context) if one.non_redundant]
        pruning = pruning if self.shortest <= 2 else []
        narrowed = not (splits.may_be_left.all() and splits.may_be_right.all())
        if self.max_rhs != 1 or not (pruning or narrowed):
            return induced(request.max_patterns)
        with suppress(LimitError):
            return induced(min(request.max_patterns, _PATTERNS_WORTH_SPLITTING))
        context.honoured.update(pruning)
        splits = replace(splits, max_patterns=request.max_patterns)
        rules = search_rules(transactions, request, splits, bool(pruning), context)
        return without_pairs(rules, transactions.exclusive_pairs)

    def _frequent(self, transactions: Transactions, request: Request, context: Context) -> Itemsets:
        return searched(self._frequent_here, transactions, request, context, False)

    def _frequent_here(
        self, transactions: Transactions, request: Request, context: Context
    ) -> Itemsets:
        itemsets = self.search(transactions, request, context)
        if "first_items" not in self.honours and request.first_items is not None:
            itemsets = of_first_items(itemsets, transactions, request)
        if "min_count" not in self.honours:
            itemsets = itemsets[(itemsets.counts >= request.min_count) & (itemsets.length > 0)]
        if "max_length" not in self.honours and request.max_length:
            itemsets = itemsets[itemsets.length <= request.max_length]
        itemsets = without_pairs(itemsets, transactions.exclusive_pairs)
        if len(itemsets) > request.max_patterns:
            raise request.too_many_itemsets()
        return itemsets


def _allowed(patterns: list[str] | None, transactions: Transactions) -> Flags:
    labels = transactions.labels
    return labels.matching(patterns) if patterns else np.ones(len(labels), np.bool_)
