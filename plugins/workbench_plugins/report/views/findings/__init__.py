"""The first screen: what was mined, and the strongest distinct findings."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np

from workbench import Branch, Context, Patterns, Rules, Run, View
from workbench_plugins.report.columns import distinct_by_value, embedded
from workbench_plugins.reporters.phrasing import outcome

_HERE = Path(__file__).parent
_MOST_FINDINGS = 6
_MOST_WITH_VALUES = 10


class Findings(View):
    """The strongest distinct patterns in plain sentences, or any other result's summary."""

    name = "findings"
    title = "Findings"
    area = "top"
    position = 10
    template = _HERE / "findings.html"
    styles = (_HERE / "findings.css",)
    scripts = (_HERE / "findings.js",)

    def variables(self, branch: Branch, run: Run, context: Context) -> dict[str, Any]:
        result = branch.result
        mined = {
            "last": branch.steps[-1],
            "miner": next(step for step in branch.steps if step.stage == "mine"),
            "source": _source(branch),
            "weights": list(filter(None, (step.options.get("weight") for step in branch.encoding))),
        }
        if not isinstance(result, Patterns):
            figures = {name: value for name, value in result.summary.items() if name != "kind"}
            return mined | {"patterns": None, "figures": figures}
        # The page's row numbers, but chosen as they would be from the result itself.
        shown = replace(embedded(result, context), ordered=result.ordered)
        valued_by = context.value_measure(result)
        rows = chosen_rows(shown, context)
        return mined | {
            "patterns": result,
            "findings": [_finding(shown, row) | _worth(shown[[row]], context) for row in rows],
            "valued_by": valued_by,
            "value_columns": _value_columns(branch) if valued_by else [],
            "why_empty": [] if len(result) else _why_empty(branch),
        }


def _source(branch: Branch) -> str:
    options = branch.steps[0].options
    return Path(options["path"]).name if options.get("path") else options.get("table") or ""


def _value_columns(branch: Branch) -> list[str]:
    return [name for step in branch.encoding for name in step.options.get("value") or []]


def chosen_rows(shown: Patterns, context: Context) -> list[int]:
    most = _MOST_WITH_VALUES if context.value_measure(shown) else _MOST_FINDINGS
    by_value = [] if shown.is_chosen else distinct_by_value(shown, most, context)
    return by_value or shown.finding_rows(most).tolist()


def _worth(one: Patterns, context: Context) -> dict[str, Any]:
    """What a rule is worth and, where that is the built-in product, its two factors."""
    name = context.value_measure(one)
    if name is None or np.isnan(value := context.measure(one, name)[0]):
        return {"worth": None}
    worth = {"value": value, "each": None, "held_out": None}
    if name == "excess_value" and isinstance(one, Rules) and one.item_values is not None:
        worth["each"] = one.item_values[one.rhs.ids].sum()
        worth["baskets"] = (
            one.count[0] - one.lhs_counts[0] / one.total * one.rhs_counts[0] / one.scale
        )
    if one.held_out:
        worth["held_out"] = context.measure(one.on_held_out, name)[0]
    return {"worth": worth}


def _finding(patterns: Patterns, row: int) -> dict[str, Any]:
    one = patterns[[row]]
    finding = {"row": row, "phrases": patterns.phrases(row), "rate": one.support[0], "usual": None}
    finding["held_out"] = _held_out(one) if one.held_out else None
    if isinstance(one, Rules):
        return finding | {"rate": one.confidence[0], "usual": one.rhs_counts[0] / one.total}
    return finding


def _held_out(one: Patterns) -> dict[str, Any]:
    """In how many held-out baskets a pattern holds, among those that could show it."""
    again = one.on_held_out
    count, among = again.counts[0], again.lhs_counts[0] if isinstance(again, Rules) else again.total
    return {
        "count": count / again.scale,
        "among": among / again.scale,
        "rate": count / among if among else None,
    }


def _why_empty(branch: Branch) -> list[str]:
    """What the steps that left nothing have to say."""
    reasons: list[str] = []
    for before, step in zip(branch.steps, branch.steps[1:], strict=False):
        if step.size == 0 and step.stage != "filter":
            reasons += step.notes
        elif step.size == 0 and before.size:
            reasons += [f"The filter {step.name} kept none of the {outcome(before)}.", *step.notes]
    return reasons
