"""Names for each branch's own file or sheet, whatever its label holds."""

import re
import unicodedata
from pathlib import Path

LONGEST_IN_FILE_NAME = 48  # Of up to 4 bytes each, where a whole name may have 255.


class Names:
    """Gives names that are short enough, and distinct even where letter case is ignored."""

    def __init__(self, longest: int, *reserved: str) -> None:
        self.longest = longest
        self.taken = {_folded(name) for name in reserved}

    def take(self, wanted: str) -> str:
        """`wanted`, or else `wanted-2`, `wanted-3`, each cut to fit."""
        name, number = _cut(wanted, self.longest), 1
        while _folded(name) in self.taken:
            number += 1
            name = f"{_cut(wanted, self.longest - len(f'-{number}'))}-{number}"
        self.taken.add(_folded(name))
        return name


def _folded(name: str) -> str:
    return unicodedata.normalize("NFKD", name.upper().casefold())


def _cut(text: str, units: int) -> str:
    """Excel counts in UTF-16, where an emoji is two."""
    return text.encode("utf-16-le")[: 2 * units].decode("utf-16-le", "ignore")


def labelled_path(path: Path, label: str, names: Names) -> Path:
    """`rules.txt` becomes `rules-LABEL.txt`, unless the label is empty."""
    # A name may not end in a dot on Windows, so only those before a digit stay, as in 0.3.
    name = names.take(re.sub(r"(?:[^\w=.-]|\.(?!\d))+", "_", label))
    return path.with_name(f"{path.stem}-{name}{path.suffix}") if label else path
