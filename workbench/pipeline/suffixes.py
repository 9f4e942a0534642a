"""Which loaders may read a file, by its name."""

import re
from pathlib import Path

from workbench.errors import InputError
from workbench.registry import Registry
from workbench.steps import Loader
from workbench.tables import format_suffix


def loaders_for(file: Path, registry: Registry) -> list[type[Loader]]:
    """The loaders that claim the file's suffix, or else those that take any."""
    if re.match(r"\w{2,}:", str(file)) and not file.exists():  # It may hold a password.
        raise InputError(
            "a URL is read only as a loader's `path` in a pipeline. Give a local file."
        )
    if file.is_dir() or not (file.exists() or "*" in str(file)):
        raise InputError("there is no such file.", where=str(file))
    loaders = [one for one in registry.steps["load"].values() if issubclass(one, Loader)]
    fitting = [one for one in loaders if format_suffix(file) in one.suffixes]
    return fitting or [one for one in loaders if "" in one.suffixes]
