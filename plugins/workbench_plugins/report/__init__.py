"""The HTML report: one offline file, made of views."""

import workbench
from workbench_plugins.report.reporter import Html
from workbench_plugins.report.views.comparison import Comparison
from workbench_plugins.report.views.detail import Detail
from workbench_plugins.report.views.findings import Findings
from workbench_plugins.report.views.funnel import Funnel
from workbench_plugins.report.views.graph import Graph
from workbench_plugins.report.views.grouped import Grouped
from workbench_plugins.report.views.groups import AcrossGroups, GroupDifferences, GroupFindings
from workbench_plugins.report.views.items import Items
from workbench_plugins.report.views.levels import Levels
from workbench_plugins.report.views.matrix import Matrix
from workbench_plugins.report.views.notes import Notes
from workbench_plugins.report.views.parallel import Parallel
from workbench_plugins.report.views.reproduce import Reproduce
from workbench_plugins.report.views.review import Review
from workbench_plugins.report.views.scatter import Scatter
from workbench_plugins.report.views.table import Table


@workbench.hookimpl
def workbench_steps() -> list[type[workbench.Step]]:
    return [Html]


@workbench.hookimpl
def workbench_views() -> list[type[workbench.View]]:
    return [
        Comparison,
        Findings,
        GroupFindings,
        GroupDifferences,
        AcrossGroups,
        Funnel,
        Items,
        Levels,
        Notes,
        Reproduce,
        Table,
        Detail,
        Review,
        Graph,
        Scatter,
        Grouped,
        Matrix,
        Parallel,
    ]
