//! One model serves ids and words: both kinds answer alike, and take tokens in any usual form.

use std::borrow::Cow;
use std::collections::BTreeMap;
use std::rc::Rc;

use fastrand::Rng;
use kgram_model::{
    AsToken, Constraints, Continuation, CountModel, CountTrainer, Model, Prompt, Token, WordModel,
    WordTrainer,
};

use crate::plain::Corpus;

/// An id that most random corpora lack.
const RARE_ID: u32 = 77;

/// The word for an id. Words sort as their ids do, and some are too long for a slot of the index.
fn spell(id: u32) -> String {
    format!("{id:010}{}", "é".repeat(id as usize % 3))
}

fn spell_all(ids: &[u32]) -> Vec<String> {
    ids.iter().copied().map(spell).collect()
}

fn id_of(word: &str) -> u32 {
    word[..10].parse().unwrap()
}

/// A model of ids, and a model of the words that spell them.
struct Twins {
    ids: Model,
    words: WordModel,
}

impl Twins {
    fn train(k: usize, documents: &[Vec<u32>]) -> Self {
        let spelt = documents.iter().map(|document| spell_all(document));
        Self {
            ids: Model::train(k, documents).unwrap(),
            words: WordModel::train(k, spelt).unwrap(),
        }
    }

    fn assert_same_contents(&self) {
        let Self { ids, words } = self;
        assert_eq!(words.k(), ids.k());
        assert_eq!(words.total_tokens(), ids.total_tokens());
        assert_eq!(words.total_documents(), ids.total_documents());
        assert!(
            words
                .tokens()
                .eq(&spell_all(&ids.tokens().collect::<Vec<_>>()))
        );

        assert_eq!(words.runs().len(), ids.runs().len());
        for ((word_run, word_count), (id_run, id_count)) in words.runs().zip(ids.runs()) {
            assert!(word_run.map(|place| place.map(id_of)).eq(id_run));
            assert_eq!(word_count, id_count);
        }
    }
}

fn random_corpus(rng: &mut Rng) -> Corpus {
    let k = rng.usize(1..=4);
    let tokens = [2, 5, 40][rng.usize(..3)];
    Corpus::random(rng, k, tokens, 120)
}

/// Stretches of the documents of 1 to `longest` tokens. In a few, a token is changed.
fn random_phrases(rng: &mut Rng, corpus: &Corpus, longest: usize) -> Vec<Vec<u32>> {
    let mut joined = corpus.documents.concat();
    joined.resize(joined.len().max(longest), RARE_ID);
    let mut phrases = Vec::new();
    for _ in 0..30 {
        let len = rng.usize(1..=longest);
        let start = rng.usize(..=joined.len() - len);
        let mut phrase = joined[start..start + len].to_vec();
        if rng.u8(..5) == 0 {
            phrase[rng.usize(..len)] = RARE_ID;
        }
        phrases.push(phrase);
    }
    phrases
}

fn spell_each(phrases: &[Vec<u32>]) -> Vec<Vec<String>> {
    phrases.iter().map(|phrase| spell_all(phrase)).collect()
}

#[test]
fn ids_and_words_hold_the_same_however_they_are_made() {
    for seed in 0..40 {
        let corpus = random_corpus(&mut Rng::with_seed(seed));
        let trained = Twins::train(corpus.k, &corpus.documents);
        trained.assert_same_contents();

        let (first, second) = corpus.documents.split_at(2);
        let first = Twins::train(corpus.k, first);
        let second = Twins::train(corpus.k, second);
        let merged = Twins {
            ids: first.ids.merge(&second.ids).unwrap(),
            words: first.words.merge(&second.words).unwrap(),
        };
        merged.assert_same_contents();

        let read = Twins {
            ids: written_and_read(&trained.ids),
            words: written_and_read(&trained.words),
        };
        read.assert_same_contents();

        let imported = Twins {
            ids: imported(&trained.ids),
            words: imported(&trained.words),
        };
        imported.assert_same_contents();
    }
}

fn written_and_read<T: Token + ?Sized>(model: &CountModel<T>) -> CountModel<T> {
    let mut file = Vec::new();
    model.write_to(&mut file).unwrap();
    CountModel::read_from(&file[..]).unwrap()
}

fn imported<T: Token + ?Sized>(model: &CountModel<T>) -> CountModel<T> {
    let mut trainer = CountTrainer::new(model.k()).unwrap();
    for (run, count) in model.runs() {
        trainer.add_run(run, count).unwrap();
    }
    trainer.finish().unwrap()
}

#[test]
fn ids_and_words_count_alike() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let corpus = random_corpus(rng);
        let Twins { ids, words } = Twins::train(corpus.k, &corpus.documents);

        let phrases = random_phrases(rng, &corpus, corpus.k + 1);
        let spelt = spell_each(&phrases);
        let expected: Vec<_> = phrases.iter().map(|phrase| corpus.count(phrase)).collect();
        for (index, &count) in expected.iter().enumerate() {
            assert_eq!(ids.count(&phrases[index]).unwrap(), count);
            assert_eq!(words.count(&spelt[index]).unwrap(), count);
        }
        assert_eq!(ids.count_each(&phrases).unwrap(), expected);
        assert_eq!(words.count_each(&spelt).unwrap(), expected);

        let texts = random_phrases(rng, &corpus, 40);
        let spelt = spell_each(&texts);
        for (text, spelt) in texts.iter().zip(&spelt) {
            assert_eq!(words.quality(spelt).unwrap(), ids.quality(text).unwrap());
            assert_eq!(words.overlap(spelt), ids.overlap(text));
        }
        let qualities = ids.quality_each(&texts).unwrap();
        assert_eq!(words.quality_each(&spelt).unwrap(), qualities);
        assert_eq!(words.overlap_each(&spelt), ids.overlap_each(&texts));

        for len in 1..=corpus.k + 1 {
            let mut as_ids = Vec::new();
            for (phrase, count) in words.most_frequent(len, 7).unwrap() {
                as_ids.push((phrase.into_iter().map(id_of).collect(), count));
            }
            assert_eq!(ids.most_frequent(len, 7).unwrap(), as_ids);
        }
    }
}

/// The new tokens of a continuation, as ids, and its quality.
#[derive(Debug, PartialEq)]
struct Text {
    ids: Vec<u32>,
    quality: u64,
}

impl Text {
    fn of_ids(continuation: Continuation<Model>) -> Self {
        Self {
            ids: continuation.tokens().collect(),
            quality: continuation.quality(),
        }
    }

    fn of_words(continuation: Continuation<WordModel>) -> Self {
        Self {
            ids: continuation.tokens().map(id_of).collect(),
            quality: continuation.quality(),
        }
    }
}

/// One set of constraints of each kind, some of which name `token`.
fn each_kind_of_constraint<T: Copy + Ord>(token: T) -> [Constraints<T>; 6] {
    [
        Constraints::length(4),
        Constraints::lengths(1..=8).finish(),
        Constraints::lengths(1..=6).end_on(token),
        Constraints::length(5).include(token),
        Constraints::length(3).ban([token]),
        Constraints::lengths(0..=5).floor(2),
    ]
}

/// Asks two prompts everything. Returns how many of the constraints could be met.
fn assert_same_answers(ids: &Prompt<Model>, words: &Prompt<WordModel>, token: u32) -> usize {
    assert_eq!(words.used(), ids.used());
    assert_eq!(words.is_at_start(), ids.is_at_start());
    assert_eq!(words.endings(), ids.endings());
    let followers = words.followers().map(|(word, count)| (id_of(word), count));
    assert!(followers.eq(ids.followers()));

    let word = spell(token);
    let id_constraints = each_kind_of_constraint(token);
    let word_constraints = each_kind_of_constraint(word.as_str());
    let mut met = 0;
    for (of_ids, of_words) in id_constraints.iter().zip(&word_constraints) {
        assert_eq!(words.obstacle(of_words), ids.obstacle(of_ids));

        let best = ids.best(of_ids).unwrap().map(Text::of_ids);
        assert_eq!(words.best(of_words).unwrap().map(Text::of_words), best);
        met += usize::from(best.is_some());

        let id_sampler = ids.sampler(of_ids).unwrap();
        let word_sampler = words.sampler(of_words).unwrap();
        assert_eq!(
            word_sampler.map(|sampler| Text::of_words(sampler.sample(1))),
            id_sampler.map(|sampler| Text::of_ids(sampler.sample(1)))
        );
    }
    met
}

#[test]
fn ids_and_words_generate_alike() {
    let mut met = 0;
    for seed in 0..20 {
        let rng = &mut Rng::with_seed(seed);
        let corpus = random_corpus(rng);
        let Twins { ids, words } = Twins::train(corpus.k, &corpus.documents);
        let prompts = random_phrases(rng, &corpus, corpus.k + 2);
        let spelt = spell_each(&prompts);
        let id_batch = ids.prompt_each(&prompts);
        let word_batch = words.prompt_each(&spelt);

        met += assert_same_answers(&ids.start(), &words.start(), RARE_ID);
        for index in 0..prompts.len() {
            let token = corpus.tokens[rng.usize(..corpus.tokens.len())];
            met += assert_same_answers(&id_batch[index], &word_batch[index], token);

            let mut id_prompt = ids.prompt(&prompts[index]);
            let mut word_prompt = words.prompt(&spelt[index]);
            if rng.bool() {
                id_prompt = id_prompt.at_start();
                word_prompt = word_prompt.at_start();
            }
            if rng.bool() {
                id_prompt = id_prompt.back_off();
                word_prompt = word_prompt.back_off();
            }
            met += assert_same_answers(&id_prompt, &word_prompt, token);
        }
    }
    assert!(met > 2000, "only {met} texts were compared");
}

/// Passes a document of the form `x y x y` to each method that takes tokens: as a slice of tokens,
/// as a vector of them, and in batches.
fn assert_accepted<T: Token + ?Sized, W>(document: [W; 4])
where
    W: AsToken<T> + Clone + Sync,
{
    let mut trainer = CountTrainer::<T>::new(1).unwrap();
    trainer.extend(document.clone());
    trainer.end_document();
    trainer.add_document(document.to_vec());
    let run = document[..2].iter().cloned().map(Some);
    trainer.add_run(run, 10).unwrap();
    let model = trainer.finish().unwrap();

    let pair = &document[..2];
    assert_eq!(model.count(pair.to_vec()).unwrap(), 14);
    assert_eq!(model.count_each(&[pair]).unwrap(), [14]);
    assert_eq!(model.count_each(&[pair.to_vec()]).unwrap(), [14]);
    assert_eq!(model.quality(document.clone()).unwrap().weakest, 1..3);
    assert_eq!(model.quality_each(&[&document]).unwrap()[0].weakest, 1..3);
    assert_eq!(model.overlap(document.clone()), [2, 2, 2, 1]);
    assert_eq!(model.overlap_each(&[&document]), [[2, 2, 2, 1]]);
    assert_eq!(model.prompt(pair.to_vec()).endings(), 2);
    assert_eq!(model.prompt_each(&[pair])[0].endings(), 2);

    let model = CountModel::<T>::train(1, [document.clone()]).unwrap();
    assert_eq!(model.count(pair.to_vec()).unwrap(), 2);
}

#[test]
fn an_id_is_whatever_borrows_as_a_u32() {
    let ids = [7, 8, 7, 8];
    assert_accepted::<u32, u32>(ids);
    assert_accepted::<u32, &u32>(ids.each_ref());
    assert_accepted::<u32, Box<u32>>(ids.map(Box::new));

    // None of these needs a type to be named, and a bare number is taken as a `u32`.
    let vector: Vec<u32> = vec![7, 8];
    let slice: &[u32] = &vector;
    let model = Model::train(1, [[7, 8, 7, 8]]).unwrap();
    assert_eq!(model.count([7, 8]).unwrap(), 2);
    assert_eq!(model.count(7..=8).unwrap(), 2);
    assert_eq!(model.count(slice).unwrap(), 2);
    assert_eq!(model.count(&vector).unwrap(), 2);
    assert_eq!(model.count(slice.iter().rev()).unwrap(), 1);
    assert_eq!(model.count_each(&[[7, 8], [8, 7]]).unwrap(), [2, 1]);
    assert_eq!(model.count_each(&[slice]).unwrap(), [2]);
    assert_eq!(model.count_each(&[&vector]).unwrap(), [2]);
    assert_eq!(model.count(vector).unwrap(), 2);
}

#[test]
fn a_word_is_whatever_can_be_viewed_as_a_str() {
    let words = ["ebb", "flood", "ebb", "flood"];
    let strings = words.map(String::from);
    assert_accepted::<str, &str>(words);
    assert_accepted::<str, &&str>(words.each_ref());
    assert_accepted::<str, &String>(strings.each_ref());
    assert_accepted::<str, String>(strings.clone());
    assert_accepted::<str, Cow<str>>(words.map(Cow::from));
    assert_accepted::<str, Box<str>>(words.map(Box::from));

    // None of these needs a type to be named. Only a batch needs words that threads can share.
    let model = WordModel::train(1, ["ebb flood ebb flood".split(' ')]).unwrap();
    assert_eq!(model.count(&words[..2]).unwrap(), 2);
    assert_eq!(model.count(&strings[..2]).unwrap(), 2);
    assert_eq!(model.count([Rc::<str>::from("ebb")]).unwrap(), 2);
    assert_eq!(model.count_each(&[&strings[..2]]).unwrap(), [2]);

    let mut trainer = WordTrainer::new(1).unwrap();
    trainer.push(words[0]);
    trainer.push(&strings[1]);
    assert_eq!(trainer.finish().unwrap().count(&words[..2]).unwrap(), 1);
}

/// Words of every length from 0 to 40 bytes, each of which differs from another in as little as it
/// can: in one byte at any position, or in a NUL at its end.
fn near_twins() -> Vec<String> {
    let mut words = Vec::new();
    for filler in ["a", "\0"] {
        for len in 0..=40 {
            words.push(filler.repeat(len));
            for before in 0..len {
                for odd in ["\0", "\u{1}", "a", "b", "é"] {
                    if let Some(after) = (len - before).checked_sub(odd.len()) {
                        words.push(filler.repeat(before) + odd + &filler.repeat(after));
                    }
                }
            }
        }
    }
    words.sort();
    words.dedup();
    words
}

#[test]
fn words_of_every_length_are_told_apart() {
    let rng = &mut Rng::with_seed(1);

    // A quarter of the words never occur, and must not be mistaken for their twins that do.
    let counts: BTreeMap<String, u64> = near_twins()
        .into_iter()
        .map(|word| (word, rng.u64(..4)))
        .collect();
    let mut text = Vec::new();
    let mut tokens = Vec::new();
    for (word, &count) in &counts {
        text.extend(std::iter::repeat_n(word.as_str(), count as usize));
        if count > 0 {
            tokens.push(word.as_str());
        }
    }
    rng.shuffle(&mut text);

    // Each way to make a model comes by its index of words in its own way.
    let trained = WordModel::train(1, [&text]).unwrap();
    let (first, second) = text.split_at(text.len() / 2);
    let first = WordModel::train(1, [first]).unwrap();
    let second = WordModel::train(1, [second]).unwrap();
    let merged = first.merge(&second).unwrap();

    let phrases: Vec<[&String; 1]> = counts.keys().map(|word| [word]).collect();
    let expected: Vec<u64> = counts.values().copied().collect();
    for model in [
        written_and_read(&trained),
        imported(&trained),
        merged,
        trained,
    ] {
        assert_eq!(model.tokens().collect::<Vec<_>>(), tokens);
        for (word, &count) in &counts {
            assert_eq!(model.count([word]).unwrap(), count, "{word:?}");
        }
        assert_eq!(model.count_each(&phrases).unwrap(), expected);
    }
}

#[test]
fn models_and_trainers_show_the_names_that_users_know() {
    let Twins { ids, words } = Twins::train(1, &[vec![7, 8, 7]]);
    let fields = r#"{ k: 1, note: "", tokens: 2, runs: 4, .. }"#;
    assert_eq!(format!("{ids:?}"), format!("Model {fields}"));
    assert_eq!(format!("{words:?}"), format!("WordModel {fields}"));

    let trainer = WordTrainer::new(3).unwrap();
    assert_eq!(
        format!("{trainer:?}"),
        "WordTrainer { k: 3, tokens: 0, .. }"
    );
}
