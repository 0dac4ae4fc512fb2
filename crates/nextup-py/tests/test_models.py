"""Counts, language models and the phrase index, against plain Python and the commands."""

import gzip
import json
from collections import Counter
from itertools import pairwise
from pathlib import Path

import numpy as np
import pytest
from nextup import LanguageModel, PhraseIndex, WordModel


def test_the_files_are_those_of_the_commands(command, harbour, lines):
    command(f"ngram train --lines -o command.kgram {harbour}")
    WordModel.train(2, lines).save("python.kgram")
    assert Path("python.kgram").read_bytes() == Path("command.kgram").read_bytes()

    for form, compact in ("", False), ("--compact", True):
        command(f"ngram build -k 3 --prune 0,0,1 {form} -o command.lm {harbour}")
        LanguageModel.build(lines, k=3, prune=[0, 0, 1], compact=compact).save("memory.lm")
        LanguageModel.build(
            files=[harbour], k=3, prune=[0, 0, 1], compact=compact, output="file.lm"
        )
        for name in "memory.lm", "file.lm":
            assert Path(name).read_bytes() == Path("command.lm").read_bytes()

    command(f"phrases index --lines -o command.phrases {harbour}")
    PhraseIndex.build("python.phrases", lines)
    assert command("phrases repeats python.phrases --min 3") == command(
        "phrases repeats command.phrases --min 3"
    )
    PhraseIndex.open("command.phrases").deduplicate(3, harbour, "cut")
    assert Path("cut").read_text() == command(f"phrases dedup command.phrases {harbour} --min 3")


def test_a_text_of_several_lines_scores_as_a_row_of_json(command, lines):
    model = LanguageModel.build(lines, output="lm")
    texts = ["The ferry.\n\nGulls wait.", "", "<s> the tide </s>", "a \ud83d b"]
    Path("rows").write_text("".join(json.dumps({"text": text}) + "\n" for text in texts))
    scored = command("ngram score lm rows --add-field p").splitlines()
    assert model.perplexity_each(texts) == pytest.approx(
        [json.loads(row)["p"] for row in scored], rel=1e-4
    )


def test_counts_agree_with_counting(lines):
    model = WordModel.train(2, (line.split() for line in lines), split="whitespace")
    words = [line.split() for line in lines]
    pairs = Counter(pair for line in words for pair in pairwise(line))
    assert model.count_each(list(pairs)).tolist() == list(pairs.values())
    assert model.count_each(np.array([" ".join(pair) for pair in pairs])).tolist() == list(
        pairs.values()
    )
    assert model.most_frequent(2, 1)[0][1] == max(pairs.values())
    assert dict(model.followers("the")) == {
        second: n for (first, second), n in pairs.items() if first == "the"
    }
    assert set(model) == {word for line in words for word in line}
    assert (len(model), "the" in model, "the tide" in model) == (len(set(model)), True, False)
    assert model.merge(model).count("the") == 2 * model.count("the")
    assert model.quality_each(["the the", lines[0]]).tolist() == [0, model.quality(lines[0])]
    assert model.overlap_each([["zzz", *words[0][:3]]])[0].tolist() == [0, 3, 2, 1]


def test_generated_text_meets_its_constraints(lines):
    model = WordModel.train(1, lines)
    best = model.best("The", 6, end_on="Sand", ban=["boats"])
    assert (len(best.tokens), best.tokens[-1], "boats" in best.tokens) == (6, "sand", False)
    assert model.best("the", 3, include=["zebra"]) is None
    assert model.samples("the", 3, seed=1, include=["zebra"]) == []
    assert model.samples("the", (3, 9), seed=1, count=5) == model.samples(
        "the", (3, 9), seed=1, count=5
    )


@pytest.mark.parametrize("start", [True, False])
@pytest.mark.parametrize("end", [True, False])
def test_every_way_to_score_agrees(lines, start, end):
    model = WordModel.train(2, lines[::2], split="whitespace").estimate()
    ends = {"start": start, "end": end}
    expected = [
        sum(word.log10_probability for word in model.score_words(line, **ends)) for line in lines
    ]
    assert [model.score(line, **ends) for line in lines] == pytest.approx(expected)
    assert model.score_each([line.split() for line in lines], **ends) == pytest.approx(expected)
    assert model.score_each(lines * 600, **ends) == pytest.approx(expected * 600)
    assert model.perplexity_each(lines, **ends).tolist() == [
        model.perplexity(line, **ends) for line in lines
    ]
    assert model.score_each([]).shape == (0,)


def test_token_ids_and_a_packed_arpa_file():
    ids = np.array([[1, 2, 3], [1, 2, 4]], dtype=np.uint16)
    model = LanguageModel.build(ids)
    assert model.score_each(ids).tolist() == [model.score("1 2 3"), model.score([1, 2, 4])]

    model.export("arpa")
    Path("arpa.gz").write_bytes(gzip.compress(Path("arpa").read_bytes()))
    opened = LanguageModel.open("arpa.gz")
    assert (list(opened), opened.ngram_counts()) == (["1", "2", "3", "4"], model.ngram_counts())
    assert opened.to_compact().score_each(ids) == pytest.approx(model.score_each(ids), abs=1e-4)


def test_an_index_of_ids_agrees_with_scanning():
    rng = np.random.default_rng(1)
    documents = rng.integers(4, size=(20, 50))
    index = PhraseIndex.build("ids", documents[:10])
    index = PhraseIndex.build("ids", documents[10:].tolist(), append=True)
    runs = Counter(tuple(document[at : at + 4]) for document in documents for at in range(47))

    phrases = rng.integers(5, size=(300, 4))
    expected = [runs[tuple(phrase)] for phrase in phrases]
    for batch in phrases, np.asfortranarray(phrases.astype(">u2")), phrases.tolist():
        assert index.count_each(batch).tolist() == expected
    assert index.count_each(phrases[:0]).shape == (0,)
    assert (len(index), index.token_count, [9] in index) == (20, 1000, False)

    assert dict(index.next([0, 1, 2]).tokens) == {
        run[3]: n for run, n in runs.items() if run[:3] == (0, 1, 2)
    }
    assert index.find(documents[7], around=0)[0] == ("8", 0, documents[7].tolist())
    assert index.match_each(documents[3:4], 50).documents == ["4"]


@pytest.mark.parametrize(
    ("call", "error", "message"),
    [
        (lambda: LanguageModel.open("nowhere"), FileNotFoundError, "nowhere"),
        (lambda: LanguageModel.open("examples/data/harbour.txt"), ValueError, "an ARPA file"),
        (lambda: LanguageModel.build(["a"], k=99), ValueError, "k from 1"),
        (lambda: LanguageModel.build(["a"], memory=1), ValueError, "`memory`"),
        (lambda: LanguageModel.build(["a"], output="no/such/folder"), OSError, "no/such"),
        (lambda: LanguageModel.build("one string"), TypeError, "a list"),
        (lambda: LanguageModel.build(), TypeError, "`documents` or `files`"),
        (lambda: LanguageModel.build(["a"]).score_each("one string"), TypeError, "a list"),
        (lambda: LanguageModel.build(["a"]).score([-1]), ValueError, "found -1"),
        (lambda: WordModel.train(2, ["a"], split="letters"), ValueError, "words or whitespace"),
        (lambda: WordModel.train(2, ["a\nb"]).estimate(), ValueError, "`lines` or `documents`"),
        (lambda: WordModel.train(1, ["a"]).count("a a a"), ValueError, "3"),
        (lambda: WordModel.train(1, ["a"]).best("a", 2, ban=["a b"]), ValueError, "one word"),
        (lambda: PhraseIndex.open("examples"), ValueError, "index"),
        (lambda: PhraseIndex.build("i", [[1]]).count("word"), ValueError, "token ids"),
        (
            lambda: PhraseIndex.build("i", [[1]]).count_each(np.array([[2**32]])),
            ValueError,
            "2\\^32",
        ),
    ],
)
def test_bad_input_raises_our_message(call, error, message):
    with pytest.raises(error, match=message):
        call()


def test_notes_are_warnings():
    Path("rows").write_text('{"text": "a b"}\nbroken\n')
    with pytest.raises(ValueError, match="rows: line 2"):
        WordModel.train(1, files="rows")
    with pytest.warns(UserWarning, match="rows: line 2"):
        model = WordModel.train(1, files="rows", skip_bad=True)
    with pytest.warns(UserWarning, match="too few counts"):
        model.estimate()
