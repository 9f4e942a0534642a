"""Recognising a table that has a row for each item of each basket, and finding its columns."""

import shlex
from typing import NoReturn

import numpy as np
import pandas as pd

from workbench import tables
from workbench.errors import InputError
from workbench.starter.columns import Facts
from workbench.starter.draft import Draft, Options, flow
from workbench.starter.wishes import Wishes
from workbench.wording import counted, listed, named, quoted

_ID = "s?(id|no|nr|num|number|code|key|ref)?"
_EVENT = "(transaction|trans|txn|invoice|order|basket|receipt|bill|cart|session|visit)"
_BASKET = f"(sales?)?{_EVENT}{_ID}|(t|sales?)?id"
_PERSON = f"(member|customer|cust|client|user|student|patient|household|respondent|account){_ID}"
_THING = "(item|product|prod|stock|article|sku|goods?|course|movie|book|song|artist|page|tag|drug)"
_NAME = "(name|description|desc|title|label|details?)"
_ITEM = f"{_THING}{_ID}{_NAME}?|description|upc|ean|barcode"
_QUANTITY = "(order|item)?(quantity|qty|units)(ordered|sold)?"
_PRICE = "(unit|item|sales?)?price(each|perunit)?"

_ROWS_TO_JUDGE_BY_SHAPE = 30


def _called(columns: list[Facts], pattern: str) -> list[Facts]:
    return [column for column in columns if column.is_called(pattern)]


def _varies_within(item: Facts, key: Facts) -> bool:
    """Whether most rows bring their basket an item that it did not have."""
    rows, pairs = len(key.cells.codes), item.pairs_with(key)
    return item.repeats and pairs - key.distinct > 0.5 * (rows - key.distinct)


def _keys_by_shape(columns: list[Facts]) -> list[Facts]:
    """Columns of many values whose rows stand together, as the lines of orders do."""
    rows = len(columns[0].cells.codes)
    if len(columns) == 2:  # Pairs need not stand together; there are more baskets than items.
        key = max(columns, key=lambda column: column.distinct)
        if key.distinct >= 20 and rows >= 1.3 * key.distinct and not key.is_date:
            return [key] if key.is_whole or not key.is_numeric else []
    return [
        column
        for column in columns
        if rows >= _ROWS_TO_JUDGE_BY_SHAPE
        and max(10, rows / 100) <= column.distinct <= rows / 1.3
        and np.count_nonzero(np.diff(column.cells.codes)) < 1.1 * column.distinct
    ]


class OrderLines:
    """The candidates for a basket's key and for its items."""

    def __init__(self, table: pd.DataFrame, columns: list[Facts], wishes: Wishes) -> None:
        self.table, self.columns, self.wishes = table, columns, wishes
        self.by_name = {column.name: column for column in columns}
        repeating = [column for column in columns if column.repeats and not column.is_flag]
        self.baskets, self.people = _called(repeating, _BASKET), _called(repeating, _PERSON)
        self.named_items = [one for one in _called(columns, _ITEM) if not one.is_flag]
        self.keys = self.baskets or self.people or _keys_by_shape(columns)

    def _items_for(self, key: list[Facts]) -> list[Facts]:
        others = [column for column in self.columns if column not in key]
        if named_items := [column for column in others if column in self.named_items]:
            return named_items
        words = [
            one for one in others if not one.is_date and (not one.is_numeric or len(others) == 1)
        ]
        return [column for column in words if len(others) == 1 or _varies_within(column, key[0])]

    @property
    def is_likely(self) -> bool:
        """A named key with named items, or a narrow table that has the shape of order lines."""
        if self.wishes.transaction or self.wishes.item:
            return True
        if not self.keys:
            return False
        named_key = bool(self.baskets or self.people)
        if named_key and self.named_items:
            return True
        items = self._items_for(self.keys[:1])
        many = [
            item for item in items if item.distinct >= 10 and _varies_within(item, self.keys[0])
        ]
        return bool(many) or (named_key and bool(items) and len(self.columns) <= 3)

    def _find(self, *names: str) -> list[Facts]:
        return [self.by_name[str(name)] for name in tables.find_columns(self.table, names)]

    def _ask(self, question: str, flag: str, answers: dict[str, str]) -> NoReturn:
        lines = [f"  {flag} {shlex.quote(value)}    {about}" for value, about in answers.items()]
        other = "If each row is a case of its own, use --layout table."
        message = "\n".join([f"{question} Add one of these:", *lines[:10], other])
        raise InputError(message, where=str(self.wishes.file))

    def _key(self) -> list[Facts]:
        if given := self.wishes.transaction:
            whole = [name for name in given if name in self.by_name]
            return self._find(*(given if whole == given else ",".join(given).split(",")))
        keys = [[key] for key in self.keys or self.columns]
        if not self.baskets and len(self.people) == 1:
            keys = [[*self.people, one] for one in self.columns if one.is_date] + keys
        if len(keys) > 1:
            sizes = {",".join(one.name for one in key): _baskets_in(key) for key in keys}
            answers = {key: counted(size, "basket") for key, size in sizes.items()}
            self._ask("which rows make one basket?", "--transaction", answers)
        return keys[0]

    def _item(self, key: list[Facts]) -> tuple[Facts, Facts | None]:
        """The item's column, and that of its description if the first holds codes."""
        wishes = self.wishes
        shown = self._find(wishes.item_name)[0] if wishes.item_name else None
        if wishes.item:
            return self._find(wishes.item)[0], shown
        items = [column for column in self._items_for(key) if column is not shown]
        descriptions = _called(items, f".*{_NAME}")
        if len(items) == 2 and len(descriptions) == 1 and not shown:
            return next(one for one in items if one not in descriptions), descriptions[0]
        if len(items) != 1:
            others = items or [column for column in self.columns if column not in key]
            answers = {column.name: counted(column.distinct, "item") for column in others}
            self._ask("which column names the item?", "--item", answers)
        return items[0], shown

    def steps(self, draft: Draft) -> list[Options]:
        """The encoders, with the reasons said."""
        key = self._key()
        item, shown = self._item(key)
        names = [column.name for column in key]
        step = {"use": "long", "transaction": names if key[1:] else names[0], "item": item.name}
        draft.say(
            "encode",
            f"Layout: long. The rows with the same {named(names)} are a basket, and the item is "
            f"{quoted(item.name)}{f', shown by its {quoted(shown.name)}' if shown else ''}.",
        )
        self._offer_value(draft)
        return [*self._without_returns(draft), step | ({"item_name": shown.name} if shown else {})]

    def _offer_value(self, draft: Draft) -> None:
        """Only an offer, since a `price` may be that of one unit or of the whole line."""
        quantities, prices = _called(self.columns, _QUANTITY), _called(self.columns, _PRICE)
        if quantities and prices:
            value = flow({"value": [quantities[0].name, prices[0].name]})[1:-1]
            draft.say("encode", f"To see what each rule is worth, add `{value}` to `long`.")

    def _without_returns(self, draft: Draft) -> list[Options]:
        for column in _called(self.columns, _QUANTITY)[:1]:
            quantities = tables.numbers(self.table, column.name)
            kinds = {"negative": quantities < 0, "zero": quantities == 0}
            found = [
                f"{kind} in {counted(int(n.sum()), 'row')}" for kind, n in kinds.items() if n.any()
            ]
            if not found:
                break
            sentence = f"{quoted(column.name)} is {listed(found)}. These are returns, not purchases"
            if self.wishes.keep_all:
                draft.say("encode", f"{sentence}, but they count as purchases here.")
                break
            draft.say("encode", f"{sentence}, so they are left out (--keep-all keeps them).")
            return [{"use": "where", "column": column.name, "above": 0}]
        return []


def _baskets_in(key: list[Facts]) -> int:
    return key[0].pairs_with(key[1]) if key[1:] else key[0].distinct
