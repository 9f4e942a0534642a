# Made-up order lines of a chain of cafés. Planted: the Park sells more juice, the Harbour hot
# chocolate with cookies, and only at the Station do crisps go with sandwiches.
title: How do the other shops differ from the Station? (made-up data)
load: {use: csv, path: data/made_up_cafe.csv}
encode: {use: long, transaction: Order, item: Item, keep: Shop}
mine: {use: auto, by: Shop, against: Station, min_support: 0.02, min_confidence: 0.4}
filter: drop_redundant
report:
  - {use: html, path: ../reports/cafe_shops.html}
  - {use: csv, path: ../reports/cafe_differences.csv, differences: true}
  - console
