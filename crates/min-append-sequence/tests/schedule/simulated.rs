//! Every query of a schedule, against a simulation of its first few hundred picks.

use fastrand::Rng;
use min_append_sequence::{Method, Schedule, Source};

use crate::plain::{METHODS, Quotient, Turn, is_waiting, simulate, take_turn};
use crate::random::random_sources;

/// How far the simulation goes.
const PICKS: usize = 300;

#[test]
fn every_query_agrees_with_a_simulation() {
    let mut schedules_that_end = 0;
    for seed in 0..240 {
        let rng = &mut Rng::with_seed(seed);
        let method = METHODS[seed as usize % 4];
        let sources = random_sources(rng);
        let schedule = Schedule::new(sources.clone(), method).unwrap();
        check(&schedule, &sources, method, rng);
        if schedule.get(PICKS as u64) == Ok(None) {
            schedules_that_end += 1;
        }
    }
    assert!(
        (20..200).contains(&schedules_that_end),
        "{schedules_that_end}"
    );
}

#[test]
fn bare_counts_agree_with_a_simulation() {
    for seed in 0..60 {
        let rng = &mut Rng::with_seed(seed);
        let highest = [2, 30, u64::MAX - 1000][seed as usize % 3];
        let counts: Vec<u64> = (0..rng.usize(1..30)).map(|_| rng.u64(..highest)).collect();
        let sources: Vec<Source> = counts
            .iter()
            .map(|&count| Source::new(1).with_count(count))
            .collect();
        let schedule = Schedule::from_counts(counts).unwrap();
        check(&schedule, &sources, Method::default(), rng);
    }
}

#[test]
fn quotients_that_floats_cannot_tell_apart_are_ordered_exactly() {
    for seed in 0..40 {
        let rng = &mut Rng::with_seed(seed);
        let method = METHODS[seed as usize % 4];

        // The sources differ only in bits that a double rounds away, or barely keeps.
        let least_count = rng.choice([0, 1 << 55]).unwrap();
        let mut sources = Vec::new();
        for _ in 0..6 {
            let weight = (1 << 60) + rng.u64(..300);
            sources.push(Source::new(weight).with_count(least_count + rng.u64(..3)));
        }

        let schedule = Schedule::new(sources.clone(), method).unwrap();
        check(&schedule, &sources, method, rng);
    }
}

/// Compares a schedule with the simulation of the sources and the method that it was built from.
fn check(schedule: &Schedule, sources: &[Source], method: Method, rng: &mut Rng) {
    assert_eq!(schedule.sources().collect::<Vec<_>>(), sources);
    assert_eq!(schedule.method(), method);
    let expected = simulate(sources, method, PICKS);

    let mut progress = Progress {
        sources: sources.to_vec(),
        granted: Vec::new(),
    };
    for &next in &expected {
        check_position(schedule, &progress, next, rng);
        progress.grant(next.source);
    }

    if expected.len() < PICKS {
        check_end(schedule, &progress, &expected);
    } else {
        let total_picks = schedule.total_picks();
        assert!(total_picks.is_none_or(|total| total >= PICKS as u128));
    }
    check_strides(schedule, &expected, rng);
    check_get_many(schedule, &expected, rng);
}

/// A simulation, part of the way through.
struct Progress {
    /// The sources as they are after the picks so far.
    sources: Vec<Source>,
    /// The source and the quotient of each of those picks.
    granted: Vec<(usize, Quotient)>,
}

impl Progress {
    fn grant(&mut self, source: usize) {
        self.granted
            .push((source, Quotient::of(&self.sources[source])));
        take_turn(&mut self.sources[source]);
    }

    fn counts(&self) -> Vec<u64> {
        self.sources.iter().map(Source::count).collect()
    }

    /// Returns the sources that were granted a turn with this quotient.
    fn winners(&self, tied: Quotient, method: Method) -> Vec<usize> {
        self.granted
            .iter()
            .filter(|(_, quotient)| quotient.compare(tied, method).is_eq())
            .map(|&(source, _)| source)
            .collect()
    }

    /// Returns the sources that wait for a turn with this quotient.
    fn losers(&self, tied: Quotient, method: Method) -> Vec<usize> {
        (0..self.sources.len())
            .filter(|&index| is_waiting(&self.sources[index]))
            .filter(|&index| {
                Quotient::of(&self.sources[index])
                    .compare(tied, method)
                    .is_eq()
            })
            .collect()
    }
}

/// Asks every question about the position that the simulation has reached.
fn check_position(schedule: &Schedule, progress: &Progress, next: Turn, rng: &mut Rng) {
    let position = progress.granted.len() as u64;
    let pick = schedule.get(position).unwrap().unwrap();
    assert_eq!(pick.position, position);
    assert_eq!(Turn::from(pick), next);
    assert_eq!(
        schedule.position_of(next.source, next.turn),
        Ok(Some(position))
    );

    let counts = progress.counts();
    let index = rng.usize(..counts.len());
    assert_eq!(
        schedule.count_after(index, position),
        Ok(Some(counts[index]))
    );
    assert_eq!(schedule.counts_after(position), Ok(Some(counts)));
    assert_eq!(
        schedule.sources_after(position),
        Ok(Some(progress.sources.clone()))
    );

    // There is a tie if some pick so far had the same quotient as the next one.
    let next_quotient = Quotient::of(&progress.sources[next.source]);
    let winners = progress.winners(next_quotient, schedule.method());
    let tie = schedule.tie_after(position).unwrap();
    if winners.is_empty() {
        assert_eq!(tie, None);
    } else {
        let tie = tie.unwrap();
        assert_eq!(tie.winners, winners);
        assert_eq!(
            tie.losers,
            progress.losers(next_quotient, schedule.method())
        );
    }
}

/// Checks that the schedule has nothing beyond the expected picks, which `progress` has all granted.
fn check_end(schedule: &Schedule, progress: &Progress, expected: &[Turn]) {
    let end = expected.len() as u64;
    assert_eq!(schedule.total_picks(), Some(end.into()));
    assert_eq!(schedule.get(end), Ok(None));
    assert_eq!(schedule.tie_after(end), Ok(None));
    assert_eq!(schedule.counts_after(end), Ok(Some(progress.counts())));
    assert_eq!(schedule.counts_after(end + 1), Ok(None));
    assert_eq!(schedule.count_after(0, end + 1), Ok(None));

    let mut picks = schedule.picks(0);
    assert_eq!(picks.size_hint(), (expected.len(), Some(expected.len())));
    assert_eq!(
        picks.clone().last().map(Turn::from),
        expected.last().copied()
    );
    // Skipping past the end uses the iterator up.
    assert_eq!(picks.nth(expected.len()), None);
    assert_eq!(picks.next(), None);
    assert_eq!(schedule.picks(end + 5).size_hint(), (0, Some(0)));
    assert_eq!(schedule.picks(end + 5).last(), None);

    for (index, source) in progress.sources.iter().enumerate() {
        assert_eq!(schedule.position_of(index, source.count()), Ok(None));
    }
}

/// Skips through the picks, by strides that the iterator steps and by ones that it seeks.
fn check_strides(schedule: &Schedule, expected: &[Turn], rng: &mut Rng) {
    for stride in [1, 2, 7, 90] {
        let from = rng.usize(..20);
        let picks = schedule.picks(from as u64).step_by(stride);
        let found: Vec<Turn> = picks
            .take_while(|pick| pick.position < PICKS as u64)
            .map(Turn::from)
            .collect();
        let wanted: Vec<Turn> = expected
            .iter()
            .copied()
            .skip(from)
            .step_by(stride)
            .collect();
        assert_eq!(found, wanted, "stride {stride} from {from}");
    }
}

/// Asks for positions in any order. Some may repeat, and some may lie past the end.
fn check_get_many(schedule: &Schedule, expected: &[Turn], rng: &mut Rng) {
    let positions: Vec<u64> = (0..rng.usize(..30))
        .map(|_| rng.u64(..PICKS as u64))
        .collect();
    let picks = schedule.get_many(&positions).unwrap();
    assert_eq!(picks.len(), positions.len());

    for (pick, position) in picks.into_iter().zip(positions) {
        assert_eq!(
            pick.map(Turn::from),
            expected.get(position as usize).copied()
        );
        assert_eq!(Ok(pick), schedule.get(position));
    }
}
