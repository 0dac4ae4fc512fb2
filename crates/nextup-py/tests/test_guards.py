"""Slips that would lose data, or silently change an answer."""

import errno
import os
import pickle
import signal
import threading
from pathlib import Path

import numpy as np
import pytest
from nextup import Blend, LanguageModel, Packing, PhraseIndex, Ranker, WordModel, kenlm


def test_own_tokens_stay_as_they_are_or_are_refused():
    words = ["Hello", "##s"]
    with pytest.raises(ValueError, match="item 0: .*Hello"):
        PhraseIndex.build("index", [words])
    index = PhraseIndex.build("index", [words], split="whitespace")
    assert index.count(words) == len(index.find(words)) == 1


def test_no_other_kind_of_file_is_replaced(lines):
    corpus = Path("corpus")
    corpus.write_text("a b c d\n")
    model = LanguageModel.build(lines)
    counts = WordModel.train(1, lines)
    writers = [model.save, model.export, counts.save, counts.export, Ranker({"a": 1}).save]
    for number, write in enumerate(writers):
        with pytest.raises(ValueError, match="some other file"):
            write(corpus)
        write(f"own{number}")
        write(f"own{number}")
    with pytest.raises(ValueError, match="some other file"):
        LanguageModel.build(files=corpus, output=corpus)

    index = PhraseIndex.build("index", files=corpus, lines=True)
    with pytest.raises(ValueError, match="none of the inputs"):
        index.deduplicate(2, corpus, "./corpus")
    for model_file in "own0", "own1":
        with pytest.raises(ValueError, match="some other file"):
            index.deduplicate(2, corpus, model_file)
    with pytest.raises(ValueError, match="not compressed"):
        index.deduplicate(2, corpus, "out.gz")
    assert corpus.read_text() == "a b c d\n"


@pytest.mark.parametrize("nothing", [{"files": []}, {"documents": iter([])}])
def test_nothing_does_not_replace_an_index(nothing):
    PhraseIndex.build("index", [[1, 2, 3]])
    with pytest.raises(ValueError, match="found none"):
        PhraseIndex.build("index", **nothing)
    assert len(PhraseIndex.open("index")) == 1


def test_a_pickle_does_not_open_what_has_replaced_its_file(lines):
    def store(word):
        corpus = [*lines, f"some quite {word} words"]
        LanguageModel.build(corpus).save("lm")
        WordModel.train(1, corpus).save("counts")
        Ranker({word: 1}).save("ranker")
        return [
            LanguageModel.open("lm"),
            kenlm.Model("lm"),
            WordModel.open("counts"),
            PhraseIndex.build("i", corpus),
            Ranker.open("ranker"),
        ]

    # The files keep their sizes.
    pickles = [pickle.dumps(opened) for opened in store("unheard")]
    store("unheart")
    for pickled in pickles:
        with pytest.raises(ValueError, match="has changed"):
            pickle.loads(pickled)


@pytest.mark.filterwarnings("ignore::DeprecationWarning")
def test_a_packing_works_in_a_child_forked_while_a_thread_uses_it():
    packing = Packing([3] * 10, 64, 1)
    expected = packing.pieces(0)
    thread = threading.Thread(target=packing.pieces_each, args=(np.arange(50_000),))
    thread.start()
    thread.join(0.01)
    child = os.fork()
    if child == 0:
        signal.alarm(60)
        os._exit(0 if packing.pieces(0) == expected else 1)
    thread.join()
    assert os.waitpid(child, 0)[1] == 0


def test_a_bad_argument_is_named(lines):
    with pytest.raises(TypeError, match="item 1: expected a string .* NoneType"):
        LanguageModel.build(lines).perplexity_each(["a", None])
    with pytest.raises(ValueError, match="item 2: expected a phrase"):
        WordModel.train(1, lines).count_each(["the", "ferry", " "])
    with pytest.raises(TypeError, match="only with `files`"):
        LanguageModel.build(lines, encoding="latin1")
    with pytest.raises(TypeError, match="a set"):
        Blend({70, 25, 5})


def test_an_error_of_the_system_has_its_number():
    with pytest.raises(FileNotFoundError, match="^missing: ") as raised:
        LanguageModel.open("missing")
    assert raised.value.errno == errno.ENOENT


@pytest.mark.parametrize("dtype", ["int8", "uint16", ">i4", "int64", "uint64"])
def test_an_array_of_any_integers_and_layout_gives_the_same_counts(dtype):
    index = PhraseIndex.build("index", [[1, 2, 3, 1, 2]])
    phrases = np.array([[1, 2], [2, 3], [3, 2]], dtype=dtype)
    for layout in phrases, np.asfortranarray(phrases), phrases.repeat(2, axis=1)[:, ::2]:
        assert index.count_each(layout).tolist() == [2, 1, 0]
    for outside in -1, 2**32 + 1:
        with pytest.raises(ValueError, match=f"found {outside}"):
            index.count_each(np.array([[outside, 2]]))


def test_numbers_of_numpy_are_whole_numbers():
    weights = [2**55 + 1, 2**55]
    plain = Blend(weights).counts_after(2**56 + 1)
    assert Blend(np.array(weights, dtype="uint64")).counts_after(2**56 + 1).tolist() == weights
    assert plain.tolist() == weights
    assert PhraseIndex.build("index", [[1, 2]]).count([np.uint64(1), np.int8(2)]) == 1


def test_an_array_of_one_share_is_a_share_and_a_masked_one_is_refused():
    assert Blend([np.array(0.75), np.array(0.25)]).counts_after(4).tolist() == [3, 1]
    with pytest.raises(ValueError, match="masked"):
        Packing(np.ma.array([3, -1], mask=[0, 1]), 4, 1)


def test_a_pickle_notices_a_change_in_the_middle_of_an_arpa_file(lines):
    LanguageModel.build([*lines, " ".join(f"w{n}" for n in range(500))]).export("arpa")
    pickled = pickle.dumps(kenlm.Model("arpa"))
    text = Path("arpa").read_text()
    middle = text.index("\n-", len(text) // 2) + 2
    Path("arpa").write_text(text[:middle] + "9" + text[middle + 1 :])
    with pytest.raises(ValueError, match="has changed"):
        pickle.loads(pickled)
