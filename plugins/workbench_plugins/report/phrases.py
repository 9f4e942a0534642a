"""Jinja2 filters that every view's template may use."""

import re
from collections.abc import Callable

from workbench.wording import amount, counted, percent
from workbench_plugins.reporters.phrasing import outcome, plain

_OPTION = re.compile(r"(?<![^\s(])`([a-z_][\w:. -]*)`")


def with_code(note: str) -> str:
    """A note as HTML, with the options that it names in backticks set as code."""
    from markupsafe import Markup, escape

    return Markup(_OPTION.sub(r"<code>\1</code>", str(escape(note))))


def worth(value: float) -> str:
    """A value in any currency. Past 100, its hundredths are noise."""
    return f"{value:,.0f}" if abs(value) >= 100 else price(value)


def price(value: float) -> str:
    """`1,250.00`, `0.85` or `0.004`."""
    return f"{value:.3g}" if 0 < abs(value) < 0.1 else f"{value:,.2f}"


FILTERS: dict[str, Callable[..., str]] = {
    "amount": amount,
    "counted": counted,
    "outcome": outcome,
    "percent": percent,
    "plain": plain,
    "price": price,
    "with_code": with_code,
    "worth": worth,
}
