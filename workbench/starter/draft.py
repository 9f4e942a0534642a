"""A pipeline under construction, with the reason for each step."""

import math
import textwrap
from dataclasses import dataclass, field, replace
from typing import Any

import yaml

from workbench.context import Context
from workbench.pipeline.checking import check_source
from workbench.pipeline.overrides import apply_override
from workbench.pipeline.plan import Plan
from workbench.pipeline.runner import run_up_to_miner
from workbench.pipeline.source import Source, read_source
from workbench.registry import Registry
from workbench.steps import STAGES
from workbench.wording import printable

Options = dict[str, Any]


@dataclass
class Draft:
    """Stages are chosen in order, each from what the earlier ones give."""

    title: str
    registry: Registry
    context: Context
    settings: list[str]
    stages: dict[str, list[Options]] = field(default_factory=dict)
    reasons: dict[str, list[str]] = field(default_factory=dict)
    """By stage: what was decided and why, and what the user should know."""

    def say(self, stage: str, sentence: str) -> None:
        self.reasons.setdefault(stage, []).append(sentence)

    def choose(self, stage: str, *steps: Options) -> None:
        """Make `steps` the stage, as the user's `--set` changes them."""
        source = read_source({stage: list(steps)})
        for setting in self.settings:
            if stage_of(setting) == stage:
                apply_override(source, setting)
        chosen = source.data[stage]
        self.stages[stage] = [
            step if isinstance(step, dict) else {"use": step}
            for step in (chosen if isinstance(chosen, list) else [chosen])
            if step
        ]

    def plan(self, *stages: str, data: Any = None) -> Plan:
        """These stages alone, checked."""
        source = Source({stage: self.stages[stage] for stage in stages}, unfinished=True)
        return check_source(source, self.registry, None if data is None else type(data))

    def try_out(self, stage: str, data: Any = None) -> Any:
        """What `load`, or `encode` on `data`, gives. Its notes wait for the real run."""
        return run_up_to_miner(self.plan(stage, data=data), replace(self.context, notes=[]), data)

    def pipeline(self) -> Options:
        stages = {stage: self.stages[stage] for stage in STAGES if self.stages.get(stage)}
        steps = {stage: some[0] if len(some) == 1 else some for stage, some in stages.items()}
        return {"title": self.title, **steps}

    def to_yaml(self) -> str:
        """The pipeline, with the reasons as comments."""
        lines = [flow({"title": self.title})[1:-1]]
        for stage in STAGES:
            steps = [
                flow(one if len(one) > 1 else one["use"]) for one in self.stages.get(stage, [])
            ]
            lines += [""] if steps else []
            for reason in self.reasons.get(stage, []):
                lines += [f"# {line}" for line in textwrap.wrap(printable(reason), 90)]
            if len(steps) == 1:
                lines.append(f"{stage}: {steps[0]}")
            elif steps:
                lines += [f"{stage}:", *(f"  - {step}" for step in steps)]
        return "\n".join(lines) + "\n"


def stage_of(setting: str) -> str:
    """`mine` for `mine.min_support=0.1`."""
    return setting.partition("=")[0].partition(".")[0].strip()


class _Dumper(yaml.SafeDumper):
    """Writes on one line, and writes a `Null` as the text that it is."""


_Dumper.add_multi_representer(str, lambda dumper, text: dumper.represent_str(str(text)))


def flow(value: Any) -> str:
    """`value` as one line of YAML."""
    options: Options = {"default_flow_style": True, "sort_keys": False, "allow_unicode": True}
    return str(yaml.dump([value], Dumper=_Dumper, width=math.inf, **options)).strip()[1:-1]
