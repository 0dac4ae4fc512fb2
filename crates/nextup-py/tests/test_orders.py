"""Blends, schedules, epochs, shards and packing have the orders that ORDER.md pins."""

import pickle

import nextup
import numpy as np
import pytest
from nextup import Blend, Epochs, Packing, Schedule, Shards


def test_the_pinned_orders_hold_after_pickling():
    def again(order):
        return pickle.loads(pickle.dumps(order))

    sources, turns = again(Blend(np.array([50, 25, 15, 7, 3]))).picks(0, 12)
    assert ("".join(map(str, sources)), turns[:3].tolist()) == ("010201030102", [0, 0, 1])
    assert again(Epochs(10, seed=7)).row_each(range(10)).tolist() == [7, 4, 5, 8, 1, 6, 9, 3, 0, 2]
    shards, rows = again(Shards([3, 0, 2, 4], seed=7)).row_each(np.arange(9))
    assert (
        " ".join(f"{shard}.{row}" for shard, row in zip(shards, rows, strict=True))
        == "2.0 2.1 0.2 0.0 0.1 3.0 3.3 3.2 3.1"
    )
    pieces = again(Packing([5, 0, 3, 9, 1], 4, seed=7)).pieces(4)
    assert (
        " ".join(f"{piece.document}:{piece.start}..{piece.end}" for piece in pieces)
        == "3:7..9 4:0..1 0:0..1"
    )

    schedule = Schedule([3, 1], method="adams", caps=[9, None], counts=[5, 0], standings=[0, 2])
    assert np.array_equal(again(schedule).picks(0, 20), schedule.picks(0, 20))


def test_stages_caps_and_shares():
    blend = Blend([0.5, 0.5], caps=[None, 10])
    blend.set_weights_from(10, [0, 1])
    assert (blend.total_picks, blend.counts_after(15).tolist(), blend.get(15)) == (
        15,
        [5, 10],
        None,
    )
    assert len(blend.picks(12, 10**15)[0]) == 3
    assert blend.get(blend.position_of(1, 7)) == (1, 7)
    assert Blend.from_json(blend.to_json()).total_picks == 15

    weights = nextup.weights_by_size(nextup.shares_by_temperature([9, 1], 2), [1, 3])
    assert Blend(weights).counts_after(100).tolist() == [90, 10]
    assert nextup.cap_of_epochs(0.29, 100) == 29


def test_schedules():
    schedule = Schedule.from_counts([900, 200, 500])
    assert schedule.get_many([299, 301])[0].tolist() == [1, 2]
    assert Schedule([48, 32, 13], method="dhondt").tie_after(4) == ([0], [1])


def test_many_sequences_at_once():
    packing = Packing.of_shards([[3, 0, 9], [], np.array([5])], 4, seed=1)
    turns = [2**64 - 1, 0, 5]
    *fields, offsets = packing.pieces_each(turns)
    rows = list(zip(*fields, strict=True))
    assert [rows[offsets[at] : offsets[at + 1]] for at in range(3)] == [
        packing.pieces(turn) for turn in turns
    ]
    assert (len(packing), packing.total_tokens) == (4, 17)


@pytest.mark.parametrize(
    ("call", "error"),
    [
        (lambda: Blend([]), ValueError),
        (lambda: Blend([1, -1]), ValueError),
        (lambda: Blend([1.0, float("nan")]), ValueError),
        (lambda: Blend([1, 1], caps=[1]), ValueError),
        (lambda: Blend([1]).picks(0, 2**62), MemoryError),
        (lambda: Blend([1]).get(-1), OverflowError),
        (lambda: Blend.from_json("{}"), ValueError),
        (lambda: Schedule([1], method="lottery"), ValueError),
        (lambda: Schedule([1], caps=[1]).get_many([1]), ValueError),
        (lambda: Epochs(0), ValueError),
        (lambda: Packing([1], 2**40), ValueError),
        (lambda: Packing(np.array([1.5]), 4), TypeError),
    ],
)
def test_bad_input(call, error):
    with pytest.raises(error):
        call()
