"""A plugin-based data-mining workbench.

The public names are this package's own, and those of `workbench.mining`, `workbench.options`,
`workbench.tables`, `workbench.kernels`, `workbench.chance`, `workbench.wording` and
`workbench.testing`.
"""

import importlib
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from workbench.public import *  # noqa: F403
else:
    # Imported at first use, so that `workbench --help` waits for neither pandas nor numba.
    def __getattr__(name):
        public = importlib.import_module("workbench.public")
        if name not in [*public.__all__, "__all__"]:
            raise AttributeError(f"module 'workbench' has no attribute {name!r}")
        return getattr(public, name)

    def __dir__():
        return __getattr__("__all__")
