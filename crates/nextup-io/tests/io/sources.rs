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
    assert_fails(table("name,weight\n\"a,1\nb,2\n"), 2, "closing quote");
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
    assert_eq!(first_warning("name,weight\na,50%\nb,30\n"), 3);
    assert_fails(table("name\t\tweight\tcount\tcap\na\t\t3\t10\nlong name\t3\t10\n"), 3, "one tab");
    assert_fails(
        table("name,weight\na,0.9\nb,1.2345678901234568e-05\n"),
        3,
        "at most 19 decimal places",
    );
}
