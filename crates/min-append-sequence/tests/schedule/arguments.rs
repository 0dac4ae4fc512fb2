//! What a caller passes in: sources, indices and the names of methods.

use std::collections::HashSet;

use min_append_sequence::{Error, MAX_SOURCES, Method, Schedule, Sequence, Source};

use crate::plain::METHODS;

#[test]
fn a_schedule_needs_a_source_with_a_weight() {
    assert_eq!(Schedule::from_counts([]).unwrap_err(), Error::NoSources);
    assert_eq!(
        Schedule::new([], Method::Adams).unwrap_err(),
        Error::NoSources
    );
    assert_eq!(Sequence::new([], 0).unwrap_err(), Error::NoSources);
    assert_eq!(
        Schedule::from_weights([0, 0]).unwrap_err(),
        Error::AllWeightsZero
    );
}

#[test]
fn too_many_sources_are_refused_before_they_are_collected() {
    let too_many = |sources| Error::TooManySources { sources };
    let one_too_many = MAX_SOURCES + 1;

    assert_eq!(
        Schedule::from_weights(1..).unwrap_err(),
        too_many(usize::MAX)
    );
    assert_eq!(
        Schedule::from_counts(0..one_too_many as u64).unwrap_err(),
        too_many(one_too_many)
    );
    assert_eq!(
        Sequence::new([], one_too_many).unwrap_err(),
        too_many(one_too_many)
    );
}

#[test]
fn an_unknown_source_is_an_error() {
    let unknown = Error::UnknownSource {
        index: 2,
        sources: 2,
    };
    let schedule = Schedule::from_weights([1, 2]).unwrap();
    assert_eq!(schedule.position_of(2, 0).unwrap_err(), unknown);
    assert_eq!(schedule.count_after(2, 0).unwrap_err(), unknown);
    assert_eq!(Sequence::new([2], 2).unwrap_err(), unknown);
}

#[test]
fn a_turn_that_never_comes_has_no_position() {
    let sources = [Source::new(1).with_count(2).with_cap(5), Source::new(0)];
    let schedule = Schedule::new(sources, Method::default()).unwrap();
    assert_eq!(schedule.position_of(0, 2), Ok(Some(0)));
    assert_eq!(
        schedule.position_of(0, 1),
        Ok(None),
        "within the starting count"
    );
    assert_eq!(schedule.position_of(0, 5), Ok(None), "beyond the cap");
    assert_eq!(schedule.position_of(1, 0), Ok(None), "of weight 0");
}

#[test]
fn a_method_parses_from_its_name() {
    let names = ["sainte-lague", "dhondt", "huntington-hill", "adams"];
    assert_eq!(METHODS.map(|method| method.to_string()), names);
    assert_eq!(names.map(str::parse), METHODS.map(Ok));
    assert_eq!(
        "hare".parse::<Method>(),
        Err(Error::UnknownMethod {
            name: "hare".into()
        })
    );
}

#[test]
fn a_source_that_is_rebuilt_from_its_getters_is_the_same() {
    for source in [
        Source::new(3).with_count(5),
        Source::new(3).with_standing(2).with_cap(9),
    ] {
        let rebuilt = Source::new(source.weight())
            .with_count(source.count())
            .with_standing(source.standing())
            .with_cap(source.cap());
        assert_eq!(rebuilt, source);
        assert!(HashSet::from([source]).contains(&rebuilt));

        // Each of the four numbers makes a difference.
        assert_ne!(rebuilt.with_weight(1), source);
        assert_ne!(rebuilt.with_count(1), source);
        assert_ne!(rebuilt.with_standing(1), source);
        assert_ne!(rebuilt.with_cap(1), source);
    }
}
