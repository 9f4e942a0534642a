# Copied beside online_retail.csv before it is run.
load: {use: csv, path: online_retail.csv}
encode:
  - {use: where, column: Quantity, above: 0}
  - {use: long, transaction: InvoiceNo, item: StockCode, case: keep}
mine: {use: auto, min_count: 104, min_confidence: 0.5}
filter: drop_redundant
report: {use: csv, path: rules.csv}
