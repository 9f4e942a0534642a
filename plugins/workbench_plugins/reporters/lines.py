"""Text files made a column at a time, with no Python loop over their lines."""

from abc import abstractmethod
from collections.abc import Iterator
from pathlib import Path
from typing import Any, ClassVar

import numpy as np
import pyarrow as pa
import pyarrow.compute as pc

from workbench import Context, Patterns, Reporter, Run
from workbench_plugins.reporters.naming import LONGEST_IN_FILE_NAME, Names, labelled_path
from workbench_plugins.reporters.tabulating import text_scalar

_LINES_PER_SLICE = 1 << 16


def spliced(*pieces: Any) -> pa.Array:
    """A text for each row. A piece is a fixed text, or an array of texts or of numbers."""
    return pc.binary_join_element_wise(*map(_as_text, pieces), text_scalar(""))


def _as_text(piece: Any) -> Any:
    if isinstance(piece, str):
        return text_scalar(piece)
    return (pa.array(piece) if isinstance(piece, np.ndarray) else piece).cast(pa.large_string())


def lines(*pieces: Any) -> pa.Buffer:
    """The bytes of all the `spliced` texts."""
    texts = spliced(*pieces)
    whole = pa.LargeListArray.from_arrays([0, len(texts)], texts)
    return pc.binary_join(whole, text_scalar(""))[0].as_buffer()


def slices(size: int, context: Context) -> Iterator[slice]:
    """`size` rows, a few at a time, so that their text stays small."""
    for start in range(0, size, _LINES_PER_SLICE):
        context.progress("writing", start, size)
        yield slice(start, min(start + _LINES_PER_SLICE, size))


def _each_alone(run: Run) -> Iterator[tuple[str, Patterns]]:
    """Each branch's result, or each of its groups' own, under a label that tells it apart."""
    for label, result in run.results.items():
        assert isinstance(result, Patterns)
        labels = [label] * (len(run.results) > 1)
        if result.groups is None:
            yield "".join(labels), result
            continue
        for group, name in enumerate(result.groups.names):
            yield "-".join([*labels, name]), result.found_in(group)


class FilePerBranch(Reporter):
    """A reporter whose format holds one set of itemsets or rules."""

    result_types: ClassVar[tuple[type, ...]] = (Patterns,)
    path: Path
    """The file to write. With several branches or groups, each adds its label to this name."""

    def write(self, run: Run, context: Context) -> None:
        names = Names(LONGEST_IN_FILE_NAME)
        for label, patterns in _each_alone(run):
            with context.output(labelled_path(self.path, label, names)).open("wb") as file:
                for part in self.parts(patterns, run.title, context):
                    file.write(part.encode() if isinstance(part, str) else part)

    @abstractmethod
    def parts(self, patterns: Patterns, title: str, context: Context) -> Iterator[str | pa.Buffer]:
        """The file, from start to end."""
