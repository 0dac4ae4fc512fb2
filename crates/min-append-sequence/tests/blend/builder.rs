//! A builder, against a blend that is changed in place.

use fastrand::Rng;
use min_append_sequence::{Blend, BlendBuilder};

use crate::plain::turns;
use crate::random::random_plan;

#[test]
fn a_builder_gives_the_blend_and_the_errors_that_changes_in_place_do() {
    let mut refusals = 0;
    for seed in 0..800 {
        let rng = &mut Rng::with_seed(seed);
        let mut plan = random_plan(rng);
        if rng.bool() {
            rng.shuffle(&mut plan.changes);
        }

        let mut blend = Blend::new(plan.sources.clone()).unwrap();
        let mut builder = BlendBuilder::new(plan.sources).unwrap();
        for change in plan.changes {
            let expected = blend.set_weights_from(change.position, change.weights.clone());
            let outcome = builder.set_weights_from(change.position, change.weights);
            assert_eq!(outcome, expected, "seed {seed}");
            refusals += usize::from(expected.is_err());
        }

        let built = builder.build().unwrap();
        assert_eq!(
            turns(&built, 0, 1000),
            turns(&blend, 0, 1000),
            "seed {seed}"
        );
        assert_eq!(built.total_picks(), blend.total_picks(), "seed {seed}");
        #[cfg(feature = "serde")]
        assert_eq!(
            serde_json::to_string(&built).unwrap(),
            serde_json::to_string(&blend).unwrap()
        );
    }
    assert!((100..5000).contains(&refusals), "{refusals}");
}
