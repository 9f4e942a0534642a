"""python retail.py ORDERS RULES: the rules of online_retail.csv, redundant ones included."""

import sys

import fim
import numpy as np
import pandas as pd

orders = pd.read_csv(sys.argv[1], usecols=["InvoiceNo", "StockCode", "Quantity"], engine="pyarrow")
orders = orders[orders["Quantity"] > 0]
invoices, _ = pd.factorize(orders["InvoiceNo"])
items = orders["StockCode"].to_numpy()[np.argsort(invoices, kind="stable")]
baskets = [one.tolist() for one in np.split(items, np.cumsum(np.bincount(invoices))[:-1])]
rules = fim.fpgrowth(baskets, target="r", supp=-104, conf=50, zmin=2, mode="o", report="ascl")
columns = ["rhs", "lhs", "count", "support", "confidence", "lift"]
pd.DataFrame(rules, columns=columns).to_csv(sys.argv[2], index=False)
