"""The command `schema`: the JSON Schema of pipelines, with which editors complete and check."""

import json
from collections.abc import Mapping
from pathlib import Path

from pydantic.json_schema import models_json_schema

from workbench.cli import entries
from workbench.cli.catalogue import loaded_registry
from workbench.cli.option_schemas import TEXT, OptionSchemas, Schema, linked, reference
from workbench.cli.supervisor import OnInterrupt
from workbench.discovery import CRASHES
from workbench.registry import Registry
from workbench.steps import Step, option_help, title_of

_STAGES = {
    "load": "The step that reads the input.",
    "encode": "A step or a list, to turn a table into transactions.",
    "mine": "A miner, or a list of branches over the same data.",
    "validate": "The step that holds data out from the miner.",
    "filter": "A step or a list, run in order on the result.",
    "report": "A step or a list, to show or write the result.",
    "engine": "Where the data is loaded, encoded and mined, if not in this process.",
}
_PLUGIN_FILES: Schema = {
    "description": "Python files with hooks. They run only with --allow-plugin-files.",
    "type": ["array", "string", "null"],
    "items": {"type": "string"},
}


def show(_on_interrupt: OnInterrupt, plugin_files: list[Path]) -> None:
    """Print the schema."""
    print(json.dumps(pipeline_schema(loaded_registry(plugin_files)), indent=2))


def pipeline_schema(registry: Registry) -> Schema:
    """The schema of the pipelines that can be written with the registry's plugins."""
    steps = [step for stage in registry.steps.values() for step in stage.values()]
    for step in steps:
        try:
            step.model_rebuild()
        except CRASHES as error:
            raise registry.crash(error, step, title_of(step)) from error
    pointers, models = models_json_schema(
        [(step, "validation") for step in steps], schema_generator=OptionSchemas
    )
    definitions: dict[str, Schema] = linked(models.get("$defs", {}))
    names = {step: pointers[step, "validation"]["$ref"].rpartition("/")[2] for step in steps}
    for step, name in names.items():
        definitions[name] = _as_written(step, definitions[name], name)
    for stage, offered in registry.steps.items():
        definitions[f"{stage}-step"] = _step_of(
            stage, {one: names[one] for one in offered.values()}
        )
    definitions["measure"] = _one_of({name: one.meaning for name, one in registry.measures.items()})
    definitions["view"] = _one_of(
        {name: entries.summary(one) for name, one in registry.views.items()}
    )
    return {
        "$schema": OptionSchemas.schema_dialect,
        "title": "workbench pipeline",
        "type": "object",
        "properties": {
            "title": TEXT | {"description": "The title of the reports."},
            "plugin_files": _PLUGIN_FILES,
            **{stage: _stage(stage) for stage in registry.steps},
        },
        "additionalProperties": False,
        "$defs": definitions,
    }


def _one_of(meanings: Mapping[str, str]) -> Schema:
    """`enumDescriptions` is no part of the standard, but editors show it beside each choice."""
    return {"enum": list(meanings), "enumDescriptions": list(meanings.values())}


def _stage(stage: str) -> Schema:
    step = reference(f"{stage}-step")
    return {
        "description": _STAGES[stage],
        "if": {"type": "array"},
        "then": {"items": step}
        | ({"maxItems": 1} if stage in ("load", "validate", "engine") else {}),
        "else": step if stage in ("load", "mine") else {"if": {"type": "null"}, "else": step},
    }


def _step_of(stage: str, definitions: Mapping[type[Step], str]) -> Schema:
    """A bare name, or a mapping in which `use` decides the options.

    With `if`, and not `oneOf`, an editor reports the one wrong option and not every other step.
    """
    meanings = {step.name: entries.summary(step) for step in definitions}
    bare = [step for step in definitions if not any(one.required for one in entries.options(step))]
    by_use = [
        {
            "if": {"properties": {"use": {"const": step.name}}, "required": ["use"]},
            "then": reference(name),
        }
        for step, name in definitions.items()
    ]
    return {
        "type": ["string", "object"],
        "if": {"type": "string"},
        "then": _one_of({step.name: meanings[step.name] for step in bare}),
        "else": {
            "properties": {"use": _one_of(meanings) | {"description": "The name of the step."}},
            "allOf": [_required("use", stage), *by_use],
        },
    }


def _required(option: str, stage: str) -> Schema:
    given: Schema = {"required": [option]}
    swept = {"required": ["sweep"], "properties": {"sweep": given}}
    return {"anyOf": [given, swept]} if stage == "mine" else given


def _as_written(step: type[Step], model: Schema, name: str) -> Schema:
    """A step's model with the keys that stand beside its options."""
    properties = {"use": {"const": step.name}, **model.get("properties", {})}
    for option, text in option_help(step).items():
        if text and option in properties:
            properties[option] = dict(sorted((properties[option] | {"description": text}).items()))
    if step.stage == "mine":
        properties |= {"encode": _stage("encode"), "filter": _stage("filter")}
        values = {option: reference(f"{name}/properties/{option}") for option in properties}
        values["use"] = reference("mine-step/else/properties/use")
        properties["label"] = TEXT | {"description": "What the reports call this branch."}
        properties["sweep"] = {
            "description": "Lists of values. Each combination makes a branch.",
            "type": "object",
            "properties": {
                option: {"type": "array", "minItems": 1, "items": value}
                for option, value in values.items()
            },
            "additionalProperties": False,
        }
    required = [_required(option, step.stage) for option in model.get("required", [])]
    kept = {key: value for key, value in model.items() if key != "required"}
    written = {"title": title_of(step), "properties": properties}
    return kept | written | ({"allOf": required} if required else {})
