"""The files that a loader's `path` names."""

from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Annotated, Any

from pydantic import (
    ConfigDict,
    GetPydanticSchema,
    PlainSerializer,
    ValidationInfo,
    ValidatorFunctionWrapHandler,
    WrapValidator,
)

from workbench import Context, InputError, Loader
from workbench_plugins.loaders.storage import File, file_at, local_matches
from workbench_plugins.loaders.urls import URL, is_url, located, shown


def _path_or_url(value: Any, as_path: ValidatorFunctionWrapHandler, info: ValidationInfo) -> Any:
    if isinstance(value, str) and is_url(value):
        value = located(value)
    if isinstance(value, URL):
        return value.anchored(info.context["folder"]) if info.context else value
    if "://" in str(value):  # The usual complaints would quote it.
        raise ValueError("give one URL, in quotes.")
    return as_path(value)


Location = Annotated[
    Path | URL,
    GetPydanticSchema(lambda _, handler: handler(Path)),
    WrapValidator(_path_or_url),
    PlainSerializer(str),
]


class PathLoader(Loader):
    """A loader of the files that a path, a URL or a pattern names."""

    model_config = ConfigDict(hide_input_in_errors=True)

    path: Location
    """The file, or its URL. With `*` in it, all the files that match, one after another."""

    @classmethod
    def redacted(cls, options: Mapping[str, Any]) -> Mapping[str, Any]:
        path = str(options.get("path"))
        return {**options, "path": shown(path)} if "://" in path else options

    def paths(self) -> list[Path]:
        return self.path.local_files() if isinstance(self.path, URL) else local_matches(self.path)

    def files(self) -> list[File]:
        """The files to read, of which there must be one at least."""
        return _some_matches(file_at(self.path, Path()))

    def files_through(self, context: Context) -> list[File]:
        """The `files`, as they are found where `context.map` runs."""
        pattern = file_at(self.path, Path.cwd())
        return context.map(_some_matches, [pattern], "finding files")[0]


def _some_matches(pattern: File) -> list[File]:
    if not (files := pattern.matches()):
        raise InputError(f"no file matches {pattern}.")
    return files


def runs_of(sizes: Sequence[int], most: int) -> Iterator[slice]:
    """Neighbours that are together no larger than `most`, or one alone. There is always a run."""
    start, total = 0, 0
    for place, size in enumerate(sizes):
        if place > start and total + size > most:
            yield slice(start, place)
            start, total = place, 0
        total += size
    yield slice(start, len(sizes))
