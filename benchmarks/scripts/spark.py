"""python spark.py PATTERN MIN_SUPPORT ITEMSETS: the frequent itemsets of order lines, by MLlib."""

import os
import sys

from pyspark.ml.fpm import FPGrowth
from pyspark.sql import SparkSession, functions

pattern, min_support, written = sys.argv[1:]
cores = len(os.sched_getaffinity(0))
settings = {
    "spark.master": f"local[{cores}]",
    "spark.driver.memory": "12g",
    "spark.driver.host": "127.0.0.1",
    "spark.driver.bindAddress": "127.0.0.1",
    "spark.ui.enabled": "false",
    "spark.sql.shuffle.partitions": str(4 * cores),  # The usual 200 is far slower on one machine.
}
spark = SparkSession.builder.config(map=settings).getOrCreate()
lines = spark.read.csv(pattern, header=True, schema="order string, item string, quantity string")
baskets = lines.groupBy("order").agg(functions.collect_set("item").alias("items")).select("items")
model = FPGrowth(minSupport=float(min_support)).fit(baskets.cache())
itemsets = model.freqItemsets.select(
    functions.col("freq").alias("count"), functions.concat_ws(" ", "items")
)
itemsets.write.csv(written, header=True)
