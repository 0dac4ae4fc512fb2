"""Times the Python package against `kenlm` and `tokengrams`, and prints a table.

Its arguments are the folder of real files, and KenLM's program `build_binary`.
"""

import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import kenlm
import nextup
import nextup.kenlm
import numpy as np
import tokengrams

ROUNDS = 9
PHRASE_COUNT = 20_000


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def race(
    name: str, operations: int, ours: Callable[[], object], theirs: Callable[[], object]
) -> None:
    """The two take turns, so that the machine's drift cancels in each ratio."""
    rounds = [(seconds(ours), seconds(theirs)) for _ in range(ROUNDS)]
    our_time, their_time = (
        1e6 * statistics.median(times) / operations for times in zip(*rounds)
    )
    low, median, high = statistics.quantiles(theirs / ours for ours, theirs in rounds)
    print(
        f"| {name} | {our_time:.2f} µs | {their_time:.2f} µs | **{median:.2f}×** ({low:.2f}–{high:.2f}) |"
    )


def race_kenlm(data: Path, build_binary: str, scratch: Path) -> None:
    text = (data / "gcide.txt").read_text(errors="replace")
    lines = [
        line for line in text.splitlines() if line.split() and "\ufffd" not in line
    ]
    held_out = lines[::20]
    del lines[::20]
    model = nextup.LanguageModel.build(
        lines, split="whitespace", output=scratch / "ours.lm"
    )
    model.export(scratch / "arpa")
    subprocess.run(
        [build_binary, scratch / "arpa", scratch / "theirs.bin"],
        check=True,
        capture_output=True,
    )
    ours = nextup.kenlm.Model(scratch / "ours.lm")
    theirs = kenlm.Model(str(scratch / "theirs.bin"))

    def their_scores() -> list[float]:
        return [theirs.score(line) for line in held_out]

    assert np.allclose(
        [ours.score(line) for line in held_out], their_scores(), atol=1e-3
    )
    assert np.allclose(model.score_each(held_out), their_scores(), atol=1e-3)
    count = len(held_out)
    race(
        "`nextup.kenlm`, a line at a time",
        count,
        lambda: [ours.score(line) for line in held_out],
        their_scores,
    )
    race(
        "`score_each`, for each line",
        count,
        lambda: model.score_each(held_out),
        their_scores,
    )


def race_tokengrams(data: Path, scratch: Path) -> None:
    rows = (data / "docs-ids.jsonl").read_text().splitlines()
    tokens = np.concatenate(
        [np.array(json.loads(row)["input_ids"], dtype=np.uint16) for row in rows]
    )
    tokens.tofile(scratch / "tokens")
    theirs = tokengrams.MemmapIndex.build(
        str(scratch / "tokens"), str(scratch / "table")
    )
    # It has no documents, so ours gets all the tokens as one.
    ours = nextup.PhraseIndex.build(scratch / "index", [tokens])

    def race_at(length: int) -> None:
        starts = np.random.default_rng(1).integers(
            len(tokens) - length, size=PHRASE_COUNT
        )
        phrases = tokens[starts[:, None] + np.arange(length)]
        lists = phrases.tolist()

        def their_counts() -> list[int]:
            return [theirs.count(phrase) for phrase in lists]

        assert ours.count_each(phrases).tolist() == their_counts()
        race(
            f"`count_each`, for each phrase of {length} ids",
            PHRASE_COUNT,
            lambda: ours.count_each(phrases),
            their_counts,
        )

    for length in 3, 8, 50:
        race_at(length)


def main() -> None:
    data, build_binary = sys.argv[1:]
    print("| Work | Ours | The peer | Its time over ours |\n| --- | --- | --- | --- |")
    with tempfile.TemporaryDirectory() as scratch:
        race_kenlm(Path(data), build_binary, Path(scratch))
        race_tokengrams(Path(data), Path(scratch))


if __name__ == "__main__":
    main()
