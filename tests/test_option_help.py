"""The help of a step's options, which is read from the source when it is asked for."""

from typing import ClassVar

from pydantic import Field

import workbench
from workbench.steps import option_help


class Base(workbench.Filter):
    name: ClassVar[str] = "base"
    kept: int = 1
    """From the base.

    In two paragraphs.
    """
    redone: int = 1
    """Of the base only."""

    def __init_subclass__(cls, **arguments):
        super().__init_subclass__(**arguments)


def test_help_is_inherited_unless_the_option_is_declared_anew():
    class Child(Base):
        redone: int = 2
        start: int = Field(default=0, alias="from")
        """Under its alias."""
        stated: int = Field(default=0, description="Stated.")
        """Passed over."""

    assert option_help(Child) == {
        "kept": "From the base.\n\nIn two paragraphs.",
        "redone": "",
        "from": "Under its alias.",
        "stated": "Stated.",
    }


def test_namesakes_have_their_own_help():
    class Twin(Base):
        size: int = 1
        """First."""

    first = Twin

    class Twin(Base):
        size: int = 1
        """Second."""

    assert [option_help(one)["size"] for one in (first, Twin)] == ["First.", "Second."]


def test_a_class_without_source_keeps_its_inherited_help():
    names = {"__name__": "typed_in", "Base": Base}
    exec('class Typed(Base):\n    size: int = 1\n    """Lost."""', names)
    helps = option_help(names["Typed"])
    assert (helps["size"], helps["redone"]) == ("", "Of the base only.")
