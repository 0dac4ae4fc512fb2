//! Every query of a blend, against the written order and against the other queries.

use fastrand::Rng;
use min_append_sequence::{Blend, Error, Source};

use crate::plain::{Plan, Turn, turn_at, turns};
use crate::random::{random_plan, random_weights};

/// How far the written order is followed.
const PICKS: u64 = 400;

#[test]
fn every_query_agrees_with_the_written_order() {
    let mut blends_that_end = 0;
    for seed in 0..400 {
        let plan = random_plan(&mut Rng::with_seed(seed));
        let blend = plan.blend();
        let expected = plan.simulate(PICKS);
        assert_eq!(turns(&blend, 0, PICKS as usize), expected, "seed {seed}");

        let final_counts = check_each_position(&blend, &plan, &expected);
        check_strides(&blend, &expected);
        if expected.len() < PICKS as usize {
            check_end(&blend, &expected, &final_counts);
            blends_that_end += 1;
        } else {
            assert!(blend.total_picks().is_none_or(|total| total >= PICKS));
        }
    }
    assert!((50..350).contains(&blends_that_end), "{blends_that_end}");
}

/// Asks every question about each of the expected picks. Returns the counts after all of them.
fn check_each_position(blend: &Blend, plan: &Plan, expected: &[Turn]) -> Vec<u64> {
    // Sources that are added later start from 0.
    let mut counts: Vec<u64> = plan.sources.iter().map(Source::count).collect();
    let starting_counts = blend.counts_after(0).unwrap().unwrap();
    counts.resize(starting_counts.len().max(counts.len()), 0);
    assert_eq!(starting_counts, counts);

    for (position, &next) in (0..).zip(expected) {
        let pick = blend.get(position).unwrap().unwrap();
        assert_eq!(pick.position, position);
        assert_eq!(Turn::from(pick), next);
        assert_eq!(blend.picks(position).unwrap().next(), Some(pick));
        assert_eq!(
            blend.position_of(next.source, next.turn),
            Ok(Some(position))
        );

        counts[next.source] += 1;
        assert_eq!(blend.counts_after(position + 1), Ok(Some(counts.clone())));
    }
    counts
}

/// Skips through the picks, which makes the iterator jump.
fn check_strides(blend: &Blend, expected: &[Turn]) {
    for stride in [2, 7, 90] {
        let picks = blend.picks(3).unwrap().step_by(stride);
        let found: Vec<Turn> = picks
            .take_while(|pick| pick.position < PICKS)
            .map(Turn::from)
            .collect();
        let wanted: Vec<Turn> = expected.iter().copied().skip(3).step_by(stride).collect();
        assert_eq!(found, wanted, "stride {stride}");
    }
}

/// Checks that the blend has nothing beyond the expected picks.
fn check_end(blend: &Blend, expected: &[Turn], final_counts: &[u64]) {
    let end = expected.len() as u64;
    assert_eq!(blend.total_picks(), Some(end));
    assert_eq!(blend.get(end), Ok(None));
    assert_eq!(blend.counts_after(end + 1), Ok(None));
    assert_eq!(blend.picks(end + 5).unwrap().last(), None);

    let all = blend.picks(0).unwrap();
    assert_eq!(all.size_hint(), (expected.len(), Some(expected.len())));
    assert_eq!(all.clone().count(), expected.len());
    assert_eq!(all.last().map(Turn::from), expected.last().copied());

    for (source, &count) in final_counts.iter().enumerate() {
        assert_eq!(blend.position_of(source, count), Ok(None));
    }
}

#[test]
fn the_largest_weights_and_positions_are_exact() {
    let rng = &mut Rng::with_seed(1);
    let mut all_weights = vec![
        vec![u64::MAX - 1, 1],
        vec![1 << 63, (1 << 63) - 1],
        vec![u64::MAX],
        vec![1, 2],
    ];
    for sources in 1..60 {
        all_weights.push(random_weights(rng, sources));
    }

    for weights in all_weights {
        let blend = Blend::from_weights(weights.clone()).unwrap();
        for from in [u64::MAX - 40, (1 << 63) - 20, rng.u64(..u64::MAX - 40)] {
            let positions = from..from + 40;
            let expected: Vec<Turn> = positions
                .clone()
                .map(|position| turn_at(&weights, position))
                .collect();
            assert_eq!(turns(&blend, from, 40), expected);

            for (position, Turn { source, turn }) in positions.zip(expected) {
                assert_eq!(blend.position_of(source, turn), Ok(Some(position)));
                assert_eq!(blend.counts_after(position).unwrap().unwrap()[source], turn);
            }
        }

        let last = blend.picks(0).unwrap().last().unwrap();
        assert_eq!(last.position, u64::MAX - 1);
        assert_eq!(Turn::from(last), turn_at(&weights, u64::MAX - 1));
        assert_eq!(blend.get(u64::MAX), Ok(None));
        assert_eq!(blend.picks(u64::MAX - 2).unwrap().count(), 2);
    }
}

#[test]
fn far_stages_and_caps_agree_with_stepping() {
    for seed in 0..100 {
        let rng = &mut Rng::with_seed(seed);
        let caps: Vec<u64> = (0..rng.usize(1..12)).map(|_| rng.u64(1..1 << 60)).collect();
        let weights = random_weights(rng, caps.len());
        let sources = weights
            .iter()
            .zip(&caps)
            .map(|(&weight, &cap)| Source::new(weight).with_cap(cap));
        let mut blend = Blend::new(sources).unwrap();

        let change = rng.u64(..blend.total_picks().unwrap());
        let new_weights = random_weights(rng, caps.len());
        blend.set_weights_from(change, new_weights.clone()).unwrap();
        check_steps_around(&blend, change, &caps);

        // Every source that has a weight in the end goes on to its cap.
        for (source, &cap) in caps.iter().enumerate() {
            match blend.position_of(source, cap - 1).unwrap() {
                Some(last_turn) => check_steps_around(&blend, last_turn, &caps),
                None => assert_eq!(new_weights[source], 0),
            }
        }
    }
}

/// Steps across the start of a stage, and compares each pick with what the other queries say.
fn check_steps_around(blend: &Blend, position: u64, caps: &[u64]) {
    let from = position.saturating_sub(30);
    let until = (from + 60).min(blend.total_picks().unwrap());
    let mut counts = blend.counts_after(from).unwrap().unwrap();
    assert_eq!(counts.iter().sum::<u64>(), from);

    let mut picks = blend.picks(from).unwrap();
    for position in from..until {
        let pick = picks.next().unwrap();
        assert_eq!(pick.turn, counts[pick.source]);
        assert!(pick.turn < caps[pick.source]);
        assert_eq!(blend.get(position), Ok(Some(pick)));
        assert_eq!(
            blend.position_of(pick.source, pick.turn),
            Ok(Some(position))
        );
        counts[pick.source] += 1;
    }
    assert_eq!(blend.counts_after(until), Ok(Some(counts)));
}

#[test]
fn forgetting_changes_no_later_pick() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let mut whole = random_plan(rng).blend();
        let first = rng.u64(..200).min(whole.total_picks().unwrap_or(u64::MAX));

        let mut short = whole.clone();
        short.forget_before(first);
        // What is forgotten does not come back.
        short.forget_before(0);
        assert_eq!(turns(&short, first, 200), turns(&whole, first, 200));
        assert_eq!(short.counts_after(first), whole.counts_after(first));

        let forgotten = Some(Error::Forgotten { first });
        for position in 0..first {
            let pick = whole.get(position).unwrap().unwrap();
            assert_eq!(short.get(position).err(), forgotten);
            assert_eq!(short.picks(position).err(), forgotten);
            assert_eq!(short.counts_after(position).err(), forgotten);
            assert_eq!(short.position_of(pick.source, pick.turn).err(), forgotten);
            assert_eq!(short.set_weights_from(position, [1; 40]).err(), forgotten);
        }

        let weights = random_weights(rng, 40);
        whole.set_weights_from(first, weights.clone()).unwrap();
        short.set_weights_from(first, weights).unwrap();
        assert_eq!(turns(&short, first, 200), turns(&whole, first, 200));
    }
}

#[test]
fn forgetting_frees_all_stages_but_the_one_that_leads_up_to_it() {
    let mut blend = Blend::from_weights([1, 1]).unwrap();
    for position in 1..10 {
        blend.set_weights_from(position, [position + 1, 1]).unwrap();
    }
    blend.forget_before(8);
    assert_eq!(
        format!("{blend:?}"),
        "Blend { sources: 2, stages: 3, total_picks: None, .. }"
    );
}

#[test]
fn the_same_shares_change_nothing_and_earlier_weights_replace_later_ones() {
    let unchanged = Blend::from_weights([9000, 990, 10]).unwrap();
    let mut blend = unchanged.clone();
    blend.set_weights_from(5000, [1, 1, 1]).unwrap();
    assert_ne!(turns(&blend, 5000, 10), turns(&unchanged, 5000, 10));

    for batch in 0..40 {
        let same_shares = [900, 99, 1].map(|weight| weight * (batch + 1));
        blend.set_weights_from(batch * 256, same_shares).unwrap();
    }
    assert_eq!(turns(&blend, 0, 20_000), turns(&unchanged, 0, 20_000));
}

#[test]
fn a_thousand_capped_sources_fit() {
    let caps: Vec<u64> = (1..=1000).map(|number| number * 1000).collect();
    let sources = (1..)
        .zip(&caps)
        .map(|(number, &cap)| Source::new(number % 37 + 1).with_cap(cap));
    let blend = Blend::new(sources).unwrap();
    assert_eq!(blend.total_picks(), Some(500_500_000));
    assert_eq!(blend.counts_after(500_500_000), Ok(Some(caps)));
}

#[test]
fn bad_sources_are_errors() {
    assert_eq!(Blend::new([]).unwrap_err(), Error::NoSources);
    assert_eq!(Blend::from_weights([0]).unwrap_err(), Error::AllWeightsZero);
    assert_eq!(
        Blend::from_weights([u64::MAX, 1]).unwrap_err(),
        Error::WeightsOverflow { sum: 1 << 64 }
    );
}

/// Returns a blend of three picks: the turns 2, 3 and 4 of its first source.
fn three_picks() -> Blend {
    Blend::new([Source::new(1).with_count(2).with_cap(5), Source::new(0)]).unwrap()
}

#[test]
fn bad_weights_are_errors_and_change_nothing() {
    let mut blend = three_picks();
    assert_eq!(
        blend.set_weights_from(4, [1, 1]),
        Err(Error::EndsBefore {
            position: 4,
            picks: 3
        })
    );
    assert_eq!(
        blend.set_weights_from(1, [1]),
        Err(Error::TooFewWeights {
            weights: 1,
            sources: 2
        })
    );
    assert_eq!(
        blend.set_weights_from(1, [0, 0]),
        Err(Error::AllWeightsZero)
    );
    assert_eq!(
        blend.set_weights_from(1, [u64::MAX, 2]),
        Err(Error::WeightsOverflow { sum: (1 << 64) + 1 })
    );
    assert_eq!(
        turns(&blend, 0, 9),
        [2, 3, 4].map(|turn| Turn { source: 0, turn })
    );
}

#[test]
fn a_turn_that_never_comes_has_no_position() {
    let blend = three_picks();
    assert_eq!(
        blend.position_of(0, 1),
        Ok(None),
        "within the starting count"
    );
    assert_eq!(blend.position_of(0, 5), Ok(None), "beyond the cap");
    assert_eq!(blend.position_of(1, 0), Ok(None), "of weight 0");
    assert_eq!(
        blend.position_of(2, 0),
        Err(Error::UnknownSource {
            index: 2,
            sources: 2
        })
    );

    let endless = Blend::from_weights([1, 1]).unwrap();
    assert_eq!(
        endless.position_of(1, 1 << 63),
        Err(Error::PositionOverflow {
            index: 1,
            turn: 1 << 63
        })
    );
}

#[test]
fn too_many_stages_are_an_error_and_change_nothing() {
    let mut blend = Blend::from_weights([1, 1]).unwrap();
    for position in 1..1000 {
        blend.set_weights_from(position, [position + 1, 1]).unwrap();
    }
    let before = blend.clone();

    let too_many = Error::TooManyStages {
        stages: 1001,
        sources: 10_000,
    };
    assert_eq!(blend.set_weights_from(1000, [1; 10_000]), Err(too_many));
    assert_eq!(blend.counts_after(0), Ok(Some(vec![0, 0])));
    assert_eq!(turns(&blend, 0, 3000), turns(&before, 0, 3000));

    // With one stage fewer, that is exactly the limit.
    assert_eq!(blend.set_weights_from(999, [1; 10_000]), Ok(()));
}
