use fastrand::Rng;
use min_append_sequence::{Error, Method, Pick, Schedule, Sequence, Source};

use crate::plain::{METHODS, claim, compare, is_waiting, simulate};

const PICKS: usize = 300;

pub(crate) fn random_sources(rng: &mut Rng) -> Vec<Source> {
    let heaviest = [1, 1, 4, 1000, u64::MAX][rng.usize(..5)];
    let base = [0, 0, 1 << 60][rng.usize(..3)];
    let spread = [0, 3, 40][rng.usize(..3)];
    let (capped, standings) = (rng.u8(..4), rng.u8(..4) == 0);
    let len = if rng.bool() {
        rng.usize(1..6)
    } else {
        rng.usize(1..40)
    };
    let source = |index| {
        let lightest = u64::from(index == 0 || heaviest == 1);
        let count = base + rng.u64(..=spread);
        let source = Source::new(rng.u64(lightest..=heaviest)).with_count(count);
        let source = if standings {
            source.with_standing(rng.u64(..=spread))
        } else {
            source
        };
        source.with_cap((capped == 0 || capped == 1 && rng.bool()).then(|| base + rng.u64(..50)))
    };
    (0..len).map(source).collect()
}

fn pair(pick: Pick) -> (usize, u64) {
    (pick.source, pick.turn)
}

fn check(schedule: &Schedule, rng: &mut Rng) {
    let (sources, method): (Vec<_>, _) = (schedule.sources().collect(), schedule.method());
    let steps = simulate(&sources, method, PICKS);
    let expected: Vec<_> = steps.iter().map(|step| (step.source, step.turn)).collect();
    let ends = steps.len() < PICKS;
    assert_eq!(
        schedule.total_picks().filter(|&n| n < PICKS as u128),
        ends.then_some(steps.len() as u128)
    );

    let mut now = sources.clone();
    for (at, step) in steps.iter().enumerate() {
        let position = at as u64;
        assert_eq!(
            schedule.get(position).unwrap().map(pair),
            Some(expected[at])
        );
        assert_eq!(
            schedule.position_of(step.source, step.turn),
            Ok(Some(position))
        );
        let counts: Vec<u64> = now.iter().map(Source::count).collect();
        let index = rng.usize(..now.len());
        assert_eq!(
            schedule.count_after(index, position),
            Ok(Some(counts[index]))
        );
        assert_eq!(schedule.counts_after(position), Ok(Some(counts)));

        let is_tied = |other| compare(method, other, step.claim).is_eq();
        let winners: Vec<_> = steps[..at]
            .iter()
            .rev()
            .take_while(|s| is_tied(s.claim))
            .collect();
        let tie = (!winners.is_empty()).then(|| {
            let losers = (0..now.len()).filter(|&i| is_waiting(&now[i]) && is_tied(claim(&now[i])));
            (
                winners.iter().rev().map(|s| s.source).collect(),
                losers.collect(),
            )
        });
        assert_eq!(
            schedule
                .tie_after(position)
                .unwrap()
                .map(|t| (t.winners, t.losers)),
            tie
        );

        let picked = &mut now[step.source];
        *picked = picked
            .with_count(step.turn + 1)
            .with_standing(step.claim.1 + 1);
    }
    if ends {
        let end = steps.len() as u64;
        assert_eq!(schedule.get(end), Ok(None));
        assert_eq!(schedule.tie_after(end), Ok(None));
        assert_eq!(schedule.picks(0).last().map(pair), expected.last().copied());
        assert_eq!(
            schedule.counts_after(end),
            Ok(Some(now.iter().map(Source::count).collect()))
        );
        assert_eq!(schedule.counts_after(end + 1), Ok(None));
        assert_eq!(
            schedule.picks(0).size_hint(),
            (steps.len(), Some(steps.len()))
        );
        for (index, source) in now.iter().enumerate() {
            assert_eq!(schedule.position_of(index, source.count()), Ok(None));
        }
    }
    for stride in [1, 2, 7, 90] {
        let from = rng.usize(..20);
        let picks = schedule.picks(from as u64).step_by(stride);
        let picks: Vec<_> = picks
            .take_while(|p| p.position < PICKS as u64)
            .map(pair)
            .collect();
        assert_eq!(
            picks,
            expected
                .iter()
                .copied()
                .skip(from)
                .step_by(stride)
                .collect::<Vec<_>>()
        );
    }
    let positions: Vec<u64> = (0..rng.usize(..30))
        .map(|_| rng.u64(..PICKS as u64))
        .collect();
    let many = schedule
        .get_many(&positions)
        .unwrap()
        .into_iter()
        .map(|pick| pick.map(pair));
    assert!(
        many.eq(positions
            .iter()
            .map(|&at| expected.get(at as usize).copied()))
    );
}

#[test]
fn every_query_agrees_with_a_simulation() {
    for seed in 0..240 {
        let mut rng = Rng::with_seed(seed);
        let schedule = Schedule::new(random_sources(&mut rng), METHODS[seed as usize % 4]).unwrap();
        check(&schedule, &mut rng);
    }
}

#[test]
fn bare_counts_agree_with_a_simulation() {
    for seed in 0..60 {
        let mut rng = Rng::with_seed(seed);
        let highest = [2, 30, u64::MAX - 1000][seed as usize % 3];
        let counts: Vec<u64> = (0..rng.usize(1..30)).map(|_| rng.u64(..highest)).collect();
        check(&Schedule::from_counts(counts).unwrap(), &mut rng);
    }
}

/// The picks from these counts, round by round, until all are level.
fn by_rounds(counts: &[u64]) -> Vec<u32> {
    let levels = *counts.iter().min().unwrap()..=*counts.iter().max().unwrap();
    let round = |level| {
        (0..)
            .zip(counts)
            .filter(move |(_, c)| **c <= level)
            .map(|(i, _)| i)
    };
    levels.flat_map(round).collect()
}

#[test]
fn counts_that_all_differ() {
    for len in [63, 64, 65, 700] {
        let mut counts: Vec<u64> = (0..len).collect();
        Rng::with_seed(len).shuffle(&mut counts);
        let expected = by_rounds(&counts);
        let schedule = Schedule::from_counts(counts).unwrap();
        for stride in [1, 5, 1000] {
            let picks = schedule
                .picks(3)
                .step_by(stride)
                .map(|pick| pick.source as u32);
            let expected = expected[3..].iter().copied().step_by(stride);
            assert!(picks.take(expected.len()).eq(expected));
        }
        let positions: Vec<u64> = (0..expected.len() as u64).collect();
        let many = schedule.get_many(&positions).unwrap();
        assert!(
            many.iter()
                .map(|pick| pick.unwrap().source as u32)
                .eq(expected)
        );
    }
}

#[test]
fn a_sequence_is_its_start_and_then_the_rounds() {
    for seed in 0..200 {
        let mut rng = Rng::with_seed(seed);
        let sources = rng.u32(1..300);
        let skewed =
            |rng: &mut Rng| (rng.f64().powi(1 + seed as i32 % 5) * f64::from(sources)) as u32;
        let mut expected: Vec<u32> = (0..rng.usize(..400)).map(|_| skewed(&mut rng)).collect();
        let sequence = Sequence::new(expected.clone(), sources as usize).unwrap();
        let count = |value| expected.iter().filter(|&&v| v == value).count() as u64;
        expected.extend(by_rounds(&(0..sources).map(count).collect::<Vec<_>>()));

        let positions: Vec<u64> = (0..expected.len() as u64).collect();
        assert_eq!(sequence.get_many(&positions), expected);
        assert!(
            positions
                .iter()
                .all(|&at| sequence.get(at) == expected[at as usize])
        );
        assert!(
            sequence
                .values(0)
                .take(expected.len())
                .eq(expected.iter().copied())
        );
        let last = (u64::MAX - expected.len() as u64) % u64::from(sources);
        assert!(sequence.values(u64::MAX).eq([last as u32]));
    }
}

#[test]
fn bad_arguments_are_errors() {
    assert_eq!(Schedule::from_counts([]).unwrap_err(), Error::NoSources);
    assert_eq!(
        Schedule::new([], Method::Adams).unwrap_err(),
        Error::NoSources
    );
    assert_eq!(
        Schedule::from_weights([0, 0]).unwrap_err(),
        Error::AllWeightsZero
    );
    assert!(matches!(
        Schedule::from_weights(1..),
        Err(Error::TooManySources { .. })
    ));
    assert!(matches!(
        Sequence::new([], usize::MAX),
        Err(Error::TooManySources { .. })
    ));
    let unknown = Error::UnknownSource {
        index: 2,
        sources: 2,
    };
    assert_eq!(Sequence::new([2], 2).unwrap_err(), unknown);
    assert_eq!(
        Schedule::from_weights([1, 2]).unwrap().position_of(2, 0),
        Err(unknown)
    );
}
