//! An estimate within a budget against one in memory.

use fastrand::Rng;
use kgram_model::lm::{Estimator, StreamEstimator};
use kgram_model::{Error, MAX_ORDER, WordModel};

use super::options::random_thresholds;
use super::{listed_ngrams, random_sentences, stored, vocabulary};

/// It holds the words of these tests, but only some of their runs.
const SMALL_BUDGET: usize = 150_000;
const LARGE_BUDGET: usize = 1 << 30;

fn begin(estimator: &Estimator, k: usize, memory: usize) -> StreamEstimator {
    estimator
        .stream(k, memory, env!("CARGO_TARGET_TMPDIR"))
        .unwrap()
}

#[test]
fn every_form_has_the_bytes_of_an_estimate_in_memory_at_any_budget() {
    for seed in 0..24 {
        println!("seed {seed}");
        let rng = &mut Rng::with_seed(seed);
        let k = [1, 2, 4, MAX_ORDER - 1][rng.usize(..4)];
        let words = vocabulary([1, 5, 300][rng.usize(..3)]);
        let sentence_count = [1, 30, 12_000][rng.usize(..3)];
        let corpus = random_sentences(rng, &words, sentence_count);
        let mut estimator = Estimator::new().prune(&random_thresholds(rng, k)).unwrap();
        if rng.u8(..3) == 0 {
            estimator = estimator.vocabulary(words.iter().step_by(2));
        }
        let counts = WordModel::train(k, &corpus).unwrap();
        let expected = estimator.estimate(&counts).unwrap();

        let of_text = |memory| {
            let mut stream = begin(&estimator, k, memory);
            for sentence in &corpus {
                stream.add_sentence(sentence).unwrap();
            }
            stream.finish().unwrap()
        };
        assert!(stored(&of_text(LARGE_BUDGET).into_model().unwrap()) == stored(&expected));

        let mut of_runs = begin(&estimator, k, SMALL_BUDGET);
        for (run, count) in counts.runs() {
            of_runs.add_run(run, count).unwrap();
        }
        let compact = stored(&expected.to_compact().unwrap());
        for estimate in [
            of_text(SMALL_BUDGET),
            of_text(LARGE_BUDGET),
            of_runs.finish().unwrap(),
        ] {
            assert!(estimate.fallback_orders().eq(expected.fallback_orders()));
            let mut file = Vec::new();
            estimate.write_compact(&mut file).unwrap();
            assert!(file == compact);
        }

        let mut unseen = listed_ngrams(&expected).into_iter();
        let visited = of_text(SMALL_BUDGET).visit_ngrams(|terms, probability, backoff| {
            let ngram = unseen.next().unwrap();
            assert_eq!(terms, ngram.terms);
            assert_eq!(
                (probability, backoff),
                (ngram.log10_probability, ngram.log10_backoff)
            );
            Ok::<(), Error>(())
        });
        visited.unwrap();
        assert_eq!(unseen.next(), None);
    }
}

#[test]
fn what_cannot_keep_to_the_budget_is_refused() {
    let mut stream = begin(&Estimator::new(), 2, SMALL_BUDGET);
    let outcome = stream.add_sentence(vocabulary(10_000));
    assert!(matches!(outcome, Err(Error::VocabularyTooLarge { .. })));

    let words = vocabulary(300);
    let corpus = random_sentences(&mut Rng::with_seed(1), &words, 5000);
    let build = |memory| {
        let mut stream = begin(&Estimator::new(), 2, memory);
        for sentence in &corpus {
            stream.add_sentence(sentence).unwrap();
        }
        stream.finish().unwrap().into_model()
    };
    let Err(Error::ModelTooLarge { needed }) = build(SMALL_BUDGET) else {
        panic!("the fast form should not fit");
    };
    assert_eq!(build(needed as usize).unwrap().order(), 3);
}

#[test]
fn no_words_bad_runs_and_a_missing_folder_are_errors() {
    let mut stream = begin(&Estimator::new(), 2, SMALL_BUDGET);
    let too_short = stream.add_run([Some("a"), Some("b")], 1);
    assert!(matches!(too_short, Err(Error::RunLength { .. })));
    let gap = stream.add_run([Some("a"), None, Some("b")], 1);
    assert!(matches!(gap, Err(Error::MisplacedPadding { .. })));
    assert!(matches!(stream.finish(), Err(Error::NoDocuments)));

    let outcome = Estimator::new().stream(2, SMALL_BUDGET, "no/such/folder");
    assert!(matches!(outcome, Err(Error::TemporaryFile { .. })));
}
