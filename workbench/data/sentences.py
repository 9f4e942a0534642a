"""Patterns said in plain words, with their counts."""

from collections.abc import Sequence
from typing import Literal, NamedTuple

from workbench.wording import amount, percent


class Phrase(NamedTuple):
    """Part of a sentence. The role lets a page set items and rates apart."""

    text: str
    role: Literal["words", "item", "rate"] = "words"


def rule_phrases(
    lhs: Sequence[str], rhs: Sequence[str], count: float, lhs_count: float, lift: float, noun: str
) -> list[Phrase]:
    """`Of 145 rows with a and b, 141 have c: 97%, 3.0 times the usual rate`."""
    outcome = [
        Phrase(f", {amount(count)} {_have(count)} "),
        *_items(rhs),
        Phrase(": "),
        Phrase(percent(count / lhs_count), "rate"),
    ]
    if not lhs:  # This is the usual rate, so there is nothing to compare it with.
        return [Phrase(f"Of {'the' if lhs_count == 1 else 'all'} {_of(lhs_count, noun)}"), *outcome]
    opening = [Phrase(f"Of {_of(lhs_count, noun)} with "), *_items(lhs)]
    return [*opening, *outcome, Phrase(f", {_comparison(lift)} the usual rate")]


def itemset_phrases(items: Sequence[str], count: float, total: float, noun: str) -> list[Phrase]:
    """`Of 9,835 baskets, 736 have a and b together: 7.5%`."""
    return [
        Phrase(f"Of {_of(total, noun)}, {amount(count)} {_have(count)} "),
        *_items(items),
        Phrase(" together: " if items[1:] else ": "),
        Phrase(percent(count / total), "rate"),
    ]


def difference_phrases(
    group: str,
    lhs: Sequence[str],
    rhs: Sequence[str],
    own: tuple[float, float],
    others: tuple[str, float],
    noun: str,
) -> list[Phrase]:
    """`In France, of 54 baskets with a, 48 have b: 89%, against 41% in Spain`."""
    (count, among), (other_group, other_rate) = own, others
    return [
        Phrase(f"In {group}, of {_of(among, noun)}{' with ' if lhs else ''}"),
        *_items(lhs),
        Phrase(f", {amount(count)} {_have(count)} "),
        *_items(rhs),
        Phrase(" together: " if rhs[1:] and not lhs else ": "),
        Phrase(percent(count / among), "rate"),
        Phrase(f", against {percent(other_rate)} in {other_group}"),
    ]


def _items(labels: Sequence[str]) -> list[Phrase]:
    joints = [*[", "] * (len(labels) - 2), " and "]
    phrases = [Phrase(label, "item") for label in labels[:1]]
    for joint, label in zip(joints, labels[1:], strict=False):
        phrases += [Phrase(joint), Phrase(label, "item")]
    return phrases


def _of(count: float, noun: str) -> str:
    return f"{amount(count)} {noun}{'' if count == 1 else 's'}"


def _have(count: float) -> str:
    return "has" if count == 1 else "have"


def _comparison(lift: float) -> str:
    """A lift that is not 1 never reads as 1."""
    if lift == 1:
        return "the same as"
    if abs(lift - 1) < 0.01:
        return "barely above" if lift > 1 else "barely below"
    if lift < 1:
        return f"only {lift:.2g} times"
    decimals = 0 if lift >= 100 else 1 if lift >= 1.095 else 2
    return f"{lift:,.{decimals}f} times"
