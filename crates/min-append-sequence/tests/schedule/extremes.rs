//! Numbers too large to simulate.

use fastrand::Rng;
use min_append_sequence::{Error, Method, Pick, Schedule, Source};

use crate::plain::{METHODS, Quotient, Turn, is_waiting, next_source, take_turn};
use crate::random::{any_size, extreme_sources};

#[test]
fn answers_satisfy_the_defining_inequality_and_each_other() {
    let mut answered = 0;
    let mut ended = 0;
    let mut overflowed = 0;
    for seed in 0..6000 {
        let rng = &mut Rng::with_seed(seed);
        let schedule = Schedule::new(extreme_sources(rng), METHODS[seed as usize % 4]).unwrap();
        let asked = any_size(rng);

        match schedule.get(asked) {
            Ok(Some(pick)) => {
                assert_eq!(pick.position, asked);
                check_pick(&schedule, pick);
                answered += 1;
            }
            Ok(None) => {
                check_ends_by(&schedule, asked);
                ended += 1;
            }
            Err(Error::CountOverflow { index, position }) => {
                assert!(position <= asked);
                check_overflow(&schedule, index, position);
                overflowed += 1;
            }
            Err(other) => panic!("seed {seed}: {other}"),
        }
    }
    assert!(answered > 2000, "{answered}");
    assert!(ended > 50, "{ended}");
    assert!(overflowed > 200, "{overflowed}");
}

/// Returns the sources after this many picks, having checked that they can be no others: the new
/// turns add up, and each of them comes before every turn that is still waiting.
fn checked_sources_after(schedule: &Schedule, picks: u64) -> Vec<Source> {
    let after = schedule.sources_after(picks).unwrap().unwrap();

    let mut all_new_turns = 0;
    for (index, before) in schedule.sources().enumerate() {
        let source = after[index];
        let new_turns = source.count() - before.count();
        assert_eq!(source.standing() - before.standing(), new_turns);
        all_new_turns += u128::from(new_turns);
        if new_turns > 0 {
            check_last_turn_was_due(&after, index, schedule.method());
        }
    }
    assert_eq!(all_new_turns, picks.into());
    after
}

/// Checks that a source's last turn was within its cap, and came before all that are waiting.
fn check_last_turn_was_due(sources: &[Source], index: usize, method: Method) {
    let source = sources[index];
    assert!(source.cap().is_none_or(|cap| source.count() <= cap));

    let last_turn = Quotient {
        standing: source.standing() - 1,
        weight: source.weight(),
    };
    for (other_index, other) in sources.iter().enumerate() {
        if is_waiting(other) {
            let by_quotient = last_turn.compare(Quotient::of(other), method);
            assert!(by_quotient.then(index.cmp(&other_index)).is_lt());
        }
    }
}

/// Returns whether another turn would overflow the source's count or standing.
fn is_full(source: &Source) -> bool {
    source.count().max(source.standing()) == u64::MAX
}

/// Checks a pick against the definition, and then the picks that follow it.
fn check_pick(schedule: &Schedule, first: Pick) {
    let mut sources = checked_sources_after(schedule, first.position);
    let mut picks = schedule.picks(first.position);
    assert_eq!(picks.clone().next(), Some(first));

    for position in (first.position..=u64::MAX).take(20) {
        let next = next_source(&sources, schedule.method());
        let Some(source) = next.filter(|&source| !is_full(&sources[source])) else {
            assert_eq!(picks.next(), None);
            return;
        };

        let pick = picks.next().unwrap();
        let turn = sources[source].count();
        assert_eq!(Turn::from(pick), Turn { source, turn });
        assert_eq!(schedule.get(position), Ok(Some(pick)));
        assert_eq!(schedule.position_of(source, turn), Ok(Some(position)));
        take_turn(&mut sources[source]);
    }
}

/// Checks that the caps allow no pick at `position`.
fn check_ends_by(schedule: &Schedule, position: u64) {
    let turns_left = |source: Source| source.cap().unwrap().saturating_sub(source.count());
    let total: u128 = schedule.sources().map(turns_left).map(u128::from).sum();
    assert_eq!(schedule.total_picks(), Some(total));
    assert!(total <= position.into());
}

/// Checks that the source at `index` is due the pick at `position`, and has no room for it.
fn check_overflow(schedule: &Schedule, index: usize, position: u64) {
    let sources = checked_sources_after(schedule, position);
    assert_eq!(next_source(&sources, schedule.method()), Some(index));
    assert!(is_full(&sources[index]));
    assert_eq!(schedule.picks(position).next(), None);
}

#[test]
fn a_billion_times_lighter_source_gets_its_turn() {
    let sources = [1_000_000_000, 1].map(Source::new);
    let first_turns = METHODS.map(|method| {
        let schedule = Schedule::new(sources, method).unwrap();
        schedule.position_of(1, 0).unwrap().unwrap()
    });
    assert_eq!(first_turns, [500_000_000, 1_000_000_000, 1, 1]);
}

#[test]
fn a_count_that_overflows_is_an_error() {
    let schedule = Schedule::from_counts([u64::MAX, u64::MAX - 1]).unwrap();
    assert_eq!(schedule.counts_after(1), Ok(Some(vec![u64::MAX; 2])));
    assert_eq!(schedule.picks(0).count(), 1);

    let overflow = Error::CountOverflow {
        index: 0,
        position: 1,
    };
    assert_eq!(schedule.get(1).unwrap_err(), overflow);
    assert_eq!(schedule.get_many(&[0, 1]).unwrap_err(), overflow);
    assert_eq!(schedule.counts_after(2).unwrap_err(), overflow);
    assert_eq!(schedule.tie_after(2).unwrap_err(), overflow);
    assert_eq!(schedule.position_of(1, u64::MAX).unwrap_err(), overflow);
}

#[test]
fn a_turn_beyond_a_full_standing_is_an_error() {
    let source = Source::new(1).with_standing(u64::MAX - 2);
    let schedule = Schedule::new([source], Method::default()).unwrap();
    assert_eq!(schedule.position_of(0, 1), Ok(Some(1)));
    assert_eq!(
        schedule.position_of(0, 10),
        Err(Error::CountOverflow {
            index: 0,
            position: 2
        })
    );
}

#[test]
fn a_position_that_overflows_is_an_error() {
    let even = Schedule::from_counts([0, 0, 0]).unwrap();
    let weighted = Schedule::from_weights([1, 2]).unwrap();
    let turn = u64::MAX - 1;
    for schedule in [even, weighted] {
        assert_eq!(
            schedule.position_of(0, turn),
            Err(Error::PositionOverflow { index: 0, turn })
        );
    }
}
