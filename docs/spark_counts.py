"""Counts n-grams for `ngram import`: spark-submit spark_counts.py K TEXT FOLDER

Each line of TEXT is a document, split as `ngram train --lines --split whitespace` splits it.
"""

import re
import sys
from collections.abc import Iterator
from operator import add

from pyspark.sql import SparkSession

# Python's own `split` also breaks at U+001C to U+001F, which are not Unicode white space.
WORD = re.compile(r"[\S\x1c-\x1f]+")


def escape(word: str) -> str:
    word = word.replace("\\", "\\\\")
    return "\\" + word if word in ("<s>", "</s>") else word


def runs(line: str, k: int) -> Iterator[tuple[str, int]]:
    words = [escape(word) for word in WORD.findall(line)]
    padded = ["<s>"] * k + words + ["</s>"] * k if words else []
    for start in range(len(padded) - k):
        yield " ".join(padded[start : start + k + 1]), 1


def main() -> None:
    k, text, folder = int(sys.argv[1]), sys.argv[2], sys.argv[3]
    lines = SparkSession.builder.getOrCreate().sparkContext.textFile(text)
    counts = lines.flatMap(lambda line: runs(line, k)).reduceByKey(add)
    counts.map(lambda row: f"{row[0]}\t{row[1]}").saveAsTextFile(folder)


if __name__ == "__main__":
    main()
