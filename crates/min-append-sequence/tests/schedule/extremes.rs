//! Numbers too large to simulate.

use fastrand::Rng;
use min_append_sequence::{Error, Method, Schedule, Source};

use crate::plain::{METHODS, claim, compare, is_waiting, simulate};

fn any_size(rng: &mut Rng) -> u64 {
    match rng.u8(..4) {
        0 => u64::MAX - rng.u64(..50),
        1 => rng.u64(..),
        _ => rng.u64(..) >> rng.u32(..64),
    }
}

/// The counts add up, and every claim granted comes before every claim still waiting.
fn assert_is_apportionment(before: &[Source], after: &[Source], method: Method, picks: u64) {
    let taken = |i: usize| after[i].count() - before[i].count();
    assert_eq!(
        (0..before.len())
            .map(|i| u128::from(taken(i)))
            .sum::<u128>(),
        picks.into()
    );
    for i in (0..before.len()).filter(|&i| taken(i) > 0) {
        assert!(after[i].weight() > 0 && after[i].cap().is_none_or(|cap| after[i].count() <= cap));
        let granted = (after[i].weight(), after[i].standing() - 1);
        for j in (0..before.len()).filter(|&j| is_waiting(&after[j])) {
            assert!(
                compare(method, granted, claim(&after[j]))
                    .then(i.cmp(&j))
                    .is_lt()
            );
        }
    }
}

#[test]
fn answers_satisfy_the_defining_inequality_and_each_other() {
    let (mut answered, mut overflowed) = (0, 0);
    for seed in 0..6000 {
        let rng = &mut Rng::with_seed(seed);
        let (method, is_even) = (METHODS[seed as usize % 4], rng.u8(..4) == 0);
        let source = |_| {
            let source = Source::new(if is_even { 7 } else { any_size(rng).max(1) });
            let source = if rng.bool() {
                source.with_count(any_size(rng))
            } else {
                source
            };
            let source = if rng.u8(..5) == 0 {
                source.with_standing(any_size(rng))
            } else {
                source
            };
            source.with_cap((!is_even && rng.u8(..3) == 0).then(|| any_size(rng)))
        };
        let sources: Vec<Source> = (0..1 + seed % 7).map(source).collect();
        let schedule = Schedule::new(sources.clone(), method).unwrap();
        let position = any_size(rng);
        match schedule.get(position) {
            Ok(Some(pick)) => {
                answered += 1;
                let after = schedule.sources_after(position).unwrap().unwrap();
                assert_is_apportionment(&sources, &after, method, position);
                let next = simulate(&after, method, 1)[0];
                assert_eq!((pick.source, pick.turn), (next.source, next.turn));
                assert_eq!(
                    schedule.position_of(pick.source, pick.turn),
                    Ok(Some(position))
                );
                for pick in schedule.picks(position).take(20) {
                    assert_eq!(schedule.get(pick.position), Ok(Some(pick)));
                }
            }
            Ok(None) => assert!(schedule.total_picks().unwrap() <= position.into()),
            Err(Error::CountOverflow {
                index,
                position: first,
            }) => {
                overflowed += 1;
                let after = schedule.sources_after(first).unwrap().unwrap();
                assert_is_apportionment(&sources, &after, method, first);
                assert_eq!(after[index].count().max(after[index].standing()), u64::MAX);
                let waiting = after
                    .iter()
                    .enumerate()
                    .filter(|(_, source)| is_waiting(source));
                let next = waiting.min_by(|a, b| compare(method, claim(a.1), claim(b.1)));
                assert_eq!(next.unwrap().0, index);
                assert!(first <= position && schedule.picks(first).next().is_none());
            }
            Err(other) => panic!("{other}"),
        }
    }
    assert!(
        answered > 2000 && overflowed > 200,
        "{answered} and {overflowed}"
    );
}

#[test]
fn a_billion_times_lighter_source_gets_its_turn() {
    let sources = [1_000_000_000, 1].map(Source::new);
    let first_turn = |method| Schedule::new(sources, method).unwrap().position_of(1, 0);
    assert_eq!(
        METHODS.map(first_turn),
        [500_000_000, 1_000_000_000, 1, 1].map(|at| Ok(Some(at)))
    );
}

#[test]
fn overflows_are_errors() {
    let full = Schedule::from_counts([u64::MAX, u64::MAX - 1]).unwrap();
    assert_eq!(full.counts_after(1), Ok(Some(vec![u64::MAX; 2])));
    assert_eq!(
        full.get(1),
        Err(Error::CountOverflow {
            index: 0,
            position: 1
        })
    );
    assert_eq!(full.picks(0).count(), 1);
    for schedule in [
        Schedule::from_counts([0, 0, 0]),
        Schedule::from_weights([1, 2]),
    ] {
        let (index, turn) = (0, u64::MAX - 1);
        assert_eq!(
            schedule.unwrap().position_of(index, turn),
            Err(Error::PositionOverflow { index, turn })
        );
    }
}
