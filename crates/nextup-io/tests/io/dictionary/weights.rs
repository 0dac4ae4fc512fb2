//! Weights as people write them, totals, and ranks in place of weights.

use nextup_io::dictionary::{Options, read};
use nextup_io::{DecimalMark, Setting};

use super::{detect, listed, read_with};
use crate::{assert_asks_for, assert_fails, warned_lines};

#[test]
fn decimal_weights_share_one_scale() {
    for (text, expected) in [
        ("a;0,5\nb;1,25\n", "a=50|b=125"),
        ("a,0.045\nb,2\nc,1e-4\n", "a=450|b=20000|c=1"),
        ("a,4.5%\nb,0\nc,1%\n", "a=45|b=0|c=10"),
        ("a\t1.250\nb\t2.500\n", "a=1250|b=2500"),
    ] {
        assert_eq!(listed(detect(text)), expected);
    }
}

#[test]
fn a_weight_that_is_too_fine_for_the_scale_is_rounded_and_told() {
    let text = "a,0.5\nb,1.2345678901234567e-08\n";
    assert_eq!(listed(detect(text)), "a=5000000000000000000|b=123456789012");
    assert_eq!(warned_lines(detect(text).unwrap().warnings()), [2]);
}

#[test]
fn a_mark_that_may_part_thousands_is_refused_until_an_option_settles_it() {
    let text = "a;3\nb;1.250\n";
    assert_asks_for(detect(text), Setting::Decimal, "line 2");

    for (mark, expected) in [
        (DecimalMark::Point, "a=300|b=125"),
        (DecimalMark::Comma, "a=3|b=1250"),
    ] {
        let options = Options::new().decimal_mark(mark);
        assert_eq!(listed(read_with(text, options)), expected);
    }
}

#[test]
fn bad_rows_are_refused_with_their_line() {
    for (text, line, cause) in [
        ("a,1\nb,-2\n", 2, "0 or more), found `-2`"),
        ("a,1\nb,18446744073709551616\n", 2, "64 bits"),
        ("a;1.5\nb;2,5\n", 2, "decimal mark of its column"),
        ("a,4.5%\nb,2\n", 2, "with `%`, as on line 1"),
        ("word,count\na,1\nb 5\n", 3, "a number"),
        ("a,1\nb,2\nword,count\nc,9\n", 3, "a number"),
    ] {
        assert_fails(detect(text), line, cause);
    }

    let in_latin_1 = b"a,1\n\xfc,2\n";
    assert_fails(read(&in_latin_1[..], &Options::new()), 2, "encoding");
}

#[test]
fn a_total_is_left_out_only_if_it_is_one() {
    let rounded = "a,33%\nb,33%\nc,33%\nTOTAL,100%\n";
    assert_eq!(listed(detect(rounded)), "a=33|b=33|c=33");
    assert_eq!(warned_lines(detect(rounded).unwrap().warnings()), [4]);

    assert_eq!(listed(detect("a,1\nb,1\ntotal,1\n")), "a=1|b=1|total=1");
}

#[test]
fn the_lowest_rank_is_the_best() {
    let rows = "1,the\n2,will\n4,then\n3,will\n";
    for (header, options) in [
        ("Rank,Word\n", Options::new()),
        ("rank,mot\n", Options::new()),
        ("rank,mot\n", Options::new().text_column("mot")),
        ("", Options::new().rank_column("1")),
    ] {
        // A word that is listed twice weighs by its best rank alone, since ranks do not add up.
        let dictionary = read_with(&format!("{header}{rows}"), options);
        assert_eq!(listed(dictionary), "the=4|will=3|then=1|will=0");
    }
    assert_eq!(listed(detect("position,name\n2,a\n1,b\n")), "a=1|b=2");
}

#[test]
fn a_count_is_preferred_to_a_rank() {
    assert_eq!(listed(detect("rank,word,count\n1,a,9\n2,b,5\n")), "a=9|b=5");
}

#[test]
fn a_column_that_counts_is_no_weight_until_it_is_called_one() {
    for (text, column) in [
        ("1\ta\n2\tb\n3\tc\n", "1"),
        ("a 1\nb 2\nc 3\n", "2"),
        ("no,word\n1,a\n2,b\n3,c\n", "no"),
    ] {
        assert_asks_for(detect(text), Setting::Rank, "counts 1, 2, 3");
        assert_asks_for(detect(text), Setting::Weight, "counts 1, 2, 3");

        let as_ranks = read_with(text, Options::new().rank_column(column));
        assert_eq!(listed(as_ranks), "a=3|b=2|c=1");
        let as_weights = read_with(text, Options::new().weight_column(column));
        assert_eq!(listed(as_weights), "a=1|b=2|c=3");
    }
    assert_eq!(listed(detect("word,count\na,1\nb,2\nc,3\n")), "a=1|b=2|c=3");
}
