"""What a suite aims at, what it reached, and whether that is enough."""

from typing import Any, NamedTuple

from benchmarks.measuring import geometric_mean, print_table


class Ratio(NamedTuple):
    value: float
    bound: str = ""
    """The true ratio is larger (>) or smaller (<), since a contender was given up."""

    def __str__(self) -> str:
        decimals = 1 + (self.value < 3) + (self.value < 0.1)
        return f"{self.bound}{self.value:,.{decimals}f}"


class Target(NamedTuple):
    name: str
    ratios: dict[str, Ratio]
    """By row."""
    each: float | None = None
    mean: float | None = None
    at_most: bool = False
    unit: str = "×"
    charted: bool = False

    @property
    def reached(self) -> Ratio:
        """The geometric mean."""
        values, bounds = zip(*self.ratios.values(), strict=True)
        return Ratio(geometric_mean(values), "".join(sorted(set(bounds))))

    def _misses(self, ratio: Ratio, wanted: float | None) -> bool:
        if wanted is None:
            return False
        return ratio.value > wanted if self.at_most else ratio.value < wanted

    def cells(self) -> list[str]:
        limit = "at most " * self.at_most
        scopes = {" on each row" * (len(self.ratios) > 1): self.each, " in the mean": self.mean}
        wanted = [f"{limit}{one:g}{self.unit}{scope}" for scope, one in scopes.items() if one]
        worst = (max if self.at_most else min)(self.ratios, key=self.ratios.__getitem__)
        lost = [one for one in self.ratios.values() if self._misses(one, self.each)]
        reasons = [f"{len(lost)} of {len(self.ratios)} rows"] if lost else []
        if self._misses(self.reached, self.mean):
            lost.append(self.reached)
            reasons.append("the mean")
        if lost:
            undecided = not self.at_most and all(one.bound == ">" for one in lost)
            verdict = f"{'not shown' if undecided else 'no'}: {' and '.join(reasons)}"
        else:
            verdict = "yes" if wanted else "-"
        worst_cell = f"{self.ratios[worst]} ({worst})"
        return [self.name, ", ".join(wanted) or "-", str(self.reached), worst_cell, verdict]


class Findings(NamedTuple):
    measurements: Any
    """Plain data, for JSON."""
    targets: list[Target]

    def print_targets(self) -> None:
        if rows := [target.cells() for target in self.targets if target.ratios]:
            print_table(["Work", "Target", "Geometric mean", "Worst row", "Holds"], rows)

    def to_json(self) -> dict[str, Any]:
        targets = [target._asdict() for target in self.targets if target.ratios]
        return {"measurements": self.measurements, "targets": targets}
