"""A result that was mined with `by`: each group, where groups differ, and one pattern in all."""

from abc import abstractmethod
from pathlib import Path
from typing import Any, cast

from workbench import Branch, Context, Patterns, Run, View
from workbench_plugins.report.page import Section
from workbench_plugins.report.views.findings import Findings
from workbench_plugins.report.views.groups.cards import cards_of
from workbench_plugins.report.views.groups.columns import (
    difference_columns,
    group_facts,
    pattern_cells,
)
from workbench_plugins.report.views.groups.study import Study, study_of
from workbench_plugins.report.views.groups.trends import surest_trends
from workbench_plugins.report.views.table import Table

_HERE = Path(__file__).parent
_SHARED_STYLES = (_HERE / "rates.css",)
_SHARED_SCRIPTS = tuple(_HERE / f"{name}.js" for name in ("rates", "trend", "compare"))


class _OfGroups(View):
    """A view that only a result with groups has."""

    takes = (Patterns,)

    def variables(self, branch: Branch, run: Run, context: Context) -> dict[str, Any] | None:
        patterns = cast(Patterns, branch.result)
        if patterns.groups is None:
            return None
        study = study_of(patterns, context)
        own = self.of_groups(study, branch, run, context)
        return own and own | {"study": study, "facts": group_facts(study)}

    @abstractmethod
    def of_groups(
        self, study: Study, branch: Branch, run: Run, context: Context
    ) -> dict[str, Any] | None:
        """As `variables`."""


class GroupFindings(_OfGroups):
    """Under `by`: a card for each group with its patterns and differences, and the trends."""

    name = "groups"
    title = "Findings by group"
    replaces = ("findings",)
    area = "top"
    position = 10
    template = _HERE / "groups.html"
    styles = (*_SHARED_STYLES, _HERE / "groups.css")
    scripts = (*_SHARED_SCRIPTS, _HERE / "groups.js")

    def of_groups(self, study: Study, branch: Branch, run: Run, context: Context) -> dict[str, Any]:
        return {
            "mined": Findings().variables(branch, run, context),
            "cards": cards_of(study, context),
            "trends": surest_trends(study),
        }


class GroupDifferences(_OfGroups):
    """Under `by`: the differences that survive, as a table, and any item across the groups."""

    name = "differences"
    title = "Differences between groups"
    area = "top"
    position = 20
    template = _HERE / "differences.html"
    styles = (*Table.styles, *_SHARED_STYLES, _HERE / "differences.css")
    scripts = (*Table.scripts, *_SHARED_SCRIPTS, _HERE / "differences.js")

    def of_groups(self, study: Study, branch: Branch, run: Run, context: Context) -> dict[str, Any]:
        table = Section(Table(), {"of_patterns": False})
        return {"table": table, "columns": difference_columns(study)}


class AcrossGroups(_OfGroups):
    """Under `by`: the chosen pattern's share and confidence in each group."""

    name = "across_groups"
    title = "In each group"
    area = "detail"
    position = 5
    template = _HERE / "across.html"
    styles = _SHARED_STYLES
    scripts = (*_SHARED_SCRIPTS, _HERE / "across.js")

    def of_groups(
        self, study: Study, branch: Branch, run: Run, context: Context
    ) -> dict[str, Any] | None:
        return {"cells": pattern_cells(study)} if len(study.patterns) else None
