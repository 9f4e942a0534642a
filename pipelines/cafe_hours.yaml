# Made-up order lines of a chain of cafés. Planted: croissants with coffee on weekday mornings,
# pancakes with juice on weekend mornings, soup with a roll at midday, scones with tea later.
title: What should be bundled, and when? (made-up data)
load: {use: csv, path: data/made_up_cafe.csv}
encode:
  - {use: derive, column: Time, parts: [daypart, weekend]}
  - {use: long, transaction: Order, item: Item, keep: [daypart, weekend]}
mine: {use: auto, by: [weekend, daypart], min_support: 0.05, min_confidence: 0.5, max_length: 2}
filter:
  - {use: threshold, measure: lift, above: 1.1}
  - {use: diverse, n: 3}
report:
  - {use: html, path: ../reports/cafe_hours.html}
  - console
