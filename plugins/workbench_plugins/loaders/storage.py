"""A file to read, on a disk or behind a URL. It can be sent to another process."""

import glob
import io
import os
from abc import ABC, abstractmethod
from collections.abc import Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import IO, Any, cast

from workbench import InputError, WorkbenchError
from workbench_plugins.loaders.urls import URL, WEB

_READ_AHEAD = 1 << 20


class File(ABC):
    """As text, it is what messages call the file."""

    @property
    @abstractmethod
    def name(self) -> Path:
        """The last part of its path, whose suffixes tell the format."""

    @abstractmethod
    def open(self, *, seeking: bool = False) -> AbstractContextManager[IO[bytes]]:
        """Its bytes, to read from first to last unless `seeking`."""

    @abstractmethod
    def size(self) -> int:
        """How many bytes it has, or 0 if that is not known."""

    @abstractmethod
    def can_seek(self) -> bool:
        """Whether its last bytes can be had without reading those before."""

    @abstractmethod
    def matches(self) -> list["File"]:
        """Itself or, if it has `*` in its path, the files that match, in order of name."""


def file_at(path: Path | URL, folder: Path) -> File:
    """The file, as seen from `folder`. Nothing is opened."""
    return LocalFile(path, folder) if isinstance(path, Path) else RemoteFile(path, folder)


def _only_stars(pattern: str) -> str:
    return "*".join(map(glob.escape, pattern.split("*")))


def local_matches(path: Path, folder: Path = Path()) -> list[Path]:
    """The files that a path or a pattern names, spelt as from `folder`."""
    if "*" not in str(path) or (folder / path).exists():
        return [path]
    found = glob.glob(_only_stars(str(path)), root_dir=folder, recursive=True)  # noqa: PTH207
    files = (file for file in map(Path, found) if (folder / file).is_file())
    # Excel leaves a lock file, ~$name, beside a workbook that is open.
    return sorted(file for file in files if not file.name.startswith("~$"))


@dataclass(frozen=True)
class LocalFile(File):
    path: Path
    folder: Path
    """What `path` is relative to."""

    def __str__(self) -> str:
        return str(self.path)

    @property
    def name(self) -> Path:
        return Path(self.path.name)

    @property
    def absolute(self) -> Path:
        return self.folder / self.path

    def open(self, *, seeking: bool = False) -> IO[bytes]:
        try:
            return self.absolute.open("rb")
        except OSError as error:
            raise InputError(f"{self}: {error.strerror}.") from error

    def size(self) -> int:
        if self.absolute.is_fifo() or self.absolute.is_char_device():
            raise InputError("a pipe cannot be read in parts. Save it as a file.", str(self))
        with self.open() as stream:
            return stream.seek(0, os.SEEK_END)

    def can_seek(self) -> bool:
        return True

    def matches(self) -> list[File]:
        return [replace(self, path=path) for path in local_matches(self.path, self.folder)]


@dataclass(frozen=True)
class RemoteFile(File):
    url: URL
    folder: Path
    """What a local archive's path is relative to."""
    match: str | None = field(default=None, repr=False)
    """For a file that a pattern found, the store's own name for it, which is never parsed."""

    def __str__(self) -> str:
        return str(self.url)

    @property
    def name(self) -> Path:
        return Path(self.url.place.rpartition("/")[2])

    @contextmanager
    def open(self, *, seeking: bool = False) -> Iterator[IO[bytes]]:
        if seeking and not self.can_seek():
            with self.open() as stream:
                yield io.BytesIO(stream.read())
            return
        # With no blocks, a web server is asked once, and need not serve ranges.
        block_size = _READ_AHEAD if seeking else 0 if self.url.protocol in WEB else None
        with self._store() as (store, path):
            with self.explaining():
                opened = store.open(path, "rb", block_size=block_size)
            with opened:
                yield cast(IO[bytes], _Explained(opened, self))

    def size(self) -> int:
        with self._store() as (store, path), self.explaining():
            return int(store.size(path) or 0)

    def can_seek(self) -> bool:
        if self.url.protocol not in WEB:
            return self.url.archive is None
        with (
            self._store() as (store, path),
            self.explaining(),
            store.open(path, "rb", cache_type="none") as stream,
        ):
            try:
                return bool(stream.seek(1) and stream.read(1))
            except ValueError:  # The server does not serve ranges.
                return False

    def matches(self) -> list[File]:
        if "*" not in self.url.place:
            return [self]
        with self._store() as (store, pattern), self.explaining():
            found = store.glob(_only_stars(pattern), detail=True)
        fixed, shown = pattern.index("*"), self.url.place.partition("*")[0]
        return [
            replace(self, url=replace(self.url, place=shown + _unsigned(path[fixed:])), match=path)
            for path in sorted(found, key=lambda path: path.split("/"))
            if found[path]["type"] == "file"
        ]

    @contextmanager
    def _store(self) -> Iterator[tuple[Any, str]]:
        """fsspec's file system, and the path in it. It is given one link of a chain at a time."""
        try:
            import fsspec
        except ImportError:
            raise InputError(
                'reading a URL needs fsspec. In a clone of workbench, run: pip install ".[dask]"'
            ) from None
        url = self.url
        with ExitStack() as stack:
            options: dict[str, Any] = {}
            if url.archive:
                archive = file_at(url.archive, self.folder)
                options["fo"] = stack.enter_context(archive.open(seeking=True))
                options["skip_instance_cache"] = True
                if url.protocol == "tar":
                    name = str(archive.name).replace(".tgz", ".gz")
                    options["compression"] = fsspec.utils.infer_compression(name)
            with self.explaining():
                store, path = fsspec.url_to_fs(f"{url.protocol}://{url.address}", **options)
            yield store, self.match or path

    @contextmanager
    def explaining(self) -> Iterator[None]:
        """Put a driver's failure in our own words, since its own may quote the whole URL."""
        try:
            yield
        except (WorkbenchError, MemoryError):
            raise
        except Exception as error:
            raise InputError(f"cannot read {self}: {_reason(error)}.") from None


def _unsigned(path: str) -> str:
    return path.partition("?")[0]


def _reason(error: BaseException) -> str:
    if isinstance(error, ImportError):
        return f"its driver is missing. {str(error).rstrip('.')}"
    # Whatever goes wrong on the web comes as a file that is not found, with the truth as its cause.
    cause = error.__cause__ or error
    if isinstance(status := getattr(cause, "status", None), int):
        return f"the server answered with status {status}"
    if isinstance(cause, OSError) and cause.errno and cause.errno > 1:
        return os.strerror(cause.errno)
    if isinstance(cause, FileNotFoundError | KeyError):
        return "there is no such file"
    return f"its driver gave up with {type(cause).__name__}. Check the address and the login"


class _Explained(io.RawIOBase):
    """A driver's stream, whose failures halfway are explained too."""

    def __init__(self, stream: IO[bytes], file: RemoteFile) -> None:
        self._stream, self._file, self.name = stream, file, str(file.name)

    def read(self, size: int = -1) -> bytes:
        with self._file.explaining():
            return self._stream.read(size)

    def seek(self, offset: int, whence: int = os.SEEK_SET) -> int:
        with self._file.explaining():
            self._stream.seek(offset, whence)
            return self._stream.tell()

    def readable(self) -> bool:
        return True

    def seekable(self) -> bool:
        return True
