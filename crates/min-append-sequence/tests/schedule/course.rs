use fastrand::Rng;
use min_append_sequence::{Course, Error, Schedule, Source};

use crate::plain::{METHODS, simulate};
use crate::simulated::random_sources;

#[test]
fn a_new_course_agrees_with_a_simulation_and_keeps_turn_numbers() {
    for seed in 0..200 {
        let rng = &mut Rng::with_seed(seed);
        let method = METHODS[seed as usize % 4];
        let mut schedule = Schedule::new(random_sources(rng), method).unwrap();
        let mut counts: Vec<u64> = schedule.sources().map(|source| source.count()).collect();
        for course in [Course::FromHere, Course::CatchUp, Course::FromHere] {
            let mut picks = 0;
            for pick in schedule.picks(0).take(rng.usize(..60)) {
                assert_eq!(pick.turn, counts[pick.source]);
                counts[pick.source] += 1;
                picks += 1;
            }
            counts.resize(counts.len() + rng.usize(..3), 0);
            let weights: Vec<u64> = (0..counts.len())
                .map(|i| rng.u64(u64::from(i == 0)..9))
                .collect();
            let expected = |i: usize| {
                let cap = schedule.sources().nth(i).and_then(|source| source.cap());
                let source = Source::new(weights[i]).with_count(counts[i]).with_cap(cap);
                if course == Course::FromHere {
                    source.with_standing(0)
                } else {
                    source
                }
            };
            let steps = simulate(
                &(0..counts.len()).map(expected).collect::<Vec<_>>(),
                method,
                40,
            );
            schedule = schedule
                .change_course(picks, weights, course)
                .unwrap()
                .unwrap();
            let picks = schedule
                .picks(0)
                .take(40)
                .map(|pick| (pick.source, pick.turn));
            assert!(picks.eq(steps.iter().map(|step| (step.source, step.turn))));
        }
    }
}

#[test]
fn a_checkpoint_goes_on_as_the_schedule_does() {
    let first = Schedule::from_weights([5, 3, 1]).unwrap();
    let second = first
        .change_course(100, [1, 0, 4, 2], Course::FromHere)
        .unwrap()
        .unwrap();
    let stored = second.sources_after(17).unwrap().unwrap();
    let restore = |s: &Source| {
        Source::new(s.weight())
            .with_count(s.count())
            .with_standing(s.standing())
            .with_cap(s.cap())
    };
    let restored = Schedule::new(stored.iter().map(restore), second.method()).unwrap();
    let pairs = |s: &Schedule, from| {
        s.picks(from)
            .take(99)
            .map(|p| (p.source, p.turn))
            .collect::<Vec<_>>()
    };
    assert_eq!(pairs(&restored, 0), pairs(&second, 17));
}

#[test]
fn every_source_needs_a_new_weight() {
    let changed = Schedule::from_weights([1, 2])
        .unwrap()
        .change_course(5, [1], Course::CatchUp);
    assert_eq!(
        changed.unwrap_err(),
        Error::TooFewWeights {
            weights: 1,
            sources: 2
        }
    );
}

#[test]
fn a_source_that_is_rebuilt_from_its_getters_is_the_same() {
    for source in [
        Source::new(3).with_count(5),
        Source::new(3).with_standing(2).with_cap(9),
    ] {
        let rebuilt = Source::new(source.weight()).with_count(source.count());
        let rebuilt = rebuilt
            .with_standing(source.standing())
            .with_cap(source.cap());
        assert_eq!(std::collections::HashSet::from([source, rebuilt]).len(), 1);
        assert_ne!(source, source.with_standing(1));
    }
}
