"""Putting templates, styles, scripts and data together as one page."""

import base64
import functools
import hashlib
import re
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from workbench import Branch, Run, View
from workbench_plugins.report.phrases import FILTERS

if TYPE_CHECKING:
    import jinja2

_SHELL = Path(__file__).parent / "shell"
_STYLES = [_SHELL / f"{name}.css" for name in ("theme", "page", "filters", "explorer")]
_SCRIPTS = [
    _SHELL / f"{name}.js"
    for name in (
        *("report", "dom", "format", "columns", "patterns", "frame", "csv", "choice"),
        *("selection", "medium", "section", "picker", "ranges", "filters", "explorer"),
    )
]
_LAST_SCRIPT = _SHELL / "panels.js"


@dataclass(frozen=True)
class Section:
    """A view, and what it gave its template."""

    view: View
    variables: dict[str, Any]

    def html(self) -> str:
        """The view's part of the page."""
        return _render(self.view.template, self.variables)


@dataclass(frozen=True)
class Panel:
    """All that the page holds of one branch."""

    branch: Branch
    data: dict[str, Any]
    sections: list[Section]

    def area(self, name: str) -> list[Section]:
        """The sections in one part of the page."""
        return [section for section in self.sections if section.view.area == name]


def page_of(run: Run, overview: list[Section], panels: list[Panel]) -> str:
    """The whole HTML file."""
    views = [section.view for panel in panels for section in panel.sections]
    views += [section.view for section in overview]
    styles = _sources([*_STYLES, *(path for view in views for path in view.styles)])
    scripts = _sources(
        [*_SCRIPTS, *(path for view in views for path in view.scripts), _LAST_SCRIPT]
    )
    files = {name: path for view in views for name, path in view.libraries().items()}
    libraries = {name: _source(path) for name, path in files.items()}
    variables = {
        "run": run,
        "overview": overview,
        "panels": panels,
        "view_names": {view.name for view in views},
        "styles": styles,
        "scripts": scripts,
        "libraries": libraries,
        "policy": _security_policy(scripts, list(libraries.values())),
    }
    return _render(_SHELL / "page.html", variables)


def _sources(paths: Iterable[Path]) -> list[str]:
    return [_source(path) for path in dict.fromkeys(paths)]


def _source(path: Path) -> str:
    """The file, without the markup that would end its element early or keep it from ending."""
    text = path.read_text(encoding="utf-8").replace("<!--", r"\x3C!--")
    return re.sub("</(script|style)", r"<\\/\1", text, flags=re.IGNORECASE)


def _security_policy(scripts: list[str], libraries: list[str]) -> str:
    """Allow no request, and no script but these, even if a view lets a label become markup."""
    digests = (hashlib.sha256(script.encode()).digest() for script in [*libraries, *scripts])
    allowed = [f"'sha256-{base64.b64encode(digest).decode()}'" for digest in digests]
    if libraries:
        allowed.append("'unsafe-eval'")  # plotly's WebGL charts compile their drawing code.
    return (
        "default-src 'none'; base-uri 'none'; form-action 'none'; img-src data: blob:; "
        f"style-src 'unsafe-inline'; script-src {' '.join(allowed)}"
    )


def _render(template: Path, variables: dict[str, Any]) -> str:
    return _environment(template.parent).get_template(template.name).render(variables)


@functools.cache
def _environment(folder: Path) -> "jinja2.Environment":
    """It keeps the templates that it has compiled, until their files change."""
    import jinja2

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(folder),
        autoescape=True,
        undefined=jinja2.StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.filters.update(FILTERS)
    environment.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "allow_nan": False}
    return environment
