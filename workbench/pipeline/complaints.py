"""pydantic's findings about a step's options, in a user's words."""

from collections.abc import Iterator, Sequence

from pydantic import ValidationError
from pydantic_core import ErrorDetails

from workbench.pipeline.source import Key
from workbench.steps import Step, options_of
from workbench.wording import nearest, quoted, suggestion

_SHOULD_BE = {
    "int_parsing": "a whole number",
    "int_from_float": "a whole number",
    "int_type": "a whole number",
    "float_parsing": "a number, written like 0.05",
    "float_type": "a number",
    "bool_parsing": "true or false",
    "string_type": "one word or quoted text",
    "path_type": "a path",
    "list_type": "a list, like [a, b]",
}


def complaints(
    step: type[Step], error: ValidationError, other_keys: Sequence[str] = ()
) -> Iterator[tuple[Key, str]]:
    """For each wrong option, where it is within the step and what is wrong.

    `other_keys` may be written beside the options, and so are offered for a misspelt one.
    """
    names = [*options_of(step), *other_keys]
    problems = error.errors()
    unknown = [str(one["loc"][-1]) for one in problems if one["type"] == "extra_forbidden"]
    misspelt = {near for name in unknown for near in nearest(name, names)}
    seen: set[Key] = set()
    for problem in problems:
        key = problem["loc"]
        # A union fails once for each of its members, and a misspelt option is also missing.
        if key[:1] in seen or (problem["type"] == "missing" and key[0] in misspelt):
            continue
        seen.add(key[:1])
        yield key, _sentence(problem, names)


def _sentence(problem: ErrorDetails, names: list[str]) -> str:
    key, kind, details = problem["loc"], problem["type"], problem.get("ctx", {})
    if not key:
        return str(details.get("error", problem["msg"]))
    within = f"{key[0]}: " if len(key) > 1 else ""
    if kind == "extra_forbidden":
        name = str(key[-1])
        if "@" in name or "://" in name or name.startswith("url:"):  # It may hold a password.
            return "put a space after the option's colon, and quotes around the URL."
        hint = "Put a space after the colon." if ":" in name else suggestion(name, names)
        return f"{within}unknown option {quoted(name)}.{'' if within else ' ' + hint}"
    if kind == "missing":
        return f"{within}the option {quoted(key[-1])} is required."
    if kind == "value_error":
        return f"{key[0]}: {details['error']}"
    if kind == "too_short":
        return f"{key[0]} is empty."
    expected = _SHOULD_BE.get(kind) or problem["msg"].partition("should be ")[2]
    if not expected:
        return f"{key[0]}: {problem['msg']}."
    sentence = f"{key[0]} should be {expected}, not {quoted(problem['input'])}."
    if kind == "literal_error":
        choices = details["expected"].split("'")[1::2]
        if near := nearest(str(problem["input"]), choices):
            sentence += f" Did you mean {quoted(near[0])}?"
    return sentence
