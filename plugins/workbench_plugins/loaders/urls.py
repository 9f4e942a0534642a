"""A loader's `path` as a URL: which are allowed, and what may be shown of one."""

import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self
from urllib.parse import unquote

from workbench.wording import HIDDEN, named, quoted

# A fixed list, because some of fsspec's other file systems render templates or write files.
ARCHIVES = ("zip", "tar")
WEB = ("http", "https")
STORES = ("s3", "s3a", "gs", "gcs", "az", "abfs", "abfss", "hdfs", *WEB, "ftp", "sftp", "smb")

_PROTOCOL = re.compile(r"\s*(?:\w+::)*([A-Za-z][\w+.-]+)://")
_SERVER = re.compile(r"(?:[^/?#]*@)?(?P<place>[\w.*-]*(?::\d+)?(?:/[^?#@]*)?)(?:[?#][^@]*)?")


@dataclass(frozen=True, repr=False)
class URL:
    """A file or a pattern in a store or in an archive. As text, it has no login and no query."""

    protocol: str
    address: str
    """What follows `://`, with its secrets."""
    place: str
    """The same without them."""
    archive: "URL | Path | None" = None

    def __str__(self) -> str:
        outer = f"file://{self.archive}" if isinstance(self.archive, Path) else self.archive
        return f"{self.protocol}://{self.place}" + (f"::{outer}" if outer else "")

    def __repr__(self) -> str:
        return f"URL({str(self)!r})"

    def local_files(self) -> list[Path]:
        """The archive on this machine that it leads into, if there is one."""
        if isinstance(self.archive, URL):
            return self.archive.local_files()
        return [self.archive] if self.archive else []

    def anchored(self, folder: Path) -> Self:
        """With such an archive taken to be in `folder`, as any other local file is."""
        if isinstance(self.archive, URL):
            return replace(self, archive=self.archive.anchored(folder))
        return replace(self, archive=folder / self.archive) if self.archive else self


def is_url(text: str) -> bool:
    return bool(_PROTOCOL.match(text))


def located(text: str) -> URL | Path:
    """What `text` names. The ValueError for a URL that is not allowed quotes no secret."""
    if not is_url(text):
        return Path(text)
    link, chained, outer = text.strip().partition("::")
    protocol, _, address = link.partition("://")
    protocol = protocol.lower()
    if protocol == "file" and not chained:
        return Path(re.sub(r"^localhost(?=/)|^/(?=[A-Za-z]:)", "", unquote(address)))
    if protocol in ARCHIVES:
        if not outer:
            raise ValueError(f"name the archive too, as in {protocol}://*.csv::orders.{protocol}.")
        return URL(protocol, address, address, located(outer))
    if protocol not in (*STORES, "file"):
        allowed = ("file", *ARCHIVES, *STORES)
        raise ValueError(
            f"{quoted(protocol)} URLs are not read. Use {named(allowed, 'or', most=len(allowed))}."
        )
    if chained or not (server := _SERVER.fullmatch(address)):
        raise ValueError(
            "the URL should be like s3://bucket/orders.csv or https://user:PASSWORD@host/orders.csv."
            " In a login or a query, write @ as %40, / as %2F, ? as %3F, # as %23 and : as %3A."
        )
    return URL(protocol, address, server["place"])


def shown(text: str) -> str:
    """A URL without its login and its query, or the path that it is."""
    try:
        return str(located(text)) if is_url(text) else HIDDEN
    except ValueError:
        return HIDDEN
