"""The reader's own verdict on each pattern."""

import hashlib
import json
from pathlib import Path
from typing import Any, cast

from workbench import Branch, Context, Patterns, Run, View
from workbench_plugins.report.columns import embedded

_HERE = Path(__file__).parent


class Review(View):
    """Marks and comments, which the reader's browser keeps and saves as CSV."""

    name = "review"
    title = "Your review"
    takes = (Patterns,)
    area = "detail"
    position = 20
    template = _HERE / "review.html"
    styles = (_HERE / "review.css",)
    scripts = (_HERE / "marks.js", _HERE / "review.js")

    def variables(self, branch: Branch, run: Run, context: Context) -> dict[str, Any] | None:
        patterns = cast(Patterns, branch.result)
        if not len(patterns):
            return None
        shown = embedded(patterns, context)
        return {"fingerprint": _fingerprint(shown, [run.title, branch.label])}


def _fingerprint(patterns: Patterns, names: list[str | None]) -> str:
    """The same for the same findings under the same names, wherever the file is moved."""
    facts = [*names, int(patterns.total), patterns.labels.arrow.to_pylist()]
    digest = hashlib.sha256(json.dumps(facts).encode())
    for side in patterns.sides.values():
        digest.update(side.sizes.tobytes() + side.ids.tobytes())
    for name in patterns.count_names:
        digest.update(getattr(patterns, name).tobytes())
    return digest.hexdigest()[:32]
