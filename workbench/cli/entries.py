"""What the classes say of themselves, for the command `plugins` and the reference alike."""

import inspect
import json
import math
import types
import typing
from collections.abc import Mapping
from dataclasses import dataclass
from enum import Enum
from pathlib import Path
from typing import Annotated, Any, Literal

import yaml
from pydantic import BaseModel
from pydantic.fields import FieldInfo
from pydantic_core import to_jsonable_python

from workbench.options import MeasureName, Share, ViewName
from workbench.steps import Step, option_help, options_of
from workbench.wording import listed

_ALIASES: list[tuple[Any, str]] = [(Share, "share"), (MeasureName, "measure"), (ViewName, "view")]
_CLASSES: dict[Any, str] = {
    bool: "true or false",
    int: "whole number",
    float: "number",
    str: "text",
    Path: "path",
    dict: "mapping",
    list: "list",
    BaseModel: "mapping",
}


@dataclass(frozen=True)
class Option:
    """One option of a step, in a user's words."""

    name: str
    kind: str
    required: bool
    default: str
    """As YAML; empty if the option is unset by default."""
    about: str


def options(step: type[Step]) -> list[Option]:
    """The required options first, then the step's own, then those that it inherits."""
    helps = option_help(step)
    return [
        Option(
            name,
            _kind(field.rebuild_annotation()),
            field.is_required(),
            _default(field),
            " ".join(helps[name].split()),
        )
        for name, field in options_of(step).items()
    ]


def about(documented: object) -> str:
    """A class's own docstring. That of its base would describe something else."""
    return inspect.cleandoc(documented.__doc__ or "")


def summary(documented: object) -> str:
    """The first paragraph of `about`, on one line."""
    return " ".join(about(documented).partition("\n\n")[0].split())


def example(step: type[Step]) -> str:
    """A line of a pipeline. A required option that `Step.example` lacks is in capitals."""
    blanks = {one.name: one.name.upper() for one in options(step) if one.required}
    return pipeline_line(step.stage, step.name, {**blanks, **step.example})


def pipeline_line(stage: str, name: str, settings: Mapping[str, Any]) -> str:
    """`filter: {use: top, n: 3}`."""
    step = to_jsonable_python({"use": name, **settings}, fallback=str)
    style: dict[str, Any] = {"sort_keys": False, "allow_unicode": True, "width": math.inf}
    flow = yaml.safe_dump(step, default_flow_style=True, **style).strip()
    return f"{stage}: {flow if settings else name}"


def _default(field: FieldInfo) -> str:
    if field.is_required() or field.default_factory_takes_validated_data:
        return ""
    value = to_jsonable_python(field.get_default(call_default_factory=True), fallback=str)
    if value in (None, [], {}):
        return ""
    return value if isinstance(value, str) and value.isidentifier() else json.dumps(value)


def _kind(annotation: Any) -> str:
    origin, members = typing.get_origin(annotation), typing.get_args(annotation)
    if origin is Annotated:
        names = (name for alias, name in _ALIASES if typing.get_args(alias)[-1] in members)
        return next(names, None) or _kind(members[0])
    if origin is Literal:
        return listed([f"`{choice}`" for choice in members], "or", most=len(members))
    if origin in (typing.Union, types.UnionType):
        return ", or ".join(dict.fromkeys(_kind(one) for one in members if one is not type(None)))
    if origin in (dict, Mapping) and members:
        return f"mapping of {_kind(members[0])} to {_kind(members[1])}"
    if origin and members:
        return f"list of {_kind(members[0])}"
    if not isinstance(annotation, type) or annotation is Any:
        return "any value"
    if issubclass(annotation, Enum):
        return _kind(Literal[tuple(choice.value for choice in annotation)])
    known = (name for base, name in _CLASSES.items() if issubclass(annotation, base))
    return next(known, annotation.__name__)
