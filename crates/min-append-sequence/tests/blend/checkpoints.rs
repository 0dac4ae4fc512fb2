//! Stored blends, epochs, sources and methods.

use fastrand::Rng;
use min_append_sequence::{Blend, Epochs, Error, Method, Source};

use crate::pinned::staged;
use crate::plain::turns;
use crate::random::{random_plan, random_weights};

/// A value of each type that can be stored, as a release wrote them. The file must never change.
const GOLDEN: &str = include_str!("../golden/checkpoint-v1.json");

/// Stores a blend, and opens it again.
fn resume(blend: &Blend) -> Blend {
    let stored = serde_json::to_string(blend).unwrap();
    serde_json::from_str(&stored).unwrap()
}

#[test]
fn a_blend_goes_on_from_its_checkpoint() {
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let mut blend = random_plan(rng).blend();
        let first = rng.u64(..100).min(blend.total_picks().unwrap_or(u64::MAX));
        blend.forget_before(first);

        let mut resumed = resume(&blend);
        assert_eq!(
            turns(&resumed, first, 500),
            turns(&blend, first, 500),
            "seed {seed}"
        );
        assert_eq!(resumed.total_picks(), blend.total_picks());
        assert_eq!(resumed.counts_after(first), blend.counts_after(first));
        if first > 0 {
            assert_eq!(resumed.get(first - 1), Err(Error::Forgotten { first }));
        }

        // What each source is owed shows in how it takes to new weights.
        let position = first + rng.u64(..50);
        let weights = random_weights(rng, 40);
        assert_eq!(
            resumed.set_weights_from(position, weights.clone()),
            blend.set_weights_from(position, weights)
        );
        assert_eq!(turns(&resumed, first, 500), turns(&blend, first, 500));
    }
}

/// The types in the golden file, in its order.
type GoldenValues = (Blend, Epochs, [Source; 2], [Method; 4]);

/// Returns the values from which the golden file was written.
fn golden_values() -> GoldenValues {
    let mut blend = staged();
    blend.forget_before(12);
    let epochs = Epochs::new(10).unwrap().shuffled(7);
    let sources = [
        Source::new(3),
        Source::new(1).with_count(7).with_standing(2).with_cap(9),
    ];
    let methods = [
        Method::SainteLague,
        Method::DHondt,
        Method::HuntingtonHill,
        Method::Adams,
    ];
    (blend, epochs, sources, methods)
}

#[test]
fn a_stored_checkpoint_opens() {
    let (blend, epochs, sources, methods): GoldenValues = serde_json::from_str(GOLDEN).unwrap();
    let (expected_blend, expected_epochs, expected_sources, expected_methods) = golden_values();

    assert_eq!(turns(&blend, 12, 100), turns(&expected_blend, 12, 100));
    assert_eq!(blend.get(11), Err(Error::Forgotten { first: 12 }));
    assert_eq!(epochs, expected_epochs);
    assert_eq!(sources, expected_sources);
    assert_eq!(methods, expected_methods);
}

#[test]
fn a_checkpoint_is_written_as_the_stored_one_was() {
    let written = serde_json::to_string(&golden_values()).unwrap();
    assert_eq!(written, GOLDEN.trim_end());
}

/// Returns a checkpoint that starts at position 5, with sources of these weights.
fn checkpoint(weights: &[u64], changes: &str) -> String {
    let sources: Vec<String> = weights
        .iter()
        .map(|weight| format!(r#"{{"weight":{weight},"count":0,"cap":null,"owed":[0,0,0]}}"#))
        .collect();
    let sources = sources.join(",");
    format!(r#"{{"start":5,"sources":[{sources}],"changes":{changes},"forgotten":0}}"#)
}

#[test]
fn a_damaged_checkpoint_is_an_error() {
    for (stored, cause) in [
        (checkpoint(&[], "[]"), Error::NoSources),
        (
            checkpoint(&[u64::MAX, 1], "[]"),
            Error::WeightsOverflow { sum: 1 << 64 },
        ),
        (checkpoint(&[1], "[[4,[1]]]"), Error::Forgotten { first: 5 }),
        (checkpoint(&[1], "[[6,[0]]]"), Error::AllWeightsZero),
        (
            checkpoint(&[1, 1], "[[6,[1]]]"),
            Error::TooFewWeights {
                weights: 1,
                sources: 2,
            },
        ),
    ] {
        let message = serde_json::from_str::<Blend>(&stored)
            .unwrap_err()
            .to_string();
        assert!(message.starts_with(&cause.to_string()), "{message}");
    }

    let no_rows = serde_json::from_str::<Epochs>(r#"{"rows":0,"seed":1}"#);
    let message = no_rows.unwrap_err().to_string();
    assert!(message.contains("expected a nonzero u64"), "{message}");
}

#[test]
fn caps_that_are_never_reached_do_not_count_against_a_checkpoint() {
    // The checkpoint has all 100,101 sources from the start. With a stage for each of the 101 caps,
    // that would be too large.
    let capped = (10..111).map(|cap| Source::new(1).with_cap(cap));
    let mut blend = Blend::new(capped).unwrap();
    let only_added_sources = [vec![0; 101], vec![1; 100_000]].concat();
    blend.set_weights_from(1, only_added_sources).unwrap();

    assert_eq!(turns(&resume(&blend), 0, 50), turns(&blend, 0, 50));
}
