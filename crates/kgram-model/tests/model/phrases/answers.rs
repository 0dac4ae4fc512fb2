//! Compares all five questions with brute force, on corpora of few distinct tokens.

use std::cmp::Reverse;

use fastrand::Rng;
use kgram_model::phrases::{Occurrence, Shard, ShardBuilder};
use kgram_model::{Error, PhraseIndex, Token};

use super::plain::{Corpus, Place, runs};

const WORDS: [&str; 6] = ["b", "", "é", "a", "a word too long for a slot", "ab"];
const IDS: [u32; 6] = [7, 0, u32::MAX, 3, 70_000, 8];

type Documents<R> = Vec<Vec<Vec<R>>>;

/// Returns a text that often repeats itself, or a part of an earlier one.
fn random_text<R: Copy>(rng: &mut Rng, tokens: &[R], earlier: &[R], len: usize) -> Vec<R> {
    let mut text = Vec::new();
    while text.len() < len {
        match rng.u8(..8) {
            0 if !earlier.is_empty() => {
                let start = rng.usize(..earlier.len());
                text.extend(earlier[start..].iter().take(rng.usize(..120)));
            }
            1 if !text.is_empty() => {
                let period = rng.usize(1..=text.len().min(4));
                for _ in 0..rng.usize(..40) {
                    text.push(text[text.len() - period]);
                }
            }
            _ => text.push(tokens[rng.usize(..tokens.len())]),
        }
    }
    text.truncate(len);
    text
}

fn random_documents<R: Copy>(rng: &mut Rng, tokens: &[R]) -> Documents<R> {
    let mut all = Vec::new();
    let mut documents = Vec::new();
    for _ in 0..rng.usize(..90) {
        let mut passages = Vec::new();
        for _ in 0..[1, 1, 1, 3][rng.usize(..4)] {
            let longest = [0, 3, 20, 100][rng.usize(..4)];
            let len = rng.usize(..=longest);
            let passage = random_text(rng, tokens, &all, len);
            all.extend(&passage);
            passages.push(passage);
        }
        documents.push(passages);
    }
    documents
}

fn id_of(number: u64) -> Option<String> {
    (number % 3 == 1).then(|| format!("№{number}"))
}

/// Builds shards within a budget, and opens each from its bytes.
fn build<T: Token + ?Sized>(
    documents: &Documents<T::Ref<'static>>,
    memory: usize,
) -> PhraseIndex<T> {
    let mut shards = Vec::new();
    let mut builder = ShardBuilder::<T, _>::new(memory, |shard| {
        let mut file = Vec::new();
        shard.write_to(&mut file)?;
        let opened = Shard::open(file)?;
        opened.check()?;
        shards.push(opened);
        Ok(())
    });
    for (number, passages) in (0..).zip(documents) {
        for (index, passage) in passages.iter().enumerate() {
            if index > 0 {
                builder.end_passage().unwrap();
            }
            for &token in passage {
                builder.push(token).unwrap();
            }
        }
        builder.end_document(id_of(number).as_deref()).unwrap();
    }
    builder.finish().unwrap();
    PhraseIndex::new(shards)
}

fn place_of<T: Token + ?Sized>(found: Occurrence<T>) -> Place {
    let document = found.document();
    assert_eq!(document.id(), id_of(document.number()).as_deref());
    (document.number(), found.position())
}

/// The index is leaked, so that its tokens have the same type as those of the documents.
fn compare<T: Token + ?Sized>(
    seed: u64,
    tokens: [T::Ref<'static>; 6],
    budgets: [usize; 2],
) -> usize {
    let rng = &mut Rng::with_seed(seed);
    let known = &tokens[..rng.usize(1..=5)];
    let documents = random_documents(rng, known);
    let plain = Corpus::new(&documents);
    let all = documents.concat().concat();

    let mut most_shards = 0;
    for memory in budgets {
        let index: &'static _ = Box::leak(Box::new(build::<T>(&documents, memory)));
        most_shards = most_shards.max(index.shards().len());
        for (number, passages) in (0..).zip(&documents) {
            let document = index.document(number).unwrap();
            assert_eq!(document.tokens().collect::<Vec<_>>(), passages.concat());
            assert_eq!(document.token_count(), passages.concat().len());
        }
        assert!(index.document(documents.len() as u64).is_none());

        let mut texts = Vec::new();
        for _ in 0..40 {
            let longest = [3, 8, 90][rng.usize(..3)];
            let len = rng.usize(..=longest);
            let mut text = random_text(rng, &tokens[..known.len() + 1], &all, len);
            if rng.bool() && all.len() > len {
                text = all[rng.usize(..all.len() - len)..][..len].to_vec();
            }
            compare_phrase(rng, index, &plain, &text);
            compare_match(rng, index, &plain, &text);
            texts.push(text);
        }
        let counts: Vec<u64> = texts.iter().map(|text| index.count(text)).collect();
        assert_eq!(index.count_each(&texts), counts);
        for (text, found) in texts.iter().zip(index.match_each(&texts, 3)) {
            assert_eq!(found.covered, index.match_text(text, 3).covered);
        }
        compare_repeats(index, &plain);
    }
    most_shards
}

fn compare_phrase<T: Token + ?Sized>(
    rng: &mut Rng,
    index: &'static PhraseIndex<T>,
    plain: &Corpus<T::Ref<'static>>,
    phrase: &[T::Ref<'static>],
) {
    let around = rng.usize(..4);
    let mut places = plain.find(phrase, around);
    assert_eq!(index.count(phrase), places.len() as u64, "{phrase:?}");

    let most = [0, 1, 7, usize::MAX][rng.usize(..4)];
    places.truncate(most);
    let found = index.find(phrase, most).into_iter();
    let found: Vec<_> = found
        .map(|found| (place_of(found), found.around(around).collect()))
        .collect();
    assert_eq!(found, places, "{phrase:?}");

    let next = index.next(phrase);
    assert_eq!(
        (next.ending_len, next.followers, next.ends),
        plain.next(phrase),
        "{phrase:?}"
    );
}

fn compare_match<T: Token + ?Sized>(
    rng: &mut Rng,
    index: &'static PhraseIndex<T>,
    plain: &Corpus<T::Ref<'static>>,
    text: &[T::Ref<'static>],
) {
    let least_len = rng.usize(1..20);
    let found = index.match_text(text, least_len);
    let phrases = plain.phrases_of(text);
    let long_enough = phrases.iter().filter(|phrase| phrase.len() >= least_len);
    assert_eq!(
        found.covered,
        runs(long_enough.cloned().flatten().collect()),
        "{text:?}"
    );

    let filled = phrases.into_iter().filter(|phrase| !phrase.is_empty());
    let longest = filled.min_by_key(|phrase| Reverse(phrase.len()));
    let expected = longest.map(|phrase| (plain.find(&text[phrase.clone()], 0)[0].0, phrase));
    let found = found
        .longest
        .map(|phrase| (place_of(phrase.source), phrase.positions));
    assert_eq!(found, expected, "{text:?}");
}

fn compare_repeats<T: Token + ?Sized>(index: &PhraseIndex<T>, plain: &Corpus<T::Ref<'static>>) {
    // The least budget that will do takes the shards in the most batches.
    let least_memory = match index.repeats(1, 0) {
        Err(Error::TooLittleMemory { needed, .. }) => needed,
        _ => 0,
    };
    for window_len in [1, 2, 4, 5, 12, 60] {
        for memory in [least_memory, 2 * least_memory, usize::MAX] {
            let repeats = index
                .repeats(window_len, memory)
                .unwrap()
                .map(Result::unwrap);
            let found: Vec<_> = repeats
                .map(|repeat| (repeat.document.number(), repeat.positions))
                .collect();
            assert_eq!(found, plain.repeats(window_len), "{window_len} {memory}");
        }
    }
}

#[test]
fn an_index_of_words_agrees_with_brute_force_at_one_shard_and_at_many() {
    let shards = (0..40).map(|seed| compare::<str>(seed, WORDS, [usize::MAX, 4000]));
    assert!(shards.max() > Some(5));
}

#[test]
fn an_index_of_ids_agrees_with_brute_force_at_one_shard_and_at_many() {
    let dense = (0..20).map(|seed| compare::<u32>(seed, [1, 0, 2, 3, 4, 5], [usize::MAX, 3500]));
    assert!(dense.max() > Some(5));
    let sparse = (20..40).map(|seed| compare::<u32>(seed, IDS, [usize::MAX, 22_500]));
    assert!(sparse.max() > Some(2));
}

/// Each size takes another width of symbol, or another number of them to a sample.
#[test]
fn vocabularies_around_the_limit_of_two_bytes_agree_with_brute_force() {
    for vocabulary_len in [255, 65_535, 65_536] {
        let rng = &mut Rng::with_seed(vocabulary_len.into());
        let frequent = [0, vocabulary_len - 2, vocabulary_len - 1];
        let text = random_text(rng, &frequent, &[], 3000);
        let documents = vec![vec![(0..vocabulary_len).collect()], vec![text.clone()]];
        let index: &'static _ = Box::leak(Box::new(build::<u32>(&documents, usize::MAX)));
        let plain = Corpus::new(&documents);
        for len in 1..40 {
            let start = rng.usize(..2900);
            compare_phrase(rng, index, &plain, &text[start..start + len]);
        }
        compare_repeats(index, &plain);
    }
}
