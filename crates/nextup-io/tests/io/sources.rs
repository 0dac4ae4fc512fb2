use nextup_io::sources::{Options, Table, read};
use nextup_io::{Error, Setting};

use crate::{assert_asks_for, assert_fails};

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
        "name,weight,count,cap\n\"a, b\",0.67,0,\nc,0.045,1200,2000000\n",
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
    let table = table("name,weight\na,1844674407370955161.5\nb,0.1\nc,1\n").unwrap();
    assert!(
        table
            .sources()
            .iter()
            .map(|source| source.weight)
            .eq([u64::MAX, 1, 10])
    );
}

#[test]
fn faults_are_named_with_their_line() {
    assert_fails(
        table("name\na\n\n\nb\na\n"),
        6,
        "not that of line 2, found `a`",
    );
    assert_fails(table("name,weight\na,0,67\n"), 2, "quotes around");
    assert_fails(table("name,weight\n\"a, b,1\nb,2\n"), 2, "quotes around");
    assert_fails(table("name,weight\n,1\n"), 2, "a name");
    assert_fails(
        table("name,weight,Weight\na,1,2\n"),
        1,
        "one column `weight`",
    );
    assert_fails(table("name,count\na,1.5\n"), 2, "whole number");
    assert_fails(table("name,cap\na,1.000\n"), 2, "decimal mark");
    assert_fails(table("name,weight\na,1e30\n"), 2, "64 bits");
    assert_fails(table("name,weight\n"), 1, "a row");
    assert_fails(table("name,weight\na,0.6\nb,\n"), 3, "a weight for `b`");
    assert_fails(table("name,weight\na,0.6\nb,\\N\n"), 3, "a weight for `b`");
    assert_fails(table("name,weight\na,50%\nb,30\n"), 3, "with `%`");
    assert_fails(
        table("party,votes\na,7\nb,-\nc,NA\nd,NULL\n"),
        3,
        "a number",
    );
    assert_fails(table("name,cap (millions)\na,5\n"), 1, "single picks");
    assert_fails(table("name\na,700\nb,300\n"), 2, "a weight on every line");
    assert_fails(
        table("name\t\tweight\tcount\tcap\na\t\t3\t10\nlong name\t3\t10\n"),
        3,
        "one tab",
    );
    assert_fails(
        table("name,weight\nÉté,3\nété,1\n"),
        3,
        "line 2 in the same case",
    );
    assert_fails(
        table("name,from\nweb,\nWeb,5\n"),
        3,
        "line 2 in the same case",
    );
    assert_fails(
        table("0.7 data/a 0.3 data/b\n"),
        1,
        "one weight and one path",
    );
}

#[test]
fn what_does_not_fit_is_rounded_but_never_to_nothing() {
    let weights = |text: &str, is_blend| {
        let table = read(
            text.as_bytes(),
            &if is_blend {
                Options::new().for_blend()
            } else {
                Options::new()
            },
        )
        .unwrap();
        (
            Vec::from_iter(rows(&table).iter().map(|row| row.1)),
            table.warnings().len(),
        )
    };
    let fine = "name,weight\na,0.9\nb,1.2345678901234568e-05\nc,1e-300\n";
    assert_eq!(
        weights(fine, false),
        (vec![9 * 10u64.pow(18), 123_456_789_012_346, 1], 1)
    );
    // Each fits, which is enough for a schedule, but a blend needs their sum.
    let heavy = "name,weight\na,1e18\nb,1e18\nc,0.5\n";
    assert_eq!(
        weights(heavy, false),
        (vec![10u64.pow(19), 10u64.pow(19), 5], 0)
    );
    assert_eq!(
        weights(heavy, true),
        (vec![10u64.pow(18), 10u64.pow(18), 1], 1)
    );
}

#[test]
fn a_table_needs_no_header_and_its_columns_have_numbers() {
    let expected = [("North", 700, 0, None), ("South", 300, 0, None)];
    for text in [
        "North,700\nSouth,300\n",
        "700\tNorth\n300\tSouth",
        "    700 North\n    300 South\n",
    ] {
        let table = table(text).unwrap();
        assert_eq!(
            (rows(&table), table.warnings()[0].line),
            (expected.into(), 1),
            "{text:?}"
        );
    }
    for (text, name, weight) in [
        ("1,North,700\n2,South,300\n", "2", "3"),
        ("No,State,Votes\n1,North,700\n2,South,300\n", "2", "3"),
        ("state,2,1\nNorth,1,700\nSouth,9,300\n", "state", "1"),
        ("state,2010,2020\nNorth,1,700\nSouth,9,300\n", "1", "2020"),
        ("state,a,b\nNorth,1,700\nSouth,9,300\n", "state", "3"),
    ] {
        let options = Options::new().name_column(name).weight_column(weight);
        assert_eq!(
            rows(&read(text.as_bytes(), &options).unwrap()),
            expected,
            "{text:?}"
        );
    }
    assert_asks_for(table("1,North,700\n2,South,300\n"), Setting::Name, "line 1");
}

#[test]
fn a_standing_is_read() {
    let table = table("name,count,standing\na,700,2\nb,50,\n").unwrap();
    assert!(
        table
            .sources()
            .iter()
            .map(|source| source.standing)
            .eq([2, 50])
    );
}

#[test]
fn an_endless_table_is_refused() {
    let result = read(std::io::repeat(b'\n'), &Options::new());
    assert_fails(result, 50_000_001, "50000000 lines");
}

/// The sources as `name=weight`, with a space between them.
fn weights(text: &str) -> String {
    let table = table(text).unwrap();
    let shown: Vec<String> = rows(&table)
        .iter()
        .map(|(name, weight, ..)| format!("{name}={weight}"))
        .collect();
    shown.join(" ")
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
        assert_eq!(weights(text), "a=70 b=9", "{text:?}");
    }
    assert_eq!(weights("source,30\ndocs,70\n"), "source=30 docs=70");
    assert_eq!(weights("a,1\nb,2\nc,3\n"), "a=1 b=2 c=3");
    assert_eq!(weights("id,name,count\n5,a,3\n9,b,1\n"), "a=1 b=1");
    assert_eq!(weights("Blend\nName\nSmith, Jo\nb\n"), "Smith, Jo=1 b=1");

    assert_eq!(
        weights("Unnamed: 0,party,added\n0,a,2024-01-05\n2,b,2024-02-01\n"),
        "a=1 b=1"
    );
    for amount in ["1.2B tokens", "USD 700", "3/4", "$700"] {
        let text = format!("name,budget\na,{amount}\nb,{amount}\n");
        assert_asks_for(table(&text), Setting::Weight, "`budget`");
    }
    for unclear in ["Country,2020\na,70\nb,9\n", "web,lots\na,70\nb,9\n"] {
        assert_asks_for(table(unclear), Setting::Name, "line 1");
    }

    let two = "party,votes,seats\na,30,2\nb,10,7\n";
    assert_asks_for(table(two), Setting::Weight, "`votes`, `seats`");
    let chosen = |column| read(two.as_bytes(), &Options::new().weight_column(column));
    assert_eq!(
        rows(&chosen("SEATS").unwrap()),
        [("a", 2, 0, None), ("b", 7, 0, None)]
    );
    assert_eq!(
        rows(&chosen("none").unwrap()),
        [("a", 1, 0, None), ("b", 1, 0, None)]
    );
    assert_fails(chosen("share"), 1, "column `share`");
    for counting in ["name,no\na,1\nb,2\nc,3\n", "1,a\n2,b\n3,c\n"] {
        assert_asks_for(table(counting), Setting::Weight, "counts 1, 2, 3");
    }
}

#[test]
fn a_total_is_left_out_wherever_it_stands() {
    let kept = |rows: &str| weights(&format!("name,weight\n{rows}"));
    for rows in [
        "a,7\nb,2\nc,1\nSum,10",
        "Total north,9\na,7\nb,2\nTotal south,1\nc,1",
        "Total valid votes,10\na,7\nb,2\nc,1",
        "a,7\nb,2\nSubtotal,9\nc,1\nSubtotal,1\nGrand total (all),10",
        "Total votes,10\na,7\nb,2\nTotal north,9\nc,1\nSouth Total,1",
    ] {
        assert_eq!(kept(rows), "a=7 b=2 c=1", "{rows:?}");
    }
    assert_eq!(
        kept("a,33.3%\nb,33.3%\nc,33.3%\nTOTAL:,100%"),
        "a=333 b=333 c=333"
    );
    assert_eq!(
        table("name,weight\na,7\nSum,7").unwrap().warnings()[0].line,
        3
    );
    assert_eq!(
        kept("Total,9\nTotal Energies,4\nShell,5"),
        "Total Energies=4 Shell=5"
    );
    assert_eq!(
        kept("Total Energies,5\nShell,5\nTotal,10"),
        "Total Energies=5 Shell=5"
    );
    assert_eq!(
        kept("Shell,5\nTotal Energies,5\nBP,3"),
        "Shell=5 Total Energies=5 BP=3"
    );
    assert_eq!(
        kept("Shell,20\nTotal Energies,20"),
        "Shell=20 Total Energies=20"
    );
    assert_eq!(
        kept("a,30\nb,20\nTotal Energies,51\nc,9"),
        "a=30 b=20 Total Energies=51 c=9"
    );
    assert_eq!(
        kept("a,2\nTotal X,2\nb,3\nTotal Y,9\nTotal,16"),
        "a=2 Total X=2 b=3 Total Y=9"
    );
    assert_fails(
        table("name,weight\na,3\nb,2\nc,4\nTotal,8\n"),
        5,
        "`Total` is not",
    );
    assert_eq!(
        kept("web.txt,1\ntotal_war.txt,1"),
        "web.txt=1 total_war.txt=1"
    );
    assert_eq!(
        kept("Alien,5\nHeat,3\nTotal Recall,9"),
        "Alien=5 Heat=3 Total Recall=9"
    );
    assert_fails(
        table("name,weight\nShell,40\nBP,30\nTotal,25\n"),
        4,
        "`Total` is not",
    );
}

#[test]
fn a_last_row_that_may_be_a_total_is_refused_until_it_is_moved_up() {
    for parts in [
        "a,70\nb,20\nc,10\nZusammen,100",
        "a,0.7\nb,0.2\nc,0.1\n合计,1",
    ] {
        assert_fails(table(&format!("name,weight\n{parts}")), 5, "move it up");
    }
    for parts in [
        "web,100\na,70\nb,20\nc,10",
        "a,25\nb,15\nc,10\nweb,50",
        "a,70\nb,30\nweb,100\n\n",
    ] {
        let table = table(&format!("name,weight\n{parts}")).unwrap();
        assert_eq!(table.sources().len(), parts.trim().lines().count());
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
        assert!(
            table(text).unwrap_err().to_string().contains(kind),
            "{text:?}"
        );
    }
    assert_eq!(
        weights("Vol 1: Dawn,5\nVol 2: Dusk,3\n"),
        "Vol 1: Dawn=5 Vol 2: Dusk=3"
    );
}
