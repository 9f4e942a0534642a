"""`python -m benchmarks.chart FILE ...` draws docs/speed.svg from what `--save` wrote."""

import argparse
import json
import math
from collections.abc import Iterator
from html import escape
from pathlib import Path

from benchmarks.targets import Ratio, Target

_WIDTH, _LEFT, _RIGHT, _TOP, _BAND = 830, 260, 810, 34, 44
_TICKS = (0.01, 0.1, 0.5, 1, 2, 5, 10, 20, 50, 100, 1000)
_INK, _AHEAD, _BEHIND = "#7a818a", "#2f81d8", "#d9730d"  # Each shows on white and on black.


def _text(x: float, y: float, words: str, anchor: str = "middle") -> str:
    return f'<text x="{x:.0f}" y="{y:.0f}" text-anchor="{anchor}">{escape(words)}</text>'


def _elements(targets: list[Target]) -> Iterator[str]:
    values = [ratio.value for target in targets for ratio in target.ratios.values()]
    low, high = min(1, *values) / 1.3, max(2, *values) * 1.3

    def x_of(value: float) -> float:
        return round(_LEFT + (_RIGHT - _LEFT) * math.log(value / low) / math.log(high / low), 1)

    bottom = _TOP + _BAND * len(targets)
    yield _text((_LEFT + _RIGHT) / 2, 18, "Times faster than the peer; a dot for each row")
    for tick in (one for one in _TICKS if low < one < high):
        style = {1: "", 2: 'stroke-dasharray="5 4"'}.get(tick, 'opacity=".2"')
        yield f'<path d="M{x_of(tick)} {_TOP}V{bottom}" stroke="{_INK}" {style}/>'
        yield _text(x_of(tick), bottom + 17, f"{tick:g}×")
    for band, target in enumerate(targets):
        middle = _TOP + _BAND * (band + 0.5)
        yield _text(_LEFT - 10, middle - 2, target.name, "end")
        yield _text(_LEFT - 10, middle + 13, f"mean {target.reached}×", "end")
        for place, ratio in enumerate(target.ratios.values()):
            colour = _AHEAD if ratio.value >= 1 else _BEHIND
            paint = f'fill="{"none" if ratio.bound else colour}" stroke="{colour}"'
            y = middle + 5 * (place % 5 - 2)
            yield f'<circle cx="{x_of(ratio.value)}" cy="{y:.0f}" r="2.8" {paint}/>'
        mean = f"M{x_of(target.reached.value)} {middle - 16:.0f}v32"
        yield f'<path d="{mean}" stroke="{_INK}" stroke-width="3"/>'
    key = "Bar: geometric mean. Hollow: a lower bound, as the peer was given up. Orange: slower."
    yield _text(_RIGHT, bottom + 40, key, "end")


def draw(targets: list[Target]) -> str:
    size = f'viewBox="0 0 {_WIDTH} {_TOP + _BAND * len(targets) + 50}" width="{_WIDTH}"'
    style = f'font-family="sans-serif" font-size="13" fill="{_INK}"'
    opening = f'<svg xmlns="http://www.w3.org/2000/svg" role="img" {size} {style}>'
    title = "<title>Speed against other miners</title>"
    return "\n".join([opening, title, *_elements(targets), "</svg>\n"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("files", nargs="+", type=Path, help="a later file's suites prevail")
    parser.add_argument("--output", type=Path, default=Path("docs/speed.svg"))
    arguments = parser.parse_args()
    suites = {}
    for file in arguments.files:
        suites |= json.loads(file.read_text(encoding="utf-8"))["suites"]
    targets = [
        Target(one["name"], {row: Ratio(*ratio) for row, ratio in one["ratios"].items()})
        for suite in suites.values()
        for one in suite["targets"]
        if one["charted"]
    ]
    if not targets:
        parser.error("these files hold no comparison with a peer; save a suite such as `itemsets`")
    arguments.output.write_text(draw(targets), encoding="utf-8")


if __name__ == "__main__":
    main()
