"""The grouped matrix of Hahsler and Karpienko."""

from pathlib import Path

from workbench_plugins.report.views.charts import SCRIPTS, Chart

_HERE = Path(__file__).parent


class Grouped(Chart):
    """Groups of left sides against right sides, as balloons."""

    name = "grouped"
    title = "Balloons"
    position = 40
    scripts = (*SCRIPTS, *(_HERE / f"{name}.js" for name in ("clustering", "groups", "grouped")))
    guide = (
        "Each row is a group of left sides that lead to much the same right sides, named by its "
        "most telling items. A balloon holds its rules for one right side; click it to "
        "open the group."
    )
