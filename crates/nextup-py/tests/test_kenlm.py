"""`nextup.kenlm` against KenLM's own module, where that is installed."""

import copy
import pickle
import random
import subprocess
import sys
from pathlib import Path

import nextup
import nextup.kenlm
import pytest

GOLDEN = Path(__file__).parents[2] / "kgram-model/tests/golden"


@pytest.fixture(params=["arpa", "stored", "pruned", "binary"])
def models(request, lines):
    """Our module's model, and KenLM's of the same n-grams."""
    kenlm = pytest.importorskip("kenlm")
    if request.param == "binary":
        path = str(GOLDEN / "kenlm-probing.bin")
        return nextup.kenlm.Model(path), kenlm.Model(path)
    prune = [0, 0, 1] if request.param == "pruned" else []
    nextup.LanguageModel.build(lines, k=3, split="whitespace", prune=prune, output="stored").export(
        "arpa"
    )
    return nextup.kenlm.Model("stored" if request.param == "stored" else "arpa"), kenlm.Model(
        "arpa"
    )


def sentences(lines):
    rng = random.Random(1)
    words = " ".join(lines).split() + ["<unk>", "</s>", "zebra", "Straße"] * 9
    shuffled = [" ".join(rng.choices(words, k=rng.randrange(9))) for _ in range(200)]
    return [*lines, *shuffled, " The\ttide\nturns\u00a0at ", b"The tide \xff"]


def test_whole_sentences_agree(models, lines):
    ours, theirs = models
    assert (ours.order, type(ours.path)) == (theirs.order, type(theirs.path))
    for sentence in sentences(lines):
        assert ours.perplexity(sentence) == pytest.approx(theirs.perplexity(sentence), rel=1e-4)
        for ends in (), (False,), (1, 0), (False, False):
            assert ours.score(sentence, *ends) == pytest.approx(
                theirs.score(sentence, *ends), abs=1e-4
            )
            expected = [
                pytest.approx(word, abs=1e-5) for word in theirs.full_scores(sentence, *ends)
            ]
            assert list(ours.full_scores(sentence, *ends)) == expected
    for word in "the", "zebra", "<s>", "</s>", "<unk>", "", "the tide", " the", b"the":
        assert (word in ours) == (word in theirs), word


def test_word_by_word_agrees(models, lines):
    def walk(module, model, words, has_start):
        state = module.State()
        (model.BeginSentenceWrite if has_start else model.NullContextWrite)(state)
        for word in words:
            after = module.State()
            full = model.BaseFullScore(state, word, after)
            assert model.BaseScore(state, word, after) == full.log_prob
            yield full.log_prob, full.ngram_length, full.oov
            state = after

    ours, theirs = models
    for number, sentence in enumerate(sentences(lines)[:-1]):
        words = [*sentence.split(" "), "<s>", "The", "</s>"]
        expected = walk(sys.modules["kenlm"], theirs, words, number % 2)
        assert list(walk(nextup.kenlm, ours, words, number % 2)) == [
            pytest.approx(word, abs=1e-5) for word in expected
        ]


def test_states_pickling_and_a_recorded_split(lines):
    built = nextup.LanguageModel.build(lines, output="lm")
    model = pickle.loads(pickle.dumps(nextup.kenlm.Model(b"lm", nextup.kenlm.Config())))
    assert model.score("The Ferry leaves.") == pytest.approx(built.score("the ferry leaves ."))
    assert (repr(model), "Ferry" in model) == ("<Model from lm>", True)

    def state_after(text):
        state = nextup.kenlm.State()
        for word in text.split():
            model.BaseScore(state, word, state)
        return state

    state = state_after("zebra the ferry")
    assert len({state, state_after("on The ferry"), copy.copy(state), copy.deepcopy(state)}) == 1
    assert state != state_after("the tide") and state != "a string"
    with pytest.raises(OSError, match="ARPA"):
        nextup.kenlm.Model("examples/data/harbour.txt")


DECODE = """
import json, pathlib, sys
import numpy
if sys.argv[1] == "ours":
    import nextup.kenlm
    sys.modules["kenlm"] = nextup.kenlm
import pyctcdecode
samples = pathlib.Path(pyctcdecode.__file__).parent / "tests/sample_data"
logits = numpy.array(json.loads((samples / "libri_logits.json").read_text()))
for model in samples / "bugs_bunny_kenlm.arpa", "arpa":
    decoder = pyctcdecode.build_ctcdecoder([" ", *"abcdefghijklmnopqrstuvwxyz", "'"], str(model))
    print([(beam[0], round(beam[-1], 2)) for beam in decoder.decode_beams(logits)])
"""


def test_pyctcdecode_decodes_its_sample_alike(lines):
    pytest.importorskip("pyctcdecode")
    nextup.LanguageModel.build([*lines, "i have a good deal of will"], split="whitespace").export(
        "arpa"
    )
    ours, theirs = (
        subprocess.check_output([sys.executable, "-c", DECODE, who]) for who in ("ours", "theirs")
    )
    assert ours == theirs and b"good deal" in ours


class Named(nextup.kenlm.Model):
    def __init__(self, language):
        super().__init__(f"{language}.lm")
        self.language = language


def test_a_subclass_has_its_own_arguments_and_keeps_its_attributes(lines):
    built = nextup.LanguageModel.build(lines, output="en.lm")
    for model in pickle.loads(pickle.dumps(Named("en"), 0)), copy.deepcopy(Named("en")):
        assert (type(model), model.language) == (Named, "en")
        assert model.score(lines[0]) == pytest.approx(built.score(lines[0]))
