"""Types for a step's options, each with the check and the message that a user needs."""

from pathlib import Path
from typing import Annotated, Any, TypeVar

from pydantic import AfterValidator, BeforeValidator, Field, ValidationInfo

from workbench.wording import quoted, suggestion

Value = TypeVar("Value")


class Null(str):
    """YAML's unquoted `null`, `~` or nothing: None where an option may be None, else that text."""


def _as_list(value: Any) -> Any:
    if isinstance(value, str | int | float | Path):
        return [] if isinstance(value, Null) and not value else [value]
    return value


def _from_percent(value: Any) -> Any:
    if isinstance(value, str) and value.endswith("%"):
        return f"{value[:-1].strip()}e-2"  # Exact, where 7 / 100 or 0.07 * 100 may not be.
    return value


def _at_most_one(share: float, info: ValidationInfo) -> float:
    if share <= 1:
        return share
    ways = [f"For {share:g}%, write {share / 100:g}."] if share <= 100 else []
    if info.field_name == "min_support" and share.is_integer():
        ways.append(f"For {share:,.0f} baskets, write min_count: {share:.0f}.")
    raise ValueError(" ".join([f"{share:g} is not a share from 0 to 1.", *ways]))


def _from_exponent(value: Any) -> Any:
    try:
        return float(value) if isinstance(value, str) and "e" in value.lower() else value
    except ValueError:
        return value


def _known_measure(name: str, info: ValidationInfo) -> str:
    known = (info.context or {}).get("measures")
    if known is not None and name not in known:
        if name in (info.context or {}).get("need_validation", ()):
            raise ValueError(f"{quoted(name)} needs held-out baskets. Add `validate: holdout`.")
        kind = (info.context or {})["kind"]
        raise ValueError(f"{kind} have no measure {quoted(name)}. {suggestion(name, known)}")
    return name


def _with_values(name: str, info: ValidationInfo) -> str:
    if name in (info.context or {}).get("need_values", ()):
        raise ValueError(
            f"{quoted(name)} needs the value of each line. Set `value` on the encoder `long`."
        )
    return name


def _each_with_values(names: list[str], info: ValidationInfo) -> list[str]:
    """`all` means those that apply, so it is never refused."""
    is_all = set(names).issuperset((info.context or {}).get("measures", ()))
    return names if is_all else [_with_values(name, info) for name in names]


def _known_view(name: str, info: ValidationInfo) -> str:
    known = (info.context or {}).get("views")
    if known is not None and name not in known:
        raise ValueError(f"there is no view {quoted(name)}. {suggestion(name, known)}")
    return name


def _all_measures(value: Any, info: ValidationInfo) -> Any:
    names = _as_list(value)
    return list((info.context or {}).get("measures", [])) if names == ["all"] else names


OneOrMore = Annotated[list[Value], BeforeValidator(_as_list)]
"""A list, which a user may write without brackets when it has one value."""

Share = Annotated[float, Field(ge=0), BeforeValidator(_from_percent), AfterValidator(_at_most_one)]
"""A number from 0 to 1, or a percentage such as `5%`."""

Whole = Annotated[int, Field(ge=0, le=2**53), BeforeValidator(_from_exponent)]
"""A whole number from 0, which may be written as `2e7`."""

Positive = Annotated[int, Field(ge=1, le=2**53), BeforeValidator(_from_exponent)]
"""A whole number from 1, which may be written as `2e7`."""

ItemPatterns = Annotated[list[str], Field(min_length=1), BeforeValidator(_as_list)]
"""Item labels, in which `*` stands for any text."""

_Installed = Annotated[str, AfterValidator(_known_measure)]

MeasureName = Annotated[_Installed, AfterValidator(_with_values)]
"""An installed measure that the step's input has."""

MeasureNames = Annotated[
    list[_Installed], BeforeValidator(_all_measures), AfterValidator(_each_with_values)
]
"""Such measures, or `all`."""

ViewName = Annotated[str, AfterValidator(_known_view)]
"""An installed section of the HTML report."""
