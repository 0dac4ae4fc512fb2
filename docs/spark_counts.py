"""Counts n-grams for `ngram build` or `import`: spark-submit spark_counts.py K TEXT FOLDER

Each line of TEXT is a document, split as `ngram train --plain --lines --split whitespace` splits it.
"""

import re
import sys
from collections.abc import Iterator
from operator import add

from pyspark.sql import SparkSession

# Python's own `split` also breaks at white space that is not ASCII.
WORD = re.compile(r"\S+", re.ASCII)


def escape(word: str) -> str:
    word = word.replace("\\", "\\\\").replace('"', '\\"')
    return "\\" + word if word in ("<s>", "</s>", "<S>", "</S>") else word


def words_of(line: str) -> list[str]:
    """A line's own `<s>` and `</s>` are its padding."""
    words = WORD.findall(line.lstrip("\ufeff"))
    while words and words[0] == "<s>":
        words.pop(0)
    while words and words[-1] == "</s>":
        words.pop()
    return words


def runs(line: str, k: int) -> Iterator[tuple[str, int]]:
    words = [escape(word) for word in words_of(line)]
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
