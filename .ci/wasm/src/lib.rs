//! Uses each library on bare WebAssembly, with nothing imported. A failed assertion traps.

use kgram_model::{Constraints, Ends, LanguageModel, WordModel};
use min_append_sequence::{Blend, Epochs, Schedule};
use prefix_ranker::{Query, Ranker, Typos};

#[unsafe(no_mangle)]
pub extern "C" fn check() {
    let words = Vec::from_iter((0..60_000u64).map(|n| format!("w{}", n * n % 4999)));
    let (model, mut stored) = (WordModel::train(2, words.chunks(20)).unwrap(), Vec::new());
    model.write_to(&mut stored).unwrap();
    let model = WordModel::read_from(&stored[..]).unwrap();
    model.prepare();
    assert_eq!(
        model.count(&words[..3]).unwrap(),
        words
            .chunks(20)
            .flat_map(|line| line.windows(3))
            .filter(|run| *run == &words[..3])
            .count() as u64
    );
    let wanted = Constraints::lengths(3..30).include("w25").finish();
    assert!(model.start().best(&wanted).unwrap().is_some());
    assert!(
        model
            .start()
            .sampler(&wanted)
            .unwrap()
            .unwrap()
            .sample(1)
            .tokens()
            .any(|word| word == "w25")
    );

    let mut stored = Vec::new();
    LanguageModel::estimate(&model, 0)
        .unwrap()
        .write_to(&mut stored)
        .unwrap();
    let scorer = LanguageModel::open(stored).unwrap();
    let perplexity = |text: &[String]| scorer.score(text, Ends::Both).perplexity();
    assert!(perplexity(&words[..20]) < perplexity(&["w9".into(), "x".into()]));

    let mut stored = Vec::new();
    Ranker::builder()
        .fold_loosely()
        .build(&words)
        .unwrap()
        .write_to(&mut stored)
        .unwrap();
    let mut ranker = Ranker::builder().open(stored).unwrap();
    let picked = ranker.pick("W", 1000).unwrap().text().to_owned();
    assert_eq!(
        ranker
            .search(Query::new("x").typos(Typos::One))
            .next()
            .unwrap()
            .text(),
        picked
    );

    let (far, counts) = (
        10u64.pow(15),
        Some(vec![7 * 10u64.pow(14), 3 * 10u64.pow(14)]),
    );
    assert_eq!(
        Blend::from_weights([7, 3])
            .unwrap()
            .counts_after(far)
            .unwrap(),
        counts
    );
    assert_eq!(
        Schedule::from_weights([7, 3])
            .unwrap()
            .counts_after(far)
            .unwrap(),
        counts
    );
    assert!(Epochs::new(far).unwrap().shuffled(1).row(far + 1) < far);
}
