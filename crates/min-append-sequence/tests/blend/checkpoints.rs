use fastrand::Rng;
use min_append_sequence::{Blend, Epochs, Method, Source};

use crate::pinned::staged;
use crate::plain::{Plan, random_weights};
use crate::queries::pairs;

#[test]
fn a_blend_goes_on_from_its_checkpoint() {
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let mut blend = Plan::random(rng).blend();
        let first = rng.u64(..100).min(blend.total_picks().unwrap_or(u64::MAX));
        blend.forget_before(first);
        let mut resumed: Blend =
            serde_json::from_str(&serde_json::to_string(&blend).unwrap()).unwrap();
        assert_eq!(
            pairs(&resumed, first, 500),
            pairs(&blend, first, 500),
            "seed {seed}"
        );
        assert_eq!(
            resumed.counts_after(first / 2),
            blend.counts_after(first / 2)
        );

        let (position, weights) = (first + rng.u64(..50), random_weights(rng, 40));
        assert_eq!(
            resumed.set_weights_from(position, weights.clone()),
            blend.set_weights_from(position, weights)
        );
        assert_eq!(pairs(&resumed, first, 500), pairs(&blend, first, 500));
    }
}

/// The file must never change.
#[test]
fn a_stored_checkpoint_opens() {
    let stored = include_str!("../golden/checkpoint-v1.json");
    let (blend, epochs, sources, methods): (Blend, Epochs, [Source; 2], [Method; 4]) =
        serde_json::from_str(stored).unwrap();
    assert_eq!(pairs(&blend, 12, 100), pairs(&staged(), 12, 100));
    assert_eq!(epochs, Epochs::new(10).unwrap().shuffled(7));
    assert_eq!(
        sources,
        [
            Source::new(3),
            Source::new(1).with_count(7).with_standing(2).with_cap(9)
        ]
    );
    assert_eq!(
        methods,
        [
            Method::SainteLague,
            Method::DHondt,
            Method::HuntingtonHill,
            Method::Adams
        ]
    );
}

#[test]
fn a_damaged_checkpoint_is_an_error() {
    let source =
        |weight: u64| format!(r#"{{"weight":{weight},"count":0,"cap":null,"owed":[0,0,0]}}"#);
    for (sources, changes, cause) in [
        (String::new(), "", "at least one source"),
        (source(u64::MAX) + "," + &source(1), "", "64 bits"),
        (source(1), "[4,[1]]", "before position 5"),
    ] {
        let stored =
            format!(r#"{{"start":5,"sources":[{sources}],"changes":[{changes}],"forgotten":0}}"#);
        let error = serde_json::from_str::<Blend>(&stored)
            .unwrap_err()
            .to_string();
        assert!(error.contains(cause), "{error}");
    }
    assert!(serde_json::from_str::<Epochs>(r#"{"rows":0,"seed":1}"#).is_err());
}

#[test]
fn caps_that_are_never_reached_do_not_count_against_a_checkpoint() {
    let mut blend = Blend::new((0..101).map(|i| Source::new(1).with_cap(10 + i))).unwrap();
    blend
        .set_weights_from(1, [vec![0; 101], vec![1; 100_000]].concat())
        .unwrap();
    let resumed: Blend = serde_json::from_str(&serde_json::to_string(&blend).unwrap()).unwrap();
    assert_eq!(pairs(&resumed, 0, 50), pairs(&blend, 0, 50));
}
