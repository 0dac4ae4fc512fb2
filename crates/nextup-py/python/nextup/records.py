"""The named tuples that calls take and give. The extension makes them by the order of their fields."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray


class Continuation(NamedTuple):
    """Generated words, those words as people write them, and the count of their rarest run."""

    tokens: list[str]
    text: str
    quality: int


class WordScore(NamedTuple):
    """A word's score. `matched` is the length of the longest n-gram in the model that ends with it."""

    word: str
    log10_probability: float
    matched: int
    is_unknown: bool


class Followers(NamedTuple):
    """What follows the last `ending_len` tokens of a prompt, and how often a document `ends` there."""

    tokens: list[tuple[str | int, int]]
    ending_len: int
    ends: int


class Place(NamedTuple):
    """Where a phrase stands. A document is named by its id, or else by its number from 1."""

    document: str
    position: int
    tokens: list[str | int]


class Matches(NamedTuple):
    """For each text, its longest known phrase, its tokens that are covered, all its tokens, and
    a document that has that phrase."""

    longest: NDArray[np.int64]
    covered: NDArray[np.int64]
    tokens: NDArray[np.int64]
    documents: list[str | None]


class Repeat(NamedTuple):
    """Tokens of a document that occurred before. Its `number` counts from 0."""

    document: str
    number: int
    start: int
    end: int


class Totals(NamedTuple):
    """What deduplicating has read, and what it has cut."""

    tokens: int
    cut_tokens: int
    dropped_documents: int


class Entry(NamedTuple):
    """An entry for a ranker. It is typed by its `key`, by its `code` without the spaces, or else
    by its text. An `external_id` keeps namesakes apart."""

    text: str
    weight: int = 0
    key: str | None = None
    code: str | None = None
    aliases: Sequence[str] = ()
    tags: Sequence[str] = ()
    external_id: str | None = None


class Completion(NamedTuple):
    """An entry that was found, with its uses, and the typos that it took to match."""

    text: str
    weight: int
    key: str
    code: str
    aliases: list[str]
    tags: list[str]
    external_id: str | None
    uses: int
    edits: int


class Word(NamedTuple):
    """A word for `typed[start:end]`. One that is no entry has passed through as it was typed."""

    text: str
    start: int
    end: int
    edits: int
    is_entry: bool


class Pick(NamedTuple):
    """A source, and how many turns it has had before."""

    source: int
    turn: int


class Tie(NamedTuple):
    """The sources with equal claims that were picked, and those that went without."""

    winners: list[int]
    losers: list[int]


class Piece(NamedTuple):
    """The tokens `[start:end]` of a document. Without shards, its `shard` is 0."""

    document: int
    start: int
    end: int
    shard: int


class Pieces(NamedTuple):
    """The fields of many pieces. Those of sequence i lie from `offsets[i]` to `offsets[i + 1]`."""

    documents: NDArray[np.int64]
    starts: NDArray[np.int64]
    ends: NDArray[np.int64]
    shards: NDArray[np.int64]
    offsets: NDArray[np.int64]
