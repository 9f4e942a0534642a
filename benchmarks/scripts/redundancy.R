# Serves benchmarks/arules.py: reads a request a line, and answers with the seconds that it took.
suppressMessages(library(arules))

as_transactions <- function(offsets, items) {
  shape <- c(max(items) + 1L, length(offsets) - 1L)
  as(new("ngCMatrix", p = offsets, i = items, Dim = shape), "transactions")
}

non_redundant <- function(baskets, support, confidence) {
  # Without maxlen and maxtime it cuts the result short.
  limits <- list(support = support, confidence = confidence, minlen = 2, maxlen = 100, maxtime = 0)
  rules <- apriori(baskets, parameter = limits, control = list(verbose = FALSE))
  if (length(rules)) rules[!is.redundant(rules)] else rules
}

read_integers <- function(folder, name) {
  path <- file.path(folder, name)
  readBin(path, "integer", file.size(path) / 4)
}

rules <- non_redundant(as_transactions(c(0L, 3L, 5L), c(0:2, 0:1)), 0.5, 0.5)  # The warm-up.
requests <- file("stdin", "r")
while (length(line <- readLines(requests, 1))) {
  words <- strsplit(line, "\t")[[1]]
  started <- Sys.time()
  if (words[1] == "load") {
    baskets <- as_transactions(read_integers(words[2], "offsets"), read_integers(words[2], "items"))
  } else if (words[1] == "mine") {
    rules <- non_redundant(baskets, as.numeric(words[2]), as.numeric(words[3]))
  } else {
    left <- lhs(rules)@data
    parts <- list(offsets = left@p, lhs = left@i, rhs = rhs(rules)@data@i, counts = quality(rules)$count)
    for (name in names(parts)) writeBin(as.integer(parts[[name]]), file.path(words[2], name))
  }
  cat(as.numeric(Sys.time() - started, units = "secs"), "\n")
  flush(stdout())
}
