//! These orders are promised for every release. The values must never change.

use min_append_sequence::{
    Blend, Epochs, Packing, Shards, Source, shares_by_temperature, weights_by_size,
    weights_from_shares,
};

/// Returns a blend with a starting count, a cap, two changes of weights and an added source.
pub(crate) fn staged() -> Blend {
    let sources = [
        Source::new(6),
        Source::new(3).with_count(2),
        Source::new(2).with_cap(3),
        Source::new(1),
    ];
    let mut blend = Blend::new(sources).unwrap();
    blend.set_weights_from(7, [1, 1, 1, 4]).unwrap();
    blend.set_weights_from(30, [2, 5, 1, 0, 2]).unwrap();
    blend
}

/// Returns the sources of the first 48 picks, as one digit each.
fn first_picks(blend: &Blend) -> String {
    blend
        .picks(0)
        .unwrap()
        .take(48)
        .map(|pick| pick.source.to_string())
        .collect()
}

#[test]
fn the_order_of_a_blend() {
    let fixed = Blend::from_weights([50, 25, 15, 7, 3]).unwrap();
    let far = |blend: &Blend| blend.counts_after(u64::MAX - 3).unwrap().unwrap();
    assert_eq!(
        [&fixed, &staged()].map(first_picks),
        [
            "010201030102010401020102010301020103010201020104",
            "010201033231303323133033133033101410114101410114"
        ]
    );
    assert_eq!(
        [&fixed, &staged()].map(far),
        [
            [
                9223372036854775806,
                4611686018427387903,
                2767011611056432742,
                1291272085159668613,
                553402322211286548
            ],
            [
                4099276460824344803,
                10248191152060861997,
                3,
                15,
                4099276460824344796
            ]
        ]
    );
}

#[test]
fn the_order_of_a_shuffle() {
    let epochs = Epochs::new(10).unwrap().shuffled(7);
    let rows: Vec<u64> = (0..20).map(|turn| epochs.row(turn)).collect();
    assert_eq!(
        rows,
        [7, 4, 5, 8, 1, 6, 9, 3, 0, 2, 1, 6, 4, 8, 0, 3, 7, 9, 2, 5]
    );
    let large = Epochs::new(10u64.pow(18) + 9).unwrap().shuffled(u64::MAX);
    assert_eq!(large.row(u64::MAX), 921054469161162132);
}

#[test]
fn the_rounding_of_shares() {
    assert_eq!(
        weights_from_shares([0.7, 0.2, 0.1]).unwrap(),
        [3228180212899171840, 922337203685477760, 461168601842738880]
    );
}

#[test]
fn the_orders_of_shards_and_of_packing_never_change() {
    let mut shards = Shards::new([3, 0, 2, 4]).unwrap().shuffled(7).cursor();
    let rows = (0..9).map(|turn| shards.row(turn));
    let rows: Vec<String> = rows.map(|at| format!("{}.{}", at.shard, at.row)).collect();
    assert_eq!(rows.join(" "), "2.0 2.1 0.2 0.0 0.1 3.0 3.3 3.2 3.1");

    let mut packing = Packing::new([5, 0, 3, 9, 1], 4)
        .unwrap()
        .shuffled(7)
        .cursor();
    let pieces = packing
        .pieces(4)
        .map(|piece| format!("{}:{:?}", piece.document, piece.tokens));
    assert_eq!(pieces.collect::<Vec<_>>().join(" "), "3:7..9 4:0..1 0:0..1");
}

#[test]
fn the_weights_of_recipes_never_change() {
    let shares = shares_by_temperature([1e6, 3e4, 7.0], 3.3).unwrap();
    assert_eq!(
        weights_from_shares(shares).unwrap(),
        [3358916173260644864, 1160702067030332416, 92067778136410208]
    );
    let by_size = weights_by_size([82.0, 18.0], [311.5, 20000.25]);
    assert_eq!(by_size.unwrap(), [4595973031432868864, 15712986994518726]);
}
