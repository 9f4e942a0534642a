"""Interest measures beyond those that patterns compute themselves, a family a file."""

import workbench
from workbench import Measure
from workbench_plugins.measures import (
    association,
    evidence,
    frequency,
    gain,
    implication,
    information,
    overlap,
    worth,
)

FAMILIES = (frequency, implication, association, overlap, information, evidence, gain, worth)


@workbench.hookimpl
def workbench_measures() -> list[Measure]:
    return [one for family in FAMILIES for one in vars(family).values() if isinstance(one, Measure)]
