//! Tables of sources, with a name and a weight on each row, as people keep them in spreadsheets.

use std::io;

use nextup_io::sources::{Options, Table, read};
use nextup_io::{Error, Setting};

use crate::{assert_asks_for, assert_fails, assert_refused, warned_lines};

fn table_with(text: &str, options: Options) -> Result<Table, Error> {
    read(text.as_bytes(), &options)
}

fn table(text: &str) -> Result<Table, Error> {
    table_with(text, Options::new())
}

/// Reads these rows under the header `name,weight`.
fn under_header(rows: &str) -> Result<Table, Error> {
    table(&format!("name,weight\n{rows}"))
}

/// Shows the sources as `name=weight`, with a space between them.
#[track_caller]
fn listed(table: Result<Table, Error>) -> String {
    let mut shown = Vec::new();
    for source in table.unwrap().sources() {
        shown.push(format!("{}={}", source.name, source.weight));
    }
    shown.join(" ")
}

fn weights(table: &Table) -> Vec<u64> {
    table.sources().iter().map(|source| source.weight).collect()
}

fn counts(table: &Table) -> Vec<u64> {
    table.sources().iter().map(|source| source.count).collect()
}

fn caps(table: &Table) -> Vec<Option<u64>> {
    table.sources().iter().map(|source| source.cap).collect()
}

/// Asserts that a table has two sources, listed as `expected`, and took no column for counts or
/// caps.
#[track_caller]
fn assert_has_only_weights(table: Table, expected: &str) {
    assert_eq!(counts(&table), [0, 0]);
    assert_eq!(caps(&table), [None, None]);
    assert_eq!(listed(Ok(table)), expected);
}

#[test]
fn every_form_of_one_table_reads_alike() {
    for text in [
        "name,weight,count,cap\n\"a, b\",0.67,0,\nc,0.045,1200,2000000\n",
        "NAME\tCap\tCount\tWeight\na, b\tnone\t\t.67\nc\t2e6\t1200.0\t0.045",
        "name\t\tweight\tcount\tcap\na, b\t\t0.67\n\tc\t0.045\t\t\t1200\t2000000\n",
        "\tname\tweight\tcount\tcap\n0\ta, b\t0.67\t0\t\n1\tc\t0.045\t1200\t2000000\n",
        "sep=;\nBlend;;\n;;\n;Name;;Weight;Count;Cap;\n\
         ;a, b;;67 %;0;;\n;c;;4,5 %;1.200;2.000.000;\n",
        "Name\n\n name ; note ; weight ; count ; cap\n \"a, b\" ;\"x;\ny\";0,67\n\
         c;;0,045;1\u{a0}200;2 000 000\n",
        "name,weight,count,cap\n\"a, b\",67%\nc,4.5%,1200,\"2,000,000\"\nTotal,71.5%,1200,\n",
    ] {
        let table = table(text).unwrap();
        assert_eq!(counts(&table), [0, 1200], "{text:?}");
        assert_eq!(caps(&table), [None, Some(2_000_000)], "{text:?}");
        assert_eq!(listed(Ok(table)), "a, b=670 c=45", "{text:?}");
    }
}

#[test]
fn weights_are_exact() {
    let table = under_header("a,1844674407370955161.5\nb,0.1\nc,1\n").unwrap();
    assert_eq!(weights(&table), [u64::MAX, 1, 10]);
}

#[test]
fn faults_are_named_with_their_line() {
    let misaligned = "name\t\tweight\tcount\tcap\na\t\t3\t10\nlong name\t3\t10\n";
    for (text, line, cause) in [
        ("name\na\n\n\nb\na\n", 6, "not that of line 2, found `a`"),
        ("name,weight\na,0,67\n", 2, "quotes around"),
        ("name,weight\n\"a, b,1\nb,2\n", 2, "quotes around"),
        ("name,weight\n,1\n", 2, "a name"),
        ("name,weight,Weight\na,1,2\n", 1, "one column `weight`"),
        ("name,count\na,1.5\n", 2, "whole number"),
        ("name,cap\na,1.000\n", 2, "decimal mark"),
        ("name,weight\na,1e30\n", 2, "64 bits"),
        ("name,weight\n", 1, "a row"),
        ("name,weight\na,0.6\nb,\n", 3, "a weight for `b`"),
        ("name,weight\na,0.6\nb,\\N\n", 3, "a weight for `b`"),
        ("name,weight\na,50%\nb,30\n", 3, "with `%`"),
        ("party,votes\na,7\nb,-\nc,NA\nd,NULL\n", 3, "a number"),
        ("name,cap (millions)\na,5\n", 1, "single picks"),
        ("name\na,700\nb,300\n", 2, "a weight on every line"),
        (misaligned, 3, "one tab"),
        ("name,weight\nÉté,3\nété,1\n", 3, "line 2 in the same case"),
        ("name,from\nweb,\nWeb,5\n", 3, "line 2 in the same case"),
        ("0.7 data/a 0.3 data/b\n", 1, "one weight and one path"),
    ] {
        assert_fails(table(text), line, cause);
    }
}

#[test]
fn what_does_not_fit_is_rounded_but_never_to_nothing() {
    let table = under_header("a,0.9\nb,1.2345678901234568e-05\nc,1e-300\n").unwrap();
    let expected = [9 * 10u64.pow(18), 123_456_789_012_346, 1];
    assert_eq!(weights(&table), expected);
    assert_eq!(warned_lines(table.warnings()), [3]);
}

#[test]
fn only_a_blend_needs_the_sum_of_the_weights_to_fit() {
    let text = "name,weight\na,1e18\nb,1e18\nc,0.5\n";

    let for_schedule = table(text).unwrap();
    assert_eq!(weights(&for_schedule), [10u64.pow(19), 10u64.pow(19), 5]);
    assert_eq!(for_schedule.warnings(), []);

    let for_blend = table_with(text, Options::new().for_blend()).unwrap();
    assert_eq!(weights(&for_blend), [10u64.pow(18), 10u64.pow(18), 1]);
    assert_eq!(warned_lines(for_blend.warnings()), [4]);
}

#[test]
fn a_table_of_two_columns_needs_no_header() {
    for text in [
        "North,700\nSouth,300\n",
        "700\tNorth\n300\tSouth",
        "    700 North\n    300 South\n",
    ] {
        let table = table(text).unwrap();
        assert_eq!(warned_lines(table.warnings()), [1], "{text:?}");
        assert_has_only_weights(table, "North=700 South=300");
    }
    assert_asks_for(table("1,North,700\n2,South,300\n"), Setting::Name, "line 1");
}

#[test]
fn a_column_is_chosen_by_its_heading_or_else_by_its_number() {
    for (text, name, weight) in [
        ("1,North,700\n2,South,300\n", "2", "3"),
        ("No,State,Votes\n1,North,700\n2,South,300\n", "2", "3"),
        ("state,2,1\nNorth,1,700\nSouth,9,300\n", "state", "1"),
        ("state,2010,2020\nNorth,1,700\nSouth,9,300\n", "1", "2020"),
        ("state,a,b\nNorth,1,700\nSouth,9,300\n", "state", "3"),
    ] {
        let options = Options::new().name_column(name).weight_column(weight);
        let table = table_with(text, options).unwrap();
        assert_has_only_weights(table, "North=700 South=300");
    }
}

#[test]
fn a_standing_is_read_and_is_otherwise_the_count() {
    let table = table("name,count,standing\na,700,2\nb,50,\n").unwrap();
    let standings = table.sources().iter().map(|source| source.standing);
    assert_eq!(standings.collect::<Vec<_>>(), [2, 50]);
}

#[test]
fn an_endless_table_is_refused() {
    let result = read(io::repeat(b'\n'), &Options::new());
    assert_fails(result, 50_000_001, "50000000 lines");
}

#[test]
fn the_only_column_that_could_has_the_names_or_the_weights() {
    for text in [
        "party,votes\na,70\nb,9\n",
        "Names;Weights (%)\na;70\nb;9\n",
        "party,2024\na,70\nb,9\n",
        "dataset,weight\na,70\nb,9\n",
        "Country;Votes\na;70\nb;9\n",
        "source,count(*)\na,70\nb,9\n",
        "name|weight\na|70\nb|9\n",
        "index,PartyID,name,seats\n4,5,a,70\n9,2,b,9\n",
        "source,path,tokens\na,/x,70\nb,/y,9\n",
        "id,no,state,votes,caps\n44,1,a,70,\n12,2,b,9,5\n",
        ",share\na,70\nb,9\n",
        "70 a\n9\tb\n",
    ] {
        assert_eq!(listed(table(text)), "a=70 b=9", "{text:?}");
    }
}

#[test]
fn a_source_is_not_taken_for_a_header() {
    assert_eq!(listed(table("source,30\ndocs,70\n")), "source=30 docs=70");
    assert_eq!(listed(table("a,1\nb,2\nc,3\n")), "a=1 b=2 c=3");
}

#[test]
fn sources_weigh_the_same_if_no_column_could_have_weights() {
    let dated = "Unnamed: 0,party,added\n0,a,2024-01-05\n2,b,2024-02-01\n";
    for (text, expected) in [
        ("id,name,count\n5,a,3\n9,b,1\n", "a=1 b=1"),
        ("Blend\nName\nSmith, Jo\nb\n", "Smith, Jo=1 b=1"),
        (dated, "a=1 b=1"),
    ] {
        assert_eq!(listed(table(text)), expected, "{text:?}");
    }
}

#[test]
fn a_column_that_may_or_may_not_have_the_weights_is_asked_about() {
    for amount in ["1.2B tokens", "USD 700", "3/4", "$700"] {
        let text = format!("name,budget\na,{amount}\nb,{amount}\n");
        assert_asks_for(table(&text), Setting::Weight, "`budget`");
    }
    for text in ["name,no\na,1\nb,2\nc,3\n", "1,a\n2,b\n3,c\n"] {
        assert_asks_for(table(text), Setting::Weight, "counts 1, 2, 3");
    }
}

#[test]
fn a_first_row_that_may_or_may_not_be_a_header_is_asked_about() {
    for text in ["Country,2020\na,70\nb,9\n", "web,lots\na,70\nb,9\n"] {
        assert_asks_for(table(text), Setting::Name, "line 1");
    }
}

#[test]
fn one_of_two_columns_of_numbers_has_to_be_chosen() {
    let text = "party,votes,seats\na,30,2\nb,10,7\n";
    assert_asks_for(table(text), Setting::Weight, "`votes`, `seats`");

    let weighted_by = |column| table_with(text, Options::new().weight_column(column));
    assert_has_only_weights(weighted_by("SEATS").unwrap(), "a=2 b=7");
    assert_has_only_weights(weighted_by("none").unwrap(), "a=1 b=1");
    assert_fails(weighted_by("share"), 1, "column `share`");
}

#[test]
fn a_total_is_left_out_wherever_it_stands() {
    for rows in [
        "a,7\nb,2\nc,1\nSum,10",
        "Total north,9\na,7\nb,2\nTotal south,1\nc,1",
        "Total valid votes,10\na,7\nb,2\nc,1",
        "a,7\nb,2\nSubtotal,9\nc,1\nSubtotal,1\nGrand total (all),10",
        "Total votes,10\na,7\nb,2\nTotal north,9\nc,1\nSouth Total,1",
    ] {
        assert_eq!(listed(under_header(rows)), "a=7 b=2 c=1", "{rows:?}");
    }
}

#[test]
fn a_total_may_be_off_by_the_rounding_of_its_parts() {
    let rows = "a,33.3%\nb,33.3%\nc,33.3%\nTOTAL:,100%";
    assert_eq!(listed(under_header(rows)), "a=333 b=333 c=333");
}

#[test]
fn a_total_that_was_left_out_is_told() {
    let table = under_header("a,7\nSum,7").unwrap();
    assert_eq!(weights(&table), [7]);
    assert_eq!(warned_lines(table.warnings()), [3]);
}

#[test]
fn a_source_with_total_in_its_name_is_kept() {
    for (rows, expected) in [
        (
            "Total,9\nTotal Energies,4\nShell,5",
            "Total Energies=4 Shell=5",
        ),
        (
            "Total Energies,5\nShell,5\nTotal,10",
            "Total Energies=5 Shell=5",
        ),
        (
            "Shell,5\nTotal Energies,5\nBP,3",
            "Shell=5 Total Energies=5 BP=3",
        ),
        ("Shell,20\nTotal Energies,20", "Shell=20 Total Energies=20"),
        (
            "a,30\nb,20\nTotal Energies,51\nc,9",
            "a=30 b=20 Total Energies=51 c=9",
        ),
        (
            "a,2\nTotal X,2\nb,3\nTotal Y,9\nTotal,16",
            "a=2 Total X=2 b=3 Total Y=9",
        ),
        ("web.txt,1\ntotal_war.txt,1", "web.txt=1 total_war.txt=1"),
        (
            "Alien,5\nHeat,3\nTotal Recall,9",
            "Alien=5 Heat=3 Total Recall=9",
        ),
    ] {
        assert_eq!(listed(under_header(rows)), expected, "{rows:?}");
    }
}

#[test]
fn a_total_that_is_not_the_sum_is_refused() {
    for (rows, line) in [
        ("a,3\nb,2\nc,4\nTotal,8\n", 5),
        ("Shell,40\nBP,30\nTotal,25\n", 4),
    ] {
        assert_fails(under_header(rows), line, "`Total` is not");
    }
}

#[test]
fn a_last_row_that_may_be_a_total_is_refused_until_it_is_moved_up() {
    for rows in [
        "a,70\nb,20\nc,10\nZusammen,100",
        "a,0.7\nb,0.2\nc,0.1\n合计,1",
    ] {
        assert_fails(under_header(rows), 5, "move it up");
    }

    for (rows, expected) in [
        ("web,100\na,70\nb,20\nc,10", "web=100 a=70 b=20 c=10"),
        ("a,25\nb,15\nc,10\nweb,50", "a=25 b=15 c=10 web=50"),
        ("a,70\nb,30\nweb,100\n\n", "a=70 b=30 web=100"),
    ] {
        assert_eq!(listed(under_header(rows)), expected);
    }
}

#[test]
fn yaml_and_json_are_refused_by_name() {
    for (text, kind) in [
        ("train_weights:\n  web: 0.7\n  code: 0.3\n", "YAML"),
        ("web: 0.7\ncode: 0.3\n", "YAML"),
        ("---\n- name: web\n  weight: 3\n", "YAML"),
        ("{\n  \"web\": 0.7\n}\n", "JSON"),
    ] {
        assert_refused(table(text), kind);
    }

    let names_with_colons = table("Vol 1: Dawn,5\nVol 2: Dusk,3\n");
    assert_eq!(listed(names_with_colons), "Vol 1: Dawn=5 Vol 2: Dusk=3");
}
