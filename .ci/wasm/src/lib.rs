//! Uses each library on bare WebAssembly, with nothing imported. A failed assertion traps.

use kgram_model::{Constraints, Ends, LanguageModel, WordModel};
use min_append_sequence::{Blend, Epochs, Schedule};
use nextup_compose::{Composer, Options};
use prefix_ranker::{Query, Ranker, Typos};

/// How many words make a document.
const DOCUMENT_LEN: usize = 20;

#[unsafe(no_mangle)]
pub extern "C" fn check() {
    // There are so many words that the libraries would use threads, if this target had any.
    let words: Vec<String> = (0..60_000u64)
        .map(|n| format!("w{}", n * n % 4999))
        .collect();

    let model = train_and_store(&words);
    check_counts(&model, &words);
    check_continuations(&model);
    check_language_model(&model, &words);
    check_ranker(&words);
    check_composer(&model, &words);
    check_orders();
}

/// Returns a model of the words, after it has been written and read again.
fn train_and_store(words: &[String]) -> WordModel {
    let trained = WordModel::train(2, words.chunks(DOCUMENT_LEN)).unwrap();
    let mut stored = Vec::new();
    trained.write_to(&mut stored).unwrap();

    let model = WordModel::read_from(&stored[..]).unwrap();
    model.prepare();
    model
}

fn check_counts(model: &WordModel, words: &[String]) {
    let phrase = &words[..3];
    let occurrences = words
        .chunks(DOCUMENT_LEN)
        .flat_map(|document| document.windows(3))
        .filter(|&run| run == phrase)
        .count();
    assert_eq!(model.count(phrase).unwrap(), occurrences as u64);
}

fn check_continuations(model: &WordModel) {
    let constraints = Constraints::lengths(3..30).include("w25").finish();
    let best = model.start().best(&constraints).unwrap().unwrap();
    let sampler = model.start().sampler(&constraints).unwrap().unwrap();
    let sample = sampler.sample(1);

    let best_words: Vec<&str> = best.tokens().collect();
    let sampled_words: Vec<&str> = sample.tokens().collect();
    for words in [best_words, sampled_words] {
        assert!((3..30).contains(&words.len()));
        assert!(words.contains(&"w25"));
    }
    assert!(best.quality() >= sample.quality());
}

fn check_language_model(counts: &WordModel, words: &[String]) {
    let estimated = LanguageModel::estimate(counts, 0).unwrap();
    let mut stored = Vec::new();
    estimated.write_to(&mut stored).unwrap();
    let model = LanguageModel::open(stored).unwrap();

    let first_document = &words[..DOCUMENT_LEN];
    let seen = model.score(first_document, Ends::Both);
    let unseen = model.score(["w9", "x"], Ends::Both);
    assert_eq!(seen, estimated.score(first_document, Ends::Both));
    assert!(seen.perplexity() < unseen.perplexity());
}

fn check_ranker(words: &[String]) {
    let built = Ranker::builder().fold_loosely().build(words).unwrap();
    let mut stored = Vec::new();
    built.write_to(&mut stored).unwrap();
    let mut ranker = Ranker::builder().open(stored).unwrap();

    // Every word is one typo away from beginning with `x`, so the one that was used comes first.
    let picked = ranker.pick("W", 1000).unwrap().text().to_owned();
    let query = Query::new("x").typos(Typos::One);
    assert_eq!(ranker.search(query).next().unwrap().text(), picked);
}

/// The positions here are too large for this target's `usize`.
fn check_composer(counts: &WordModel, words: &[String]) {
    let model = LanguageModel::estimate(counts, 0).unwrap();
    let split = |text: &str, take: &mut dyn FnMut(&str)| take(text);
    let composer = Composer::new(Ranker::new(words).unwrap(), model, split, Options::new());
    let reading = &composer.convert(&words[..5].concat(), 1)[0];
    assert!(
        reading
            .words()
            .iter()
            .map(|word| &word.text)
            .eq(&words[..5])
    );
}

fn check_orders() {
    let far = 10u64.pow(15);
    let expected = [far / 10 * 7, far / 10 * 3];

    let blend = Blend::from_weights([7, 3]).unwrap();
    assert_eq!(blend.counts_after(far).unwrap().unwrap(), expected);

    let schedule = Schedule::from_weights([7, 3]).unwrap();
    assert_eq!(schedule.counts_after(far).unwrap().unwrap(), expected);

    let epochs = Epochs::new(far).unwrap();
    assert_eq!(epochs.row(far + 1), 1);
    assert!(epochs.shuffled(1).row(far + 1) < far);
}
