//! Schedules that take over from others: with new weights, or from a checkpoint.

use fastrand::Rng;
use min_append_sequence::{Course, Error, Method, Schedule, Source};

use crate::plain::{METHODS, Turn, simulate, take_turn};
use crate::random::random_sources;

/// Returns up to `most` of a schedule's picks, from position `from` on.
fn turns(schedule: &Schedule, from: u64, most: usize) -> Vec<Turn> {
    schedule.picks(from).take(most).map(Turn::from).collect()
}

/// Returns the sources with which a course goes on. Weights beyond the last source add sources.
fn with_new_weights(sources: &[Source], weights: &[u64], course: Course) -> Vec<Source> {
    let mut changed = Vec::new();
    for (index, &weight) in weights.iter().enumerate() {
        let mut source = Source::new(weight);
        if let Some(old) = sources.get(index) {
            source = source.with_count(old.count()).with_cap(old.cap());
        }
        if course == Course::FromHere {
            source = source.with_standing(0);
        }
        changed.push(source);
    }
    changed
}

#[test]
fn a_new_course_agrees_with_a_simulation_and_keeps_turn_numbers() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let method = METHODS[seed as usize % 4];
        let mut sources = random_sources(rng);
        let mut schedule = Schedule::new(sources.clone(), method).unwrap();

        for course in [Course::FromHere, Course::CatchUp, Course::FromHere] {
            let before_change = simulate(&sources, method, rng.usize(..60));
            for turn in &before_change {
                take_turn(&mut sources[turn.source]);
            }

            // Up to two sources are added, and the first keeps a weight so that not all are zero.
            let mut weights: Vec<u64> = (0..sources.len() + rng.usize(..3))
                .map(|_| rng.u64(..9))
                .collect();
            weights[0] = rng.u64(1..9);

            sources = with_new_weights(&sources, &weights, course);
            let picks = before_change.len() as u64;
            schedule = schedule
                .change_course(picks, weights, course)
                .unwrap()
                .unwrap();
            assert_eq!(
                schedule.sources().collect::<Vec<_>>(),
                sources,
                "seed {seed}"
            );
            assert_eq!(
                turns(&schedule, 0, 40),
                simulate(&sources, method, 40),
                "seed {seed}"
            );
        }
    }
}

#[test]
fn a_checkpoint_goes_on_as_the_schedule_does() {
    // After a change of course, the standings differ from the counts.
    let first = Schedule::from_weights([5, 3, 1]).unwrap();
    let second = first
        .change_course(100, [1, 0, 4, 2], Course::FromHere)
        .unwrap()
        .unwrap();

    let stored = second.sources_after(17).unwrap().unwrap();
    let restored = Schedule::new(stored.clone(), second.method()).unwrap();
    let expected = simulate(&stored, second.method(), 99);
    assert_eq!(expected.len(), 99);
    assert_eq!(turns(&second, 17, 99), expected);
    assert_eq!(turns(&restored, 0, 99), expected);
}

#[test]
fn every_source_needs_a_new_weight() {
    let schedule = Schedule::from_weights([1, 2]).unwrap();
    assert_eq!(
        schedule.change_course(5, [1], Course::CatchUp).unwrap_err(),
        Error::TooFewWeights {
            weights: 1,
            sources: 2
        }
    );
}

#[test]
fn the_course_can_change_at_the_end_but_not_after_it() {
    let schedule = Schedule::new([Source::new(1).with_cap(3)], Method::default()).unwrap();
    let change_after = |picks| {
        schedule
            .change_course(picks, [1, 1], Course::CatchUp)
            .unwrap()
    };

    let revived = change_after(3).unwrap();
    assert_eq!(revived.counts_after(2), Ok(Some(vec![3, 2])));
    assert!(change_after(4).is_none());
}
