"""The ranker and the composer."""

import pickle

import pytest
from nextup import Composer, Composition, Entry, LanguageModel, Ranker


def texts(entries):
    return [entry.text for entry in entries]


def test_a_ranker_searches_and_changes():
    ranker = Ranker(
        [
            Entry("Paris", 2100, tags=["FR"], external_id="1"),
            Entry("Paris", 25, tags=["US"], external_id="2"),
            Entry("New York", 8800, aliases=["Nueva York"], tags=["US"]),
            ("Perth", 2000),
            "Łódź",
        ],
        words=True,
    )
    assert texts(ranker.search("york nuvea", typos="auto")) == ["New York"]
    assert ranker.facets("") == [("US", 2), ("FR", 1)]
    assert ranker.count_each(["p", "lodz", "x"]).tolist() == [3, 1, 0]
    assert [
        texts(found) for found in ranker.search_each(["prth", "x"], 1, typos=1, whole_only=True)
    ] == [["Perth"], []]
    assert [(length, entry.text) for length, entry in ranker.prefixes_of("ŁÓDŹ!")] == [(4, "Łódź")]

    (texan,) = ranker.search("par", tags=["US"])
    assert ranker.record_use(texan) == 1
    assert [entry.external_id for entry in ranker.completions("p")] == ["2", "1", None]
    assert ranker.pick("p", 99).text == "Perth"
    ranker.pin("p", "Łódź")
    assert (ranker.search("p")[0].text, ranker.unpin("p")) == ("Łódź", True)

    ranker.remove(texan)
    ranker.insert(("Porto", 5))
    assert (ranker.hide("Perth"), "Perth" in ranker, len(ranker)) == (1, False, 4)
    assert sorted(texts(ranker)) == ["New York", "Paris", "Porto", "Łódź"]
    with pytest.raises(KeyError):
        ranker.record_use(texan)


def test_the_learned_file_is_shared_with_the_command(command):
    places = "examples/data/places.tsv"
    ranker = Ranker.open(places, learned="learned")
    command(f"suggest hide {places} Seoul --learned learned")
    ranker.add(Entry("Sète", code="se te"))
    ranker.record_use("Sète")
    assert "Seoul" not in ranker
    assert command(f"suggest list {places} se -n 1 --learned learned") == "Sète\t0\t1\n"


def test_a_ranker_pickles_as_its_index_until_that_is_changed():
    Ranker({f"word{number}": number for number in range(5000)}).save("index")
    ranker = Ranker.open("index", half_life=10)
    ranker.record_use("word1", at=0)
    ranker.record_use("word1", at=0)
    ranker.record_use("word2", at=100)
    assert len(pickle.dumps(ranker)) < 1000
    assert texts(pickle.loads(pickle.dumps(ranker)).completions("w", 3)) == [
        "word2",
        "word1",
        "word4999",
    ]

    ranker.insert("new")
    assert sorted(pickle.loads(pickle.dumps(ranker))) == sorted(ranker)


def test_a_composer_learns_into_the_file_and_pickles_with_it():
    def composer():
        pinyin = Ranker.open("examples/data/pinyin.dict.yaml", learned="learned")
        return Composer(
            pinyin,
            LanguageModel.build(files="examples/data/chinese.txt", split="whitespace"),
            beam=9,
        )

    first = composer()
    best, second = first.convert("①qubei'jing", 2)
    assert [(word.text, word.start, word.end, word.is_entry) for word in best] == [
        ("①", 0, 1, False),
        ("去", 1, 3, True),
        ("北京", 3, 11, True),
    ]
    first.learn(second)
    for later in first, composer(), pickle.loads(pickle.dumps(first)):
        assert later.convert("①qubei'jing")[0].text == second.text
    assert pickle.loads(pickle.dumps(best)).words == best.words
    assert first.convert("", context="我想")[0].text == "写"
    assert first.convert_each(["", "nihao"]) == [[], ["你好"]]

    typing = Composition(first, "我")
    typing.push("xiangqux")
    typing.backspace()
    assert typing.choose(0) and texts(typing.fixed()) == ["想"] and typing.reopen()
    assert (typing.commit().text, typing.typed) == ("想去", "")
    with pytest.raises(ValueError, match="at most"):
        first.convert("wo", 10**9)
