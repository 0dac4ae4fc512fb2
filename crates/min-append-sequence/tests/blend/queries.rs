use fastrand::Rng;
use min_append_sequence::{Blend, Error, Pick, Source, weights_from_shares};

use crate::plain::{Plan, pick_at, random_weights};

const PICKS: u64 = 400;

fn pair(pick: Pick) -> (usize, u64) {
    (pick.source, pick.turn)
}

pub(crate) fn pairs(blend: &Blend, from: u64, len: usize) -> Vec<(usize, u64)> {
    blend.picks(from).unwrap().take(len).map(pair).collect()
}

#[test]
fn every_query_agrees_with_the_written_order() {
    for seed in 0..400 {
        let rng = &mut Rng::with_seed(seed);
        let plan = Plan::random(rng);
        let (blend, expected) = (plan.blend(), plan.simulate(PICKS));
        assert_eq!(pairs(&blend, 0, PICKS as usize), expected, "seed {seed}");

        let mut counts = blend.counts_after(0).unwrap().unwrap();
        assert!(
            plan.sources
                .iter()
                .map(Source::count)
                .eq(counts[..plan.sources.len()].to_vec())
        );
        for (position, &(source, turn)) in (0..).zip(&expected) {
            assert_eq!(
                blend.get(position),
                Ok(blend.picks(position).unwrap().next())
            );
            assert_eq!(blend.get(position).unwrap().map(pair), Some((source, turn)));
            assert_eq!(blend.position_of(source, turn), Ok(Some(position)));
            counts[source] += 1;
            assert_eq!(
                blend.counts_after(position + 1).unwrap().as_ref(),
                Some(&counts)
            );
        }
        for stride in [2, 7, 90] {
            let picks = blend
                .picks(3)
                .unwrap()
                .step_by(stride)
                .take_while(|p| p.position < PICKS);
            assert!(
                picks
                    .map(pair)
                    .eq(expected.iter().copied().skip(3).step_by(stride))
            );
        }
        let end = Some(expected.len() as u64).filter(|&end| end < PICKS);
        assert_eq!(blend.total_picks().filter(|&end| end < PICKS), end);
        if let Some(end) = end {
            assert_eq!(
                (blend.get(end), blend.counts_after(end + 1)),
                (Ok(None), Ok(None))
            );
            assert_eq!(
                blend.picks(0).unwrap().last().map(pair),
                expected.last().copied()
            );
            assert_eq!(blend.picks(0).unwrap().count(), expected.len());
            assert_eq!(blend.picks(end + 5).unwrap().last(), None);
            for (source, &count) in counts.iter().enumerate() {
                assert_eq!(blend.position_of(source, count), Ok(None));
            }
        }
    }
}

#[test]
fn the_largest_weights_and_positions_are_exact() {
    let rng = &mut Rng::with_seed(1);
    let edges = [
        vec![u64::MAX - 1, 1],
        vec![1 << 63, (1 << 63) - 1],
        vec![u64::MAX],
        vec![1, 2],
    ];
    for weights in edges
        .into_iter()
        .chain((1..60).map(|len| random_weights(&mut Rng::with_seed(len as u64), len)))
    {
        let blend = Blend::from_weights(weights.clone()).unwrap();
        for from in [u64::MAX - 40, (1 << 63) - 20, rng.u64(..u64::MAX - 40)] {
            let expected: Vec<_> = (from..from + 40).map(|at| pick_at(&weights, at)).collect();
            assert_eq!(pairs(&blend, from, 40), expected);
            for (position, (source, turn)) in (from..from + 40).zip(expected) {
                assert_eq!(blend.position_of(source, turn), Ok(Some(position)));
                assert_eq!(blend.counts_after(position).unwrap().unwrap()[source], turn);
            }
        }
        assert_eq!(
            (
                blend.get(u64::MAX),
                blend.picks(u64::MAX - 2).unwrap().count()
            ),
            (Ok(None), 2)
        );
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
            .map(|(&w, &cap)| Source::new(w).with_cap(cap));
        let mut blend = Blend::new(sources).unwrap();
        let change = rng.u64(..blend.total_picks().unwrap());
        blend
            .set_weights_from(change, random_weights(rng, caps.len()))
            .unwrap();
        let last_turns = (0..caps.len()).filter_map(|i| blend.position_of(i, caps[i] - 1).unwrap());
        for from in last_turns
            .chain([change])
            .map(|edge| edge.saturating_sub(30))
        {
            let mut counts = blend.counts_after(from).unwrap().unwrap();
            assert_eq!(counts.iter().sum::<u64>(), from);
            for pick in blend.picks(from).unwrap().take(60) {
                assert!(pick.turn == counts[pick.source] && pick.turn < caps[pick.source]);
                assert_eq!(blend.get(pick.position), Ok(Some(pick)));
                assert_eq!(
                    blend.position_of(pick.source, pick.turn),
                    Ok(Some(pick.position))
                );
                counts[pick.source] += 1;
            }
        }
    }
}

#[test]
fn forgetting_changes_no_later_pick() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let mut whole = Plan::random(rng).blend();
        let first = rng.u64(..200).min(whole.total_picks().unwrap_or(u64::MAX));
        let mut short = whole.clone();
        short.forget_before(first);
        short.forget_before(0);
        assert_eq!(pairs(&short, first, 200), pairs(&whole, first, 200));
        for pick in whole.picks(0).unwrap().take(first as usize) {
            assert_eq!(short.get(pick.position), Err(Error::Forgotten { first }));
            assert_eq!(
                short.position_of(pick.source, pick.turn),
                Err(Error::Forgotten { first })
            );
        }
        let weights = random_weights(rng, 40);
        whole.set_weights_from(first, weights.clone()).unwrap();
        short.set_weights_from(first, weights).unwrap();
        assert_eq!(pairs(&short, first, 200), pairs(&whole, first, 200));
    }
}

#[test]
fn the_same_shares_change_nothing_and_earlier_weights_replace_later_ones() {
    let plain = Blend::from_weights([9000, 990, 10]).unwrap();
    let mut blend = plain.clone();
    blend.set_weights_from(5000, [1, 1, 1]).unwrap();
    for batch in 0..40 {
        blend
            .set_weights_from(batch * 256, [900, 99, 1].map(|weight| weight * (batch + 1)))
            .unwrap();
    }
    assert_eq!(pairs(&blend, 0, 20_000), pairs(&plain, 0, 20_000));
}

#[test]
fn a_thousand_capped_sources_fit() {
    let blend = Blend::new((1..=1000).map(|i| Source::new(i % 37 + 1).with_cap(i * 1000))).unwrap();
    assert_eq!(blend.total_picks(), Some(500_500_000));
    assert_eq!(
        blend.counts_after(500_500_000),
        Ok(Some((1..=1000).map(|i| i * 1000).collect()))
    );
}

#[test]
fn bad_arguments_are_errors_and_change_nothing() {
    assert_eq!(Blend::new([]).unwrap_err(), Error::NoSources);
    assert_eq!(Blend::from_weights([0]).unwrap_err(), Error::AllWeightsZero);
    assert_eq!(
        Blend::from_weights([u64::MAX, 1]).unwrap_err(),
        Error::WeightsOverflow { sum: 1 << 64 }
    );

    let mut blend = Blend::new([Source::new(1).with_count(2).with_cap(5), Source::new(0)]).unwrap();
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
        blend.position_of(2, 0),
        Err(Error::UnknownSource {
            index: 2,
            sources: 2
        })
    );
    assert_eq!(
        (blend.position_of(0, 1), blend.position_of(1, 0)),
        (Ok(None), Ok(None))
    );
    assert_eq!(pairs(&blend, 0, 9), [(0, 2), (0, 3), (0, 4)]);

    let mut blend = Blend::from_weights([1, 1]).unwrap();
    assert_eq!(
        blend.position_of(1, 1 << 63),
        Err(Error::PositionOverflow {
            index: 1,
            turn: 1 << 63
        })
    );
    (1..1000).for_each(|at| blend.set_weights_from(at, [at + 1, 1]).unwrap());
    let too_many = Error::TooManyStages {
        stages: 1001,
        sources: 10_000,
    };
    assert_eq!(blend.set_weights_from(1000, [1; 10_000]), Err(too_many));
    assert_eq!(blend.counts_after(0), Ok(Some(vec![0, 0])));
}

#[test]
fn shares_that_are_no_shares_are_named() {
    for (shares, found) in [
        ([1.0, -0.5], "-0.5"),
        ([1.0, f64::NAN], "NaN"),
        ([1e308, 1e308], "1e308"),
    ] {
        assert_eq!(
            weights_from_shares(shares),
            Err(Error::InvalidShare {
                index: 1,
                share: found.into()
            })
        );
    }
    assert_eq!(weights_from_shares([0.0, -0.0]), Err(Error::AllWeightsZero));
    assert_eq!(weights_from_shares([5e-324, 5e-324]), Ok(vec![1 << 61; 2]));
}
