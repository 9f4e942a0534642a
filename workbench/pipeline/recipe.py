"""A pipeline made fit to send: it names no folder of this machine, and holds no password.

Each file is given a short name, and the pipeline runs in any folder that has the inputs by those
names. A name that is taken goes in a numbered folder, as do the files of a pattern, which must
not come to match others.
"""

import itertools
import os
import re
from collections.abc import Iterable, Mapping
from pathlib import Path, PurePosixPath
from typing import Any
from urllib.parse import quote

from pydantic import SecretStr

from workbench.options import Null
from workbench.pipeline.plan import Plan
from workbench.pipeline.source import PLUGIN_FILES, TOP_KEYS
from workbench.steps import STAGES, Step
from workbench.wording import HIDDEN

_SECRET_OPTION = re.compile(
    r"(passw|pwd|secret|token|api_?key|credential)(?!.*_env$)", re.IGNORECASE
)
_URL_LOGIN = re.compile(r"(?<=://)[^/\s]*@")
_FILE_URL = re.compile(r"\w+://.*::file://|[\w+]+:///")


class Recipe:
    """The short names of a plan's files, and its pipeline with those names."""

    def __init__(self, plan: Plan) -> None:
        self._plan = plan
        self._names: dict[Path, str] = {}
        self._path_options: set[str] = set()
        self._secret_options: set[str] = set()
        self._empty_options: dict[str, Any] = {stage: [] for stage in STAGES}
        self.inputs: dict[Path, str] = {}
        """The files that the steps read, each with its short name."""
        for placed in plan.steps():
            self._learn(placed.step)
        self.inputs |= {file: self._name(file) for file in plan.registry.files}
        self._loaded = plan.loader.step.paths() if plan.loader else []

    def _learn(self, step: Step) -> None:
        named: list[Path] = []
        connects = step.stage in ("load", "report")
        for name in sorted(step.model_fields_set):
            option, value = type(step).model_fields[name].alias or name, getattr(step, name)
            values = value if isinstance(value, list) else [value]
            if paths := [one for one in values if isinstance(one, Path)]:
                self._path_options.add(option)
                named += paths
            elif value is None or not values:
                self._empty_options[option] = value
            elif isinstance(value, SecretStr) or (connects and _SECRET_OPTION.search(name)):
                self._secret_options.add(option)
        for path in named:
            self._name(path)
        if step.stage != "report":
            self.inputs |= {file: self._name_among(file, named) for file in step.paths()}

    def _name(self, path: Path) -> str:
        if path not in self._names:
            tail = PurePosixPath(*path.parts[len(_fixed_folder(path).parts) :])
            numbered = (f"files{number}/{tail}" for number in itertools.count(1))
            choices = itertools.chain([] if "*" in str(tail) else [str(tail)], numbered)
            taken = {name.partition("/")[0].casefold() for name in self._names.values()}
            free = (name for name in choices if name.partition("/")[0].casefold() not in taken)
            self._names[path] = next(free)
        return self._names[path]

    def _name_among(self, file: Path, named: list[Path]) -> str:
        """The files of a pattern go in the pattern's folder."""
        for path in [] if file in named else named:
            if "*" in str(path) and file.is_relative_to(folder := _fixed_folder(path)):
                home = self._names[path].partition("/")[0]
                return f"{home}/{file.relative_to(folder).as_posix()}"
        return self._name(file)

    def pipeline(self) -> dict[str, Any]:
        """As plain JSON. It has no `load` if data stood in for that."""
        plan = self._plan
        written = {"title": plan.title} | plan.source.data
        written[PLUGIN_FILES] = [self.inputs[file] for file in plan.registry.files]
        parts = {key: self._plain(written.get(key), key) for key in TOP_KEYS}
        if not plan.loader:
            del parts["load"]
        else:
            load = parts["load"][0] if isinstance(parts["load"], list) else parts["load"]
            load = load if isinstance(load, dict) else {"use": load}
            files = [self.inputs[file] for file in self._loaded]
            parts["load"] = {name: _safe_address(value, files) for name, value in load.items()}
        return {key: part for key, part in parts.items() if part}

    def _plain(self, value: Any, option: str) -> Any:
        if isinstance(value, Null) and option in self._empty_options:
            return self._empty_options[option]
        if option in self._secret_options and value is not None:
            return HIDDEN
        if isinstance(value, Mapping):
            return {str(key): self._plain(one, key) for key, one in value.items()}
        if option in self._path_options and isinstance(value, str | os.PathLike):
            path = self._plan.source.folder / os.path.expanduser(value)  # noqa: PTH111 - no raise.
            return self._names.get(path, str(value))
        if isinstance(value, Iterable) and not isinstance(value, str):
            return [self._plain(one, option) for one in value]
        return value if value is None or type(value) in (bool, int, float) else str(value)


def _fixed_folder(path: Path) -> Path:
    """The deepest folder of `path` that has no wildcard."""
    return next((folder for folder in path.parents if "*" not in str(folder)), Path())


def _safe_address(value: Any, files: list[str]) -> Any:
    """A loader's URL without its login. `sqlite:///a.db` or `zip://*::file://a` is the file's."""
    if not isinstance(value, str):
        return value
    if files and (scheme := _FILE_URL.match(value)):
        return scheme[0] + quote(files[0], errors="replace")
    return _URL_LOGIN.sub("", value)
