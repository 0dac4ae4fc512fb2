use nextup_io::Error;
use nextup_io::sources::{Options, Table, read};

use crate::assert_fails;

fn table(text: &str) -> Result<Table, Error> {
    read(text.as_bytes(), &Options::new())
}

fn rows(table: &Table) -> Vec<(&str, u64, u64, Option<u64>)> {
    table
        .sources()
        .iter()
        .map(|source| (&source.name[..], source.weight, source.count, source.cap))
        .collect()
}

#[test]
fn every_form_of_one_table_reads_alike() {
    for text in [
        "name,weight,count,cap\n\"a, b\",0.67,0,\nc,4.5%,1200,2000000\n",
        "NAME\tCap\tCount\tWeight\na, b\tnone\t\t.67\nc\t2e6\t1200.0\t0.045",
        "name\t\tweight\tcount\tcap\na, b\t\t0.67\n\tc\t0.045\t\t\t1200\t2000000\n",
        "\tname\tweight\tcount\tcap\n0\ta, b\t0.67\t0\t\n1\tc\t0.045\t1200\t2000000\n",
        "sep=;\nBlend;;\n;;\n;Name;;Weight;Count;Cap;\n;a, b;;67 %;0;;\n;c;;4,5 %;1.200;2.000.000;\n",
        "Name\n\n name ; note ; weight ; count ; cap\n \"a, b\" ;\"x;\ny\";0,67\nc;;0,045;1\u{a0}200;2 000 000\n",
        "name,weight,count,cap\n\"a, b\",67%\nc,4.5%,1200,\"2,000,000\"\nTotal,71.5%,1200,\n",
    ] {
        assert_eq!(
            rows(&table(text).unwrap()),
            [("a, b", 670, 0, None), ("c", 45, 1200, Some(2_000_000))],
            "{text:?}"
        );
    }
}

#[test]
fn weights_are_exact() {
    let table = table("name,weight\na,1844674407370955161.5\nb,0.1\nc,\n").unwrap();
    assert!(table.sources().iter().map(|source| source.weight).eq([u64::MAX, 1, 10]));
    assert_eq!(table.warnings()[0].line, 4);
}

#[test]
fn other_columns_can_be_chosen_and_unused_numbers_are_named() {
    let text = "party,count,seats\na,30,2\nb,10,1\n";
    let chosen =
        read(text.as_bytes(), &Options::new().name_column("Party").weight_column("count")).unwrap();
    assert_eq!(rows(&chosen), [("a", 30, 0, None), ("b", 10, 0, None)]);
    assert_fails(table(text), 1, "column `name`");
    assert_fails(
        read(&b"name\na"[..], &Options::new().weight_column("votes")),
        1,
        "column `votes`",
    );
    let unused = table("name,votes,note,seats\na,30,x,2\n").unwrap();
    assert!(unused.warnings()[0].message.contains("`votes`, `seats`"));
}

#[test]
fn a_total_that_is_no_sum_is_kept_with_a_warning() {
    let table = table("name,weight\nShell,40\nBP,30\nTotal,25\n").unwrap();
    assert_eq!((table.sources().len(), table.warnings()[0].line), (3, 4));
}

#[test]
fn faults_are_named_with_their_line() {
    assert_fails(table("name\na\n\n\nb\na\n"), 6, "not that of line 2, found `a`");
    assert_fails(table("name,weight\na,0,67\n"), 2, "quotes around");
    assert_fails(table("name,weight\n\"a, b,1\nb,2\n"), 2, "quotes around");
    assert_fails(table("name,weight\n,1\n"), 2, "a name");
    assert_fails(table("name,weight,Weight\na,1,2\n"), 1, "one column `weight`");
    assert_fails(table("name,count\na,1.5\n"), 2, "whole number");
    assert_fails(table("name,cap\na,1.000\n"), 2, "decimal mark");
    assert_fails(table("name,weight\na,1e30\n"), 2, "64 bits");
    assert_fails(table("name,weight\n"), 1, "a row");
}

#[test]
fn likely_slips_are_pointed_out() {
    let first_warning = |text| table(text).unwrap().warnings()[0].line;
    assert_eq!(first_warning("name,weight\na,1\nTotal,1\nSource: census\n"), 3);
    assert_eq!(first_warning("name,votes,cap\na,9,100\n"), 1);
    assert_eq!(first_warning("name,weight,Caps\na,9,100\n"), 1);
    assert_eq!(first_warning("name,weight\na,50%\nb,30\n"), 3);
    assert_fails(table("name\t\tweight\tcount\tcap\na\t\t3\t10\nlong name\t3\t10\n"), 3, "one tab");
}

#[test]
fn what_does_not_fit_is_rounded_but_never_to_nothing() {
    let weights = |text: &str, is_blend| {
        let table = read(
            text.as_bytes(),
            &if is_blend { Options::new().for_blend() } else { Options::new() },
        )
        .unwrap();
        (Vec::from_iter(rows(&table).iter().map(|row| row.1)), table.warnings().len())
    };
    let fine = "name,weight\na,0.9\nb,1.2345678901234568e-05\nc,1e-300\n";
    assert_eq!(weights(fine, false), (vec![9 * 10u64.pow(18), 123_456_789_012_346, 1], 1));
    // Each fits, which is enough for a schedule, but a blend needs their sum.
    let heavy = "name,weight\na,1e18\nb,1e18\nc,0.5\n";
    assert_eq!(weights(heavy, false), (vec![10u64.pow(19), 10u64.pow(19), 5], 0));
    assert_eq!(weights(heavy, true), (vec![10u64.pow(18), 10u64.pow(18), 1], 1));
}

#[test]
fn a_table_needs_no_header_and_its_columns_have_numbers() {
    let expected = [("North", 700, 0, None), ("South", 300, 0, None)];
    for text in
        ["North,700\nSouth,300\n", "700\tNorth\n300\tSouth", "    700 North\n    300 South\n"]
    {
        let table = table(text).unwrap();
        assert_eq!((rows(&table), table.warnings()[0].line), (expected.into(), 1), "{text:?}");
    }
    for (text, name, weight) in [
        ("1,North,700\n2,South,300\n", "2", "3"),
        ("No,State,Votes\n1,North,700\n2,South,300\n", "2", "3"),
        ("state,2,1\nNorth,1,700\nSouth,9,300\n", "state", "1"),
        ("state,2010,2020\nNorth,1,700\nSouth,9,300\n", "1", "2020"),
        ("state,a,b\nNorth,1,700\nSouth,9,300\n", "state", "3"),
    ] {
        let options = Options::new().name_column(name).weight_column(weight);
        assert_eq!(rows(&read(text.as_bytes(), &options).unwrap()), expected, "{text:?}");
    }
    assert_fails(table("1,North,700\n2,South,300\n"), 1, "column `name`");
}

#[test]
fn a_last_row_that_sums_the_others_is_left_out_only_by_its_name() {
    let outcome = |rows: &str| {
        let table = table(&format!("name,weight\n{rows}")).unwrap();
        (table.sources().len(), table.warnings().first().map(|warning| warning.line))
    };
    assert_eq!(outcome("a,7\nb,2\nTotal valid votes,9"), (2, Some(4)));
    assert_eq!(outcome("a,7\nb,2\nc,1\nGrand total (all),10"), (3, Some(5)));
    assert_eq!(outcome("a,7\nb,2\nc,1\nZusammen,10"), (4, Some(5)));
    assert_eq!(outcome("a,7\nb,2\nc,1\nTotalEnergies,10"), (4, Some(5)));
    assert_eq!(outcome("web.txt,1\ntotal_war.txt,1"), (2, None));
    assert_eq!(outcome("Alien,5\nHeat,3\nTotal Recall,9"), (3, Some(4)));
    assert_eq!(outcome("a,7\nb,2\nweb,9"), (3, None));
    assert_eq!(outcome("a,1\nb,1\nc,1\nweb,2"), (4, None));
}

#[test]
fn a_standing_is_read() {
    let table = table("name,count,standing\na,700,2\nb,50,\n").unwrap();
    assert!(table.sources().iter().map(|source| source.standing).eq([2, 50]));
}

#[test]
fn an_endless_table_is_refused() {
    let result = read(std::io::repeat(b'\n'), &Options::new());
    assert!(matches!(result, Err(Error::TooLarge { lines: 50_000_000, .. })));
}
