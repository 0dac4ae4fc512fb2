//! The order of picks is promised for every release. These values must never change.

use min_append_sequence::{Schedule, Source};

use crate::plain::METHODS;

fn sources() -> [Source; 4] {
    [
        Source::new(6),
        Source::new(3).with_count(2),
        Source::new(2).with_cap(3),
        Source::new(1),
    ]
}

#[test]
fn the_first_picks() {
    let first = |method| {
        let schedule = Schedule::new(sources(), method).unwrap();
        schedule
            .picks(0)
            .take(24)
            .map(|pick| pick.source.to_string())
            .collect::<String>()
    };
    assert_eq!(
        METHODS.map(first),
        [
            "002030021001020130010010",
            "000200012300102010013001",
            "023000201001200310010010",
            "023000201001230010010013"
        ]
    );
}

#[test]
fn the_counts_far_out() {
    let far = |method| {
        Schedule::new(sources(), method)
            .unwrap()
            .counts_after(u64::MAX - 3)
    };
    assert_eq!(
        METHODS.map(|method| far(method).unwrap().unwrap()),
        [
            [
                11068046444225730967,
                5534023222112865483,
                3,
                1844674407370955161
            ],
            [
                11068046444225730967,
                5534023222112865483,
                3,
                1844674407370955161
            ],
            [
                11068046444225730967,
                5534023222112865483,
                3,
                1844674407370955161
            ],
            [
                11068046444225730967,
                5534023222112865483,
                3,
                1844674407370955161
            ]
        ]
    );
}

/// The methods differ most over a source that has had only a turn or two. These weights have such
/// sources even this far out.
#[test]
fn the_counts_far_out_tell_the_methods_apart() {
    let weights = [1 << 62, 1 << 40, 1_000_003, 29, 28, 26, 1];
    let far = |method| {
        Schedule::new(weights.map(Source::new), method)
            .unwrap()
            .counts_after(230584300921381740)
            .unwrap()
            .unwrap()
    };
    assert_eq!(
        METHODS.map(far),
        [
            [230584245945763455, 54975568282, 50000, 1, 1, 1, 0],
            [230584245945763456, 54975568281, 50000, 1, 1, 1, 0],
            [230584245945763453, 54975568282, 50000, 2, 1, 1, 1],
            [230584245945763450, 54975568282, 50001, 2, 2, 2, 1]
        ]
    );
}
