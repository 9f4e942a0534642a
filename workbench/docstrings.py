"""The docstrings under a class's fields, read from its source only when help is asked for.

pydantic can read them, but does so as each class is made, which is a tenth of a short run.
"""

import ast
import functools
import inspect
import itertools
import linecache
from typing import NamedTuple


class Definition(NamedTuple):
    """Where a `class` statement is."""

    file: str
    line: int


def definition_under_way(made: type) -> Definition:
    """For `__init_subclass__`. `inspect` finds no notebook's class, and confuses namesakes."""
    frame = inspect.currentframe()
    while frame and (
        frame.f_globals.get("__name__") != made.__module__
        or frame.f_code.co_name == "__init_subclass__"
    ):
        frame = frame.f_back
    return Definition(frame.f_code.co_filename, frame.f_lineno) if frame else Definition("", 0)


@functools.lru_cache(maxsize=8)
def _classes_in(source: str) -> dict[int, ast.ClassDef]:
    try:
        nodes = ast.walk(ast.parse(source))
    except SyntaxError:  # The file has been edited since it ran.
        return {}
    return {node.lineno: node for node in nodes if isinstance(node, ast.ClassDef)}


def field_docstrings(definition: Definition) -> dict[str, str]:
    """By the field's name. There are none if the source is gone."""
    found = _classes_in("".join(linecache.getlines(definition.file))).get(definition.line)
    docstrings = {}
    for pair in itertools.pairwise(found.body if found else []):
        match pair:
            case ast.AnnAssign(target=ast.Name(name)), ast.Expr(ast.Constant(str(text))):
                docstrings[name] = inspect.cleandoc(text)
    return docstrings
