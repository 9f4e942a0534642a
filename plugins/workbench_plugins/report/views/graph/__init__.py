"""The selected patterns and their items, as a network."""

from pathlib import Path
from typing import Any, cast

from workbench import Branch, Context, Patterns, Rules, Run, View
from workbench_plugins.report.columns import embedded
from workbench_plugins.report.views.graph.communities import item_map

_HERE = Path(__file__).parent
_SCRIPTS = (
    *("scales", "drawing"),
    *("stress", "untangling", "placement", "network", "wings", "routing"),
    *("viewport", "scene", "finder", "graph"),
)


class Graph(View):
    """Items and patterns as nodes, with arrows from left sides to right sides."""

    name = "graph"
    title = "Graph"
    takes = (Patterns,)
    area = "explorer"
    position = 20
    template = _HERE / "graph.html"
    styles = (_HERE / "graph.css",)
    scripts = tuple(_HERE / f"{name}.js" for name in _SCRIPTS)

    def variables(self, branch: Branch, run: Run, context: Context) -> dict[str, Any] | None:
        patterns = embedded(cast(Patterns, branch.result), context)
        if not len(patterns):
            return None
        return {
            "item_map": item_map(patterns),
            "kind": patterns.kind,
            "of_rules": isinstance(patterns, Rules),
        }
