# Rscript retail.R ORDERS RULES: the non-redundant rules of online_retail.csv.
suppressMessages(library(arules))
paths <- commandArgs(TRUE)
needed <- c("character", "character", "NULL", "integer", rep("NULL", 4))
orders <- read.csv(paths[1], colClasses = needed)
orders <- orders[orders$Quantity > 0, ]
items <- factor(orders$StockCode)
cells <- sparseMatrix(
  as.integer(items), match(orders$InvoiceNo, unique(orders$InvoiceNo)),
  dimnames = list(levels(items), NULL)
)
baskets <- as(cells, "transactions")
limits <- list(
  support = 103.5 / length(baskets), confidence = 0.5, minlen = 2, maxlen = 100, maxtime = 0
)
rules <- apriori(baskets, parameter = limits, control = list(verbose = FALSE))
write(rules[!is.redundant(rules)], paths[2], sep = ",", row.names = FALSE)
