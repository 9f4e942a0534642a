# Made-up order lines of a chain of cafés.
title: What is worth offering with what? (made-up data)
load: {use: csv, path: data/made_up_cafe.csv}
encode: {use: long, transaction: Order, item: Item, value: [Quantity, Price]}
mine: {use: auto, min_support: 0.01, min_confidence: 0.3, max_length: 2}
filter:
  - significant
  - {use: diverse, n: 10, by: excess_value}
report:
  - {use: html, path: ../reports/cafe_value.html}
  - console
