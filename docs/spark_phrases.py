"""Builds a phrase index with Spark, and matches a corpus against one.

spark-submit spark_phrases.py index CORPUS INDEX OPTIONS...
spark-submit spark_phrases.py match CORPUS INDEX FOLDER OPTIONS...

Every worker has to see `phrases` and INDEX at the same places as the driver. OPTIONS go to
`phrases`. Give `--plain` or `--field`, so that no partition's first line decides how it is read.
"""

import os
import shlex
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterable, Iterator
from pathlib import Path

from pyspark import RDD
from pyspark.sql import SparkSession


def index_partition(
    rows: Iterable[str], parts: str, options: list[str]
) -> Iterator[str]:
    """Each attempt at a partition has a folder of its own, and only one that ends is joined."""
    folder = str(Path(tempfile.mkdtemp(dir=parts)) / "index")
    command = ["phrases", "index", *options, "-o", folder, "-"]
    with subprocess.Popen(command, stdin=subprocess.PIPE) as process:
        assert process.stdin
        for row in rows:
            process.stdin.write(row.encode() + b"\n")
    if process.returncode != 0:
        raise subprocess.CalledProcessError(process.returncode, command)
    yield folder


def index(rows: "RDD[str]", folder: Path, options: list[str]) -> None:
    parts = tempfile.mkdtemp(dir=folder.parent, prefix=f"{folder.name}-parts-")
    try:
        folders = rows.mapPartitions(
            lambda part: index_partition(part, parts, options)
        ).collect()
        subprocess.run(["phrases", "join", "-o", str(folder), *folders], check=True)
    finally:
        shutil.rmtree(parts)


def match(rows: "RDD[str]", folder: Path, output: str, options: list[str]) -> None:
    command = shlex.join(["phrases", "match", str(folder), *options])
    # `pipe` passes no environment on by itself.
    kept = rows.pipe(command, env={"PATH": os.environ["PATH"]}, checkCode=True)
    kept.saveAsTextFile(output)


def main() -> None:
    job, corpus, folder, *rest = sys.argv[1:]
    rows = SparkSession.builder.getOrCreate().sparkContext.textFile(corpus)
    if job == "index":
        index(rows, Path(folder).absolute(), rest)
    elif job == "match":
        match(rows, Path(folder).absolute(), rest[0], rest[1:])
    else:
        sys.exit(__doc__)


if __name__ == "__main__":
    main()
