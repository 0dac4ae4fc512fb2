use std::collections::HashMap;

use fastrand::Rng;
use kgram_model::{
    Ends, Error, LanguageModel, LanguageModelBuilder, MAX_ORDER, Score, State, Term, WordModel,
    WordTrainer,
};

use crate::kneser_ney::KneserNey;

const GOLDEN: &[u8] = include_bytes!("../golden/language-v1.lm");
const ENDS: [Ends; 4] = [Ends::Both, Ends::Start, Ends::End, Ends::Neither];

fn vocabulary(len: usize) -> Vec<String> {
    let odd = ["a", "<s>", "</s>", "<unk>", "", "abracadabra-and-more"].map(String::from);
    odd.into_iter()
        .chain((0..).map(|number| format!("é{number}")))
        .take(len)
        .collect()
}

fn sentences<'a>(rng: &mut Rng, words: &'a [String], len: usize) -> Vec<Vec<&'a str>> {
    let word = |rng: &mut Rng| &words[(words.len() as f64 + 1.0).powf(rng.f64()) as usize - 1][..];
    (0..len)
        .map(|at| {
            (0..rng.usize(usize::from(at == 0)..9))
                .map(|_| word(rng))
                .collect()
        })
        .collect()
}

pub(crate) fn stored(model: &LanguageModel) -> Vec<u8> {
    let mut bytes = Vec::new();
    model.write_to(&mut bytes).map(|()| bytes).unwrap()
}

pub(crate) fn with_checksum(mut file: Vec<u8>) -> Vec<u8> {
    file.truncate(file.len() - 4);
    file.extend(crc32fast::hash(&file).to_le_bytes());
    file
}

fn golden_model() -> LanguageModel {
    let lines = [
        "a Straße a Straße <s>",
        "你好 a rather-long-word-indeed",
        "a Straße",
    ];
    let counts = WordModel::train(2, lines.map(|line| line.split(' '))).unwrap();
    LanguageModel::estimate(&counts.with_note("golden"), 0).unwrap()
}

/// Prediction gives just what scoring each word does. Returns the sum of all probabilities.
pub(crate) fn check_predictions(model: &LanguageModel, state: &State) -> f64 {
    let score = |id| model.advance_by_id(&mut { *state }, id).log10_probability;
    for prefix in ["", "é1", "a", "z"] {
        let mut predicted = Vec::from_iter(model.predict(state, prefix));
        assert!(predicted.is_sorted_by(|a, b| a.1 >= b.1));
        predicted.sort_by_key(|&(word, _)| word);
        let words = model.words().filter(|word| word.starts_with(prefix));
        assert_eq!(
            predicted,
            Vec::from_iter(words.map(|word| (word, score(model.id(word)))))
        );
    }
    let ids = model
        .words()
        .chain(["never seen"])
        .map(|word| model.id(word))
        .chain([model.end_id()]);
    ids.map(|id| 10f64.powf(score(id).into())).sum()
}

#[test]
fn estimates_agree_with_the_definition() {
    let mut estimated_discounts = 0;
    for seed in 0..80 {
        let rng = &mut Rng::with_seed(seed);
        let (k, prune) = (
            [1, 2, 3, 5, MAX_ORDER - 1][rng.usize(..5)],
            rng.u64(..4).saturating_sub(1),
        );
        let (words, len) = (
            vocabulary([1, 4, 30, 900][rng.usize(..4)]),
            [1, 9, 400][rng.usize(..3)],
        );
        let corpus = sentences(rng, &words, len);
        let plain = KneserNey::new(k + 1, &corpus, prune);
        let model = LanguageModel::estimate(&WordModel::train(k, &corpus).unwrap(), prune).unwrap();
        let model = if rng.bool() {
            model
        } else {
            LanguageModel::open(stored(&model)).unwrap()
        };
        assert!(
            model
                .fallback_orders()
                .eq((1..=k + 1).filter(|len| plain.discounts[len - 1].is_none()))
        );
        assert!(
            model
                .ngram_counts()
                .skip(1)
                .eq((2..=k + 1).map(|len| plain.kept(len)))
        );
        estimated_discounts += plain.discounts.iter().flatten().count();

        let tests = [sentences(rng, &words, 6), corpus[..len.min(3)].to_vec()].concat();
        for (sentence, ends) in tests.iter().zip(ENDS.into_iter().cycle()) {
            let has_start = [Ends::Both, Ends::Start].contains(&ends);
            let mut history = Vec::from_iter(has_start.then_some(Term::Start));
            let mut state = if has_start {
                model.start()
            } else {
                State::default()
            };
            let end = [Ends::Both, Ends::End].contains(&ends).then_some(Term::End);
            let terms = Vec::from_iter(sentence.iter().map(|word| Term::Word(word)).chain(end));
            let scores = Vec::from_iter(model.score_words(sentence, ends));
            assert_eq!(scores.len(), terms.len());
            for (term, score) in terms.into_iter().zip(scores) {
                assert!(
                    (check_predictions(&model, &state) - 1.0).abs() < 1e-5,
                    "{seed}"
                );
                let expected = plain.probability(&history, term).log10();
                assert!(
                    (expected - f64::from(score.log10_probability)).abs() < 1e-5,
                    "{seed}"
                );
                assert_eq!(score.matched, plain.matched(&history, term));
                if let Term::Word(word) = term {
                    assert_eq!(score.is_unknown, !corpus.concat().contains(&word));
                    assert_eq!(model.advance(&mut state, word), score);
                }
                history.push(term);
            }
        }
    }
    assert!(estimated_discounts > 20, "{estimated_discounts}");
}

#[test]
fn batches_score_as_single_calls_do_and_equal_states_have_equal_futures() {
    let (rng, words) = (&mut Rng::with_seed(1), vocabulary(3000));
    let counts = WordModel::train(3, sentences(rng, &words[..2000], 30_000)).unwrap();
    let (model, texts) = (
        LanguageModel::estimate(&counts, 1).unwrap(),
        sentences(rng, &words, 4000),
    );
    let ids = Vec::from_iter(
        texts
            .iter()
            .map(|text| Vec::from_iter(text.iter().map(|word| model.id(word)))),
    );
    for ends in ENDS {
        let expected = Vec::from_iter(texts.iter().map(|text| model.score(text, ends)));
        assert_eq!(model.score_each(&texts, ends), expected);
        assert_eq!(model.score_each_by_id(&ids, ends), expected);
    }
    let mut futures = HashMap::new();
    for (text, future) in texts.iter().zip(std::iter::repeat(["a", "<s>", "a"])) {
        let mut state = model.start();
        text.iter()
            .for_each(|word| _ = model.advance(&mut state, word));
        let scores = Vec::from_iter(
            model
                .score_words(text.iter().chain(&future), Ends::Both)
                .skip(text.len()),
        );
        assert_eq!(*futures.entry(state).or_insert(scores.clone()), scores);
    }
    let endings = std::collections::HashSet::<_>::from_iter(
        texts
            .iter()
            .map(|text| &text[text.len().saturating_sub(3)..]),
    );
    assert!(
        2 * futures.len() < endings.len(),
        "{} {}",
        futures.len(),
        endings.len()
    );
    futures
        .keys()
        .take(20)
        .for_each(|state| _ = check_predictions(&model, state));
}

#[test]
fn a_score_sums_its_words() {
    let mut builder = LanguageModelBuilder::new(1).unwrap();
    for (term, value) in [
        (Term::Word("a"), -1.0),
        (Term::End, -3.0),
        (Term::Unknown, -8.0),
    ] {
        builder.add(&[term], value, 0.0).unwrap();
    }
    let score = builder.finish().unwrap().score(["a", "b"], Ends::Both);
    assert_eq!(
        (
            score.log10_probability(),
            score.tokens(),
            score.unknown_words()
        ),
        (-12.0, 3, 1)
    );
    assert_eq!(
        [score.perplexity(), score.perplexity_of_known()].map(f64::round),
        [1e4, 1e2]
    );
    assert_eq!([score, score].into_iter().sum::<Score>().tokens(), 6);
    assert_eq!(Score::default().perplexity(), 1.0);
}

/// Any n-gram may be missing, whatever longer ones begin or end with it.
#[test]
fn listed_ngrams_score_by_plain_backing_off() {
    for seed in 0..150 {
        let (rng, words) = (&mut Rng::with_seed(seed), vocabulary(3));
        let terms = Vec::from_iter(words.iter().map(|word| Term::Word(word)).chain([
            Term::Start,
            Term::End,
            Term::Unknown,
        ]));
        let order = rng.usize(1..=5);
        let mut ngrams = Vec::from_iter(terms.iter().map(|&term| vec![term]));
        ngrams.extend((0..rng.usize(..200)).map(|_| {
            (0..rng.usize(1..=order))
                .map(|_| terms[rng.usize(..6)])
                .collect()
        }));
        let value = |rng: &mut Rng| f32::from(rng.i8(-8..=0)) / 4.0;
        let listed = std::collections::BTreeMap::from_iter(
            ngrams
                .into_iter()
                .map(|ngram| (ngram, [value(rng), value(rng)])),
        );
        let mut builder = LanguageModelBuilder::new(order).unwrap();
        listed
            .iter()
            .for_each(|(ngram, &[own, backoff])| builder.add(ngram, own, backoff).unwrap());
        let model = builder.finish().unwrap();

        let mut copy = LanguageModelBuilder::new(order).unwrap();
        model
            .try_for_each_ngram(|ngram, own, backoff| copy.add(ngram, own, backoff))
            .unwrap();
        let copy = copy.finish().unwrap();
        let (mut history, mut states) = (vec![Term::Start], [model.start(), copy.start()]);
        for _ in 0..60 {
            let word = rng.choice(&words).filter(|_| rng.u8(..5) > 0);
            history.push(word.map_or(Term::Unknown, |word| Term::Word(word)));
            let (mut ngram, mut expected) = (&history[history.len().saturating_sub(order)..], 0.0);
            while !listed.contains_key(ngram) {
                expected += listed
                    .get(&ngram[..ngram.len() - 1])
                    .map_or(0.0, |values| values[1]);
                ngram = &ngram[1..];
            }
            for (model, state) in [&model, &copy].into_iter().zip(&mut states) {
                let score = model.advance(state, word.map_or("?", |word| word));
                assert_eq!(
                    score.log10_probability,
                    expected + listed[ngram][0],
                    "{seed}"
                );
            }
            check_predictions(&model, &states[0]);
        }
    }
}

#[test]
fn what_cannot_be_estimated_or_built_says_why() {
    let estimate = |runs: &[[Option<&str>; 3]]| {
        let mut trainer = WordTrainer::new(2).unwrap();
        runs.iter()
            .for_each(|&run| trainer.add_run(run, 1).unwrap());
        LanguageModel::estimate(&trainer.finish().unwrap(), 0).unwrap_err()
    };
    assert!(matches!(estimate(&[]), Error::NoDocuments));
    assert!(matches!(estimate(&[[Some("a"); 3]]), Error::NoDocuments));
    assert!(matches!(
        estimate(&[[None, Some("a"), Some("b")]]),
        Error::PartialCounts
    ));
    let long = WordModel::train(MAX_ORDER, [["a"]]).unwrap();
    assert!(matches!(
        LanguageModel::estimate(&long, 0),
        Err(Error::Order { order: 13 })
    ));

    let (a, b, mut builder) = (
        Term::Word("a"),
        Term::Word("b"),
        LanguageModelBuilder::new(2).unwrap(),
    );
    assert!(matches!(
        builder.add(&[a; 3], 0.0, 0.0),
        Err(Error::PhraseLength { .. })
    ));
    assert!(matches!(
        builder.add(&[a], f32::NAN, 0.0),
        Err(Error::Logarithm { .. })
    ));
    [&[a][..], &[a, a]]
        .iter()
        .for_each(|ngram| builder.add(ngram, -1.0, 0.0).unwrap());
    let with = |ngram: &[Term]| {
        let mut builder = builder.clone();
        builder
            .add(ngram, -1.0, 0.0)
            .and_then(|()| builder.finish())
            .unwrap_err()
    };
    assert!(matches!(
        with(&[a]),
        Error::RepeatedNgram {
            length: 1,
            index: 1
        }
    ));
    assert!(matches!(
        with(&[a, a]),
        Error::RepeatedNgram {
            length: 2,
            index: 1
        }
    ));
    assert!(matches!(with(&[a, b]), Error::NoUnigram { term, length: 2, index: 1 } if term == "b"));
    assert!(matches!(with(&[Term::Start, a]), Error::NoUnigram { term, .. } if term == "<s>"));
}

#[test]
fn the_golden_file_opens_whole_at_any_alignment_and_in_an_unknown_layout() {
    let mut other_layout = GOLDEN.to_vec();
    other_layout[20] = 99;
    let shifted: &'static [u8] = &[&[0][..], GOLDEN].concat().leak()[1..];
    let opened = [GOLDEN, shifted, with_checksum(other_layout).leak()].map(LanguageModel::open);
    for model in opened.map(Result::unwrap) {
        assert_eq!(
            (model.note(), model.fallback_orders().count()),
            ("golden", 3)
        );
        assert!(model.ngram_counts().eq(golden_model().ngram_counts()));
        let text = "你好 a Straße a rather-long-word-indeed zebra <s>".split(' ');
        for (found, expected) in model
            .score_words(text.clone(), Ends::Both)
            .zip(golden_model().score_words(text, Ends::Both))
        {
            assert!((found.log10_probability - expected.log10_probability).abs() < 1e-6);
            assert_eq!(
                (found.matched, found.is_unknown),
                (expected.matched, expected.is_unknown)
            );
        }
        check_predictions(&model, &model.start());
    }
    assert_eq!(stored(&LanguageModel::open(GOLDEN).unwrap()), GOLDEN);
}

#[test]
fn damage_is_an_error_or_under_a_mended_checksum_harmless() {
    assert!(matches!(
        LanguageModel::open("in the beginning"),
        Err(Error::NotALanguageModel)
    ));
    let mut newer = GOLDEN.to_vec();
    newer[8] = 2;
    assert!(matches!(
        LanguageModel::open(newer),
        Err(Error::NewerVersion { version: 2 })
    ));
    let (rng, mut opened) = (&mut Rng::with_seed(2), 0);
    for at in (1..GOLDEN.len()).cycle().take(12 * GOLDEN.len()) {
        assert!(matches!(
            LanguageModel::open(&GOLDEN[..at]),
            Err(Error::Damaged { .. })
        ));
        let mut changed = GOLDEN.to_vec();
        changed[at] ^= if rng.bool() {
            rng.u8(1..8)
        } else {
            rng.u8(1..)
        };
        assert!(LanguageModel::open(changed.clone()).is_err());
        let Ok(model) = LanguageModel::open(with_checksum(changed)) else {
            continue;
        };
        opened += 1;
        let (mut state, words) = (golden_state(), Vec::from_iter(model.words()));
        assert_eq!(
            model.score_each(&[&words], Ends::Both)[0].tokens(),
            words.len() as u64 + 1
        );
        for word in &words {
            assert!(model.predict(&state, "").count() < 100);
            model.advance(&mut state, word);
        }
        model
            .try_for_each_ngram(|ngram, _, _| (!ngram.is_empty()).then_some(()).ok_or(()))
            .unwrap();
    }
    assert!(opened > 1000, "{opened}");
}

/// To any other model, a state that makes no sense.
fn golden_state() -> State {
    let model = LanguageModel::open(GOLDEN).unwrap();
    let mut state = model.start();
    model.advance(&mut state, "a");
    state
}
