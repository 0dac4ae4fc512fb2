use crate::sandbox::Sandbox;

fn with_table(table: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("t", table);
    sandbox
}

#[test]
fn positions_count_from_one_and_turns_include_the_starting_count() {
    let sandbox = with_table("name,weight,count,cap\na,2,3,5\nb,1,0,3\nc,0,0,\n");
    assert_eq!(sandbox.answer("schedule list t"), "1\tb\t1\n2\tb\t2\n3\ta\t4\n4\ta\t5\n5\tb\t3\n");
    assert_eq!(sandbox.answer("schedule list t --from 2 --step 2 --take 9"), "2\tb\t2\n4\ta\t5\n");
    assert_eq!(sandbox.answer("schedule list t --from 6"), "");
    assert_eq!(sandbox.answer("schedule at t 5 3"), "b\t3\na\t4\n");
    assert_eq!(sandbox.answer("schedule counts t 3"), "a\t4\nb\t2\nc\t0\n");
    assert_eq!(sandbox.answer("schedule when t a 5"), "4\n");
    for line in ["at t 1 6", "counts t 6"] {
        sandbox.assert_fails(&format!("schedule {line}"), 1, "ends after 5 picks");
    }
    for turn in ["a 3", "a 6", "c 1"] {
        sandbox.assert_fails(&format!("schedule when t {turn}"), 1, "never picked");
    }
    sandbox.assert_fails("schedule when t d 1", 2, "found `d`");
    sandbox.assert_fails("schedule at t 0", 2, "from 1");
}

#[test]
fn each_method_gives_its_own_seats() {
    let sandbox = with_table("Party;Votes\na;700\nb;210\nc;48\nd;42\n");
    let seats = |method| {
        let counts = sandbox
            .answer(&format!("schedule counts t 12 --name party --weight votes --method {method}"));
        counts.lines().map(|row| row[2..].parse().unwrap()).collect::<Vec<u64>>()
    };
    assert_eq!(
        ["sainte-lague", "dhondt", "huntington-hill", "adams"].map(seats),
        [[8, 3, 1, 0], [10, 2, 0, 0], [8, 2, 1, 1], [7, 3, 1, 1]]
    );
    sandbox.assert_fails("schedule counts t 1", 2, "--name");
}

#[test]
fn a_tie_is_reported_only_when_it_decides() {
    let sandbox = with_table("name\na\n\"b\tc\x1b\"\n");
    assert!(
        sandbox
            .run("schedule counts t 3")
            .stderr
            .contains("a got a turn, and b\\tc\\u{1b} went without")
    );
    let even = sandbox.run("schedule counts t 4");
    assert_eq!((&even.stdout[..], &even.stderr[..]), ("a\t2\nb\\tc\\u{1b}\t2\n", ""));
}

#[test]
fn bad_tables_and_overflows_are_refused() {
    with_table("name,weight\na,0\n").assert_fails("schedule list t", 2, "all weights are zero");
    with_table("name\na\na\n").assert_fails("schedule list t", 2, "line 3");
    let ambiguous = with_table("name;weight\na;1.250\nb;5\n");
    ambiguous.assert_fails("schedule counts t 5", 2, "--decimal");
    assert_eq!(ambiguous.answer("schedule counts t 5 --decimal ."), "a\t1\nb\t4\n");

    let nearly_full = with_table("name,count\na,18446744073709551614\n");
    assert_eq!(nearly_full.answer("schedule at t 1"), "a\t18446744073709551615\n");
    for line in ["at t 2", "list t", "counts t 2"] {
        nearly_full.assert_fails(&format!("schedule {line}"), 2, "overflows");
    }
    with_table("name\na\nb\n").assert_fails(
        "schedule when t b 9223372036854775808",
        2,
        "overflows",
    );
}
