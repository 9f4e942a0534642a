"""Questions about a whole input, asked by a step that is given only a part of it.

Whether `03/04` is in April may show in one row of millions. So each part answers from what it
has, and leaves its evidence in a ledger. An engine then answers from all the evidence, and runs
again the parts that had answered otherwise.

A part that fails gives no evidence on later questions, which may then mislead the others. So the
error to show is that of the earliest step, then of the fewest `checks_passed`, then of the first
part. It is the one that the whole table would give.
"""

from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self, TypeAlias, TypeVar

import pandas as pd

Evidence = TypeVar("Evidence")
Answer = TypeVar("Answer")
Answers = Mapping[Hashable, Any]
Rows: TypeAlias = "pd.DataFrame | pd.Series[Any]"

_KEY = "workbench.ledger"


class Question(NamedTuple):
    evidence: Any
    decide: Callable[[list[Any]], Any]
    answer: Any
    """The one that the part went on with."""


@dataclass
class Ledger:
    """What one step asked about one part."""

    answers: Answers = field(default_factory=dict)
    """Those that are known for the whole input."""
    asked: dict[Hashable, Question] = field(default_factory=dict)
    checks_passed: int = 0

    def agrees_with(self, answers: Answers) -> bool:
        return all(question.answer == answers[key] for key, question in self.asked.items())

    def __deepcopy__(self, _memo: object) -> Self:
        return self  # pandas copies `attrs` at every operation.


def as_part(table: pd.DataFrame, ledger: Ledger) -> pd.DataFrame:
    """`table` itself, marked as a part of a larger one."""
    table.attrs[_KEY] = ledger
    return table


def is_part(table: Rows) -> bool:
    """Whether there are other rows, which this step does not see."""
    return _KEY in table.attrs


def check_passed(table: Rows) -> None:
    """Say that no row here has some fault. Every part must count the same checks."""
    if is_part(table):
        table.attrs[_KEY].checks_passed += 1


def decided(
    table: Rows,
    question: Hashable,
    evidence: Evidence,
    decide: Callable[[list[Evidence]], Answer],
    *,
    likely: list[Answer] | None = None,
) -> Answer:
    """`decide` on the evidence of every part, in their order; for a whole table, on its own.

    `decide` must be picklable and must not raise, and answers must compare with `==`. Until the
    others are heard, a part goes by its own evidence, or by the one answer in `likely`.
    """
    ledger: Ledger | None = table.attrs.get(_KEY)
    if ledger is None:
        return decide([evidence])
    answer: Answer
    if question in ledger.answers:
        answer = ledger.answers[question]
    else:
        answer = likely[0] if likely else decide([evidence])
    ledger.asked[question] = Question(evidence, decide, answer)
    return answer


def everywhere(table: Rows, question: Hashable, holds: bool) -> bool:
    """Whether something that seldom does, such as a value being in no row, `holds` in all parts."""
    return decided(table, question, holds, all, likely=[False])


def answers_of(ledgers: Iterable[Ledger]) -> Answers:
    """The answer to each question that one step asked of any part."""
    asked: dict[Hashable, list[Question]] = {}
    for ledger in ledgers:
        for key, question in ledger.asked.items():
            asked.setdefault(key, []).append(question)
    return {key: some[0].decide([one.evidence for one in some]) for key, some in asked.items()}
