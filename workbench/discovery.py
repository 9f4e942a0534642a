"""Where plugins come from: the entry points of installed packages, and single files."""

import functools
import hashlib
import linecache
import os
import re
import sys
import traceback
from dataclasses import dataclass
from importlib.metadata import EntryPoint, entry_points
from operator import attrgetter
from pathlib import Path
from types import ModuleType

from workbench.errors import PipelineError, PluginError
from workbench.wording import quoted, suggestion

SWITCH = "WORKBENCH_DISABLE_PLUGINS"

CRASHES = (Exception, SystemExit)
"""What a plugin's code may raise. It has no right to end the process."""


@dataclass(frozen=True)
class Installed:
    """A plugin that a package declares, and that has not been imported."""

    point: EntryPoint
    package: str

    def __str__(self) -> str:
        return f"{quoted(self.point.name)} of {self.package}"

    def answers_to(self, name: str) -> bool:
        return _canonical(name) in (_canonical(self.package), _canonical(self.point.name))


def _canonical(name: str) -> str:
    return re.sub(r"[-_.]+", "-", name).lower()


@functools.lru_cache(maxsize=1)
def _entry_points(_folder_stamps: object) -> list[Installed]:
    """Reading every package's metadata takes longer than a small job, so it waits for a change."""
    points = sorted(entry_points(group="workbench"), key=attrgetter("value"))
    return [Installed(point, point.dist.name if point.dist else point.module) for point in points]


def installed_state() -> object:
    """A value that changes when `installed_plugins` may."""
    return _folder_stamps(), os.environ.get(SWITCH)


def _folder_stamps() -> object:
    folders = filter(os.path.exists, sys.path)
    return tuple((folder, os.stat(folder).st_mtime_ns) for folder in folders)  # noqa: PTH116


def installed_plugins() -> tuple[list[Installed], list[Installed]]:
    """Those that are on, and those that the environment switches off."""
    plugins = _entry_points(_folder_stamps())
    names = os.environ.get(SWITCH, "").replace(",", " ").split()
    for name in names:
        if not any(plugin.answers_to(name) for plugin in plugins):
            known = sorted({word for one in plugins for word in (one.package, one.point.name)})
            message = f"no installed plugin is called {quoted(name)}. {suggestion(name, known)}"
            raise PipelineError(message, SWITCH)
    off = [plugin for plugin in plugins if any(map(plugin.answers_to, names))]
    return [plugin for plugin in plugins if plugin not in off], off


def import_file(path: Path) -> ModuleType:
    """Run a one-file plugin, unless this process has already run it as it now reads."""
    try:
        source, file = path.read_bytes(), str(path.resolve())
    except OSError as error:
        raise PipelineError(f"cannot read the plugin: {error.strerror}.", str(path)) from error
    name = "workbench_file_" + hashlib.sha256(os.fsencode(file) + source).hexdigest()[:16]
    if name in sys.modules:
        return sys.modules[name]
    # dataclasses, pydantic and typing all look a class's module up by its name.
    module = sys.modules[name] = ModuleType(name)
    module.__file__ = file
    linecache.cache.pop(file, None)  # The options' docstrings are read from there.
    try:
        # Not through importlib, whose bytecode cache can miss an edit and would litter the folder.
        exec(compile(source, file, "exec", dont_inherit=True), vars(module))
    except BaseException as error:
        del sys.modules[name]
        if not isinstance(error, CRASHES):
            raise
        raise _file_error(error, path, file) from error
    return module


def _file_error(error: BaseException, path: Path, file: str) -> PluginError:
    if isinstance(error, SyntaxError) and error.filename in (file, None):
        return PluginError(f"this is not valid Python: {error.msg}.", f"{path}:{error.lineno or 1}")
    frames = traceback.extract_tb(error.__traceback__)
    lines = [1, *(frame.lineno for frame in frames if frame.filename == file)]
    return PluginError(f"the plugin failed to load: {error!r}", f"{path}:{lines[-1]}")
