"""Made-up order lines in which the rules of highest lift are worth the least."""

import pandas as pd

PRICES = {"a": 100, "b": 10, "c": 1, "d": 3, "e": 1}


def priced_orders(times=1):
    baskets = (["ab"] * 6 + ["a", "b", "cd"] * 2 + ["e"] * 8) * times
    lines = [(order, item, PRICES[item]) for order, own in enumerate(baskets) for item in own]
    return pd.DataFrame(lines, columns=["order", "item", "price"])


def pipeline(value="price", **stages):
    encode = {"use": "long", "transaction": "order", "item": "item", "value": value}
    return {
        "encode": encode,
        "mine": {"use": "auto", "min_count": 2, "min_confidence": 0.5},
    } | stages
