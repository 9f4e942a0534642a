"""Engines, which run a pipeline on data that does not fit one process."""

import workbench
from workbench_plugins.engines.dask import Dask


@workbench.hookimpl
def workbench_steps() -> list[type[workbench.Step]]:
    return [Dask]
