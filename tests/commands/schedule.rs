//! The command `schedule`.

use crate::sandbox::Sandbox;

/// Returns a sandbox that has this table as the file `t`.
fn with_table(table: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("t", table);
    sandbox
}

#[test]
fn positions_count_from_one_and_turns_include_the_starting_count() {
    let sandbox = with_table("name,weight,count,cap\na,2,3,5\nb,1,0,3\nc,0,0,\n");
    assert_eq!(
        sandbox.answer("schedule list t"),
        "1\tb\t1\n2\tb\t2\n3\ta\t4\n4\ta\t5\n5\tb\t3\n"
    );
    assert_eq!(
        sandbox.answer("schedule list t --from 2 --step 2 --take 9"),
        "2\tb\t2\n4\ta\t5\n"
    );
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
    for (method, [a, b, c, d]) in [
        ("sainte-lague", [8, 3, 1, 0]),
        ("dhondt", [10, 2, 0, 0]),
        ("huntington-hill", [8, 2, 1, 1]),
        ("adams", [7, 3, 1, 1]),
    ] {
        let line = format!("schedule counts t 12 --name party --weight votes --method {method}");
        assert_eq!(
            sandbox.answer(&line),
            format!("a\t{a}\nb\t{b}\nc\t{c}\nd\t{d}\n"),
            "{method}"
        );
    }
    assert_eq!(
        sandbox.answer("schedule counts t 12"),
        "a\t8\nb\t3\nc\t1\nd\t0\n"
    );
    sandbox.assert_fails(
        "schedule counts t 12 --method hare",
        2,
        "expected even, sainte-lague",
    );
}

#[test]
fn a_tie_is_reported_only_when_it_decides() {
    let sandbox = with_table("name\na\n\"b\tc\x1b\"\n");

    let tied = sandbox.run("schedule counts t 3");
    assert_eq!(tied.code, Some(0));
    assert_eq!(tied.stdout, "a\t2\nb\\tc\\u{1b}\t1\n");
    let note = "a got a turn, and b\\tc\\u{1b} went without";
    assert!(tied.stderr.contains(note), "{tied:?}");

    let level = sandbox.run("schedule counts t 4");
    assert_eq!(level.stdout, "a\t2\nb\\tc\\u{1b}\t2\n");
    assert_eq!(level.stderr, "");
}

#[test]
fn a_message_lists_at_most_ten_names() {
    let sandbox = with_table("name\na\nb\nc\nd\ne\nf\ng\nh\ni\nj\nk\nl\n");
    sandbox.assert_fails(
        "schedule when t z 1",
        2,
        "(a, b, c, d, e, f, g, h, i, j and 2 more)",
    );
}

#[test]
fn a_listing_stops_at_the_last_position_that_can_be_printed() {
    let sandbox = with_table("name\na\nb\n");
    assert_eq!(
        sandbox.answer("schedule list t --from 18446744073709551615"),
        "18446744073709551615\ta\t9223372036854775808\n"
    );
}

#[test]
fn bad_tables_are_refused() {
    with_table("name,weight\na,0\n").assert_fails("schedule list t", 2, "all weights are zero");
    with_table("name\na\na\n").assert_fails("schedule list t", 2, "line 3");
    let ambiguous = with_table("name;weight\na;1.250\nb;5\n");
    ambiguous.assert_fails("schedule counts t 5", 2, "--decimal");
    assert_eq!(
        ambiguous.answer("schedule counts t 5 --decimal ."),
        "a\t1\nb\t4\n"
    );
}

#[test]
fn overflows_are_refused() {
    let nearly_full = with_table("name,count\na,18446744073709551614\n");
    assert_eq!(
        nearly_full.answer("schedule at t 1"),
        "a\t18446744073709551615\n"
    );
    for line in ["at t 2", "list t", "counts t 2"] {
        nearly_full.assert_fails(&format!("schedule {line}"), 2, "overflows");
    }
    with_table("name\na\nb\n").assert_fails(
        "schedule when t b 9223372036854775808",
        2,
        "overflows",
    );
}

#[test]
fn a_blend_answers_the_same_questions_and_changes_its_weights() {
    let sandbox = with_table("name,weight,from,cap\na,1,,\nb,3,5,\na,0,9,\nb,3,9,7\n");
    let answer = |line: &str| sandbox.answer(&format!("schedule {line} --method even"));
    assert_eq!(answer("counts t 4"), "a\t4\nb\t0\n");
    assert_eq!(answer("counts t 8"), "a\t5\nb\t3\n");
    assert_eq!(answer("list t --from 10"), "10\tb\t5\n11\tb\t6\n12\tb\t7\n");
    assert_eq!(answer("at t 12 1"), "b\t7\na\t1\n");
    assert_eq!(answer("when t b 4"), "9\n");
    sandbox.assert_fails("schedule at t 13 --method even", 1, "ends after 12 picks");
    sandbox.assert_fails("schedule when t a 6 --method even", 1, "never picked");
    assert_eq!(sandbox.answer("schedule list t"), answer("list t"));
    sandbox.assert_fails("schedule list t --method dhondt", 2, "means a blend");
}

#[test]
fn bad_changes_of_weights_are_refused() {
    for (rows, cause) in [
        ("a,1,0,\n", "counts from 1"),
        ("a,1,2,\n", "at position 1"),
        ("a,1,1,\na,0,7,\n", "at position 7"),
        ("a,1,1,\na,2,,\n", "line 2 has it"),
        (
            "a,1,1,5\na,2,3,6\n",
            "line 3: expected the count, cap and epochs",
        ),
    ] {
        with_table(&format!("name,weight,from,cap\n{rows}")).assert_fails(
            "schedule list t --method even",
            2,
            cause,
        );
    }
}

#[test]
fn weights_that_come_after_the_end_are_noted() {
    let late = with_table("name,from,cap\na,1,2\nb,9,\n").run("schedule list t --method even");
    assert_eq!(late.code, Some(0));
    assert_eq!(late.stdout, "1\ta\t1\n2\ta\t2\n");
    assert!(late.stderr.contains("from 9 on never"), "{late:?}");
}

#[test]
fn mix_repeats_each_file_until_its_cap() {
    let sandbox = Sandbox::new();
    std::fs::create_dir(sandbox.path("d")).unwrap();
    sandbox.write("d/t", "name,weight,count,cap\na,1,0,5\nb,1,1,3\n");
    // A byte-order mark, blank lines and line endings are dropped, and all else is kept as it is.
    sandbox.write("d/a", "\u{feff}a1\r\n\r\n \na2\t\"é\" \r\na3");
    sandbox.write("d/b", "b1\nb2\n\n");
    assert_eq!(
        sandbox.answer("schedule mix d/t"),
        "a1\nb2\na2\t\"é\" \nb1\na3\na1\na2\t\"é\" \n"
    );
    assert_eq!(
        sandbox.answer("schedule mix d/t --from 4 --take 2"),
        "b1\na3\n"
    );
    assert_eq!(sandbox.answer("schedule mix d/t --from 99"), "");
}

/// Returns a sandbox whose table names more files than a mix keeps open. Half the weight goes to
/// `big`, whose lines are the numbers below 100. Each of 300 others has its name as its only line.
fn with_many_files() -> Sandbox {
    let sandbox = Sandbox::new();
    let numbers: String = (0..100).map(|row| format!("{row}\n")).collect();
    sandbox.write("big", numbers);

    let mut table = String::from("name,weight\nbig,300\n");
    for index in 0..300 {
        let name = format!("f{index}");
        sandbox.write(&name, &name);
        table += &format!("{name},1\n");
    }
    sandbox.write("t", table);
    sandbox
}

/// Returns the lines that `mix` prints with these options.
fn mix_lines(sandbox: &Sandbox, options: &str) -> Vec<String> {
    let printed = sandbox.answer(&format!("schedule mix t {options}"));
    printed.lines().map(String::from).collect()
}

#[test]
fn a_seed_shuffles_each_epoch_of_a_mix() {
    let sandbox = with_many_files();
    let lines = mix_lines(&sandbox, "--take 1200 --seed 5");
    assert_ne!(lines, mix_lines(&sandbox, "--take 1200 --seed 6"));

    let rows_of_big: Vec<u32> = lines.iter().filter_map(|line| line.parse().ok()).collect();
    assert_eq!(rows_of_big.len(), 600);
    assert_ne!(rows_of_big[..100], rows_of_big[100..200]);
    for epoch in rows_of_big.chunks(100) {
        let mut sorted = epoch.to_vec();
        sorted.sort_unstable();
        assert!(sorted.into_iter().eq(0..100), "{epoch:?}");
    }

    for index in 0..300 {
        let name = format!("f{index}");
        let times = lines.iter().filter(|&line| *line == name).count();
        assert_eq!(times, 2, "{name}");
    }
}

#[test]
fn the_workers_of_a_mix_together_print_what_one_does() {
    let sandbox = with_many_files();
    let whole = mix_lines(&sandbox, "--take 1200 --seed 5");

    for index in 0..3 {
        let expected: Vec<&str> = (30..1030)
            .filter(|position| position / 7 % 3 == index)
            .map(|position| whole[position].as_str())
            .collect();
        let number = index + 1;
        let options = format!("--seed 5 --from 31 --take 1000 --block 7 --worker {number}/3");
        assert_eq!(mix_lines(&sandbox, &options), expected);
    }

    // By default a block has 256 positions.
    assert_eq!(
        mix_lines(&sandbox, "--seed 5 --take 600 --worker 2/2"),
        whole[256..512]
    );
    for worker in ["0/2", "3/2", "1", "1/x"] {
        sandbox.assert_fails(&format!("schedule mix t --worker {worker}"), 2, "I/W");
    }
}

#[test]
fn mix_prints_nothing_unless_every_file_can_be_read() {
    let sandbox = with_table("name,weight\ngood,1\nbad,1\n");
    sandbox.write("good", "x\n");
    sandbox.assert_fails("schedule mix t", 2, "bad: ");

    for (contents, cause) in [
        (&b" \n"[..], "not blank"),
        (b"\x1F\x8B\x08", "gzip data is cut short"),
        (b"\xFF\xFEx\0", "UTF-16"),
    ] {
        sandbox.write("bad", contents);
        sandbox.assert_fails("schedule mix t", 2, cause);
    }
}

#[test]
fn a_checkpoint_with_standings_resumes_a_schedule_and_no_blend() {
    let sandbox = with_table("name,weight,count,standing\na,1,700,0\nb,1,50,0\n");
    assert_eq!(
        sandbox.answer("schedule list t --take 2"),
        "1\ta\t701\n2\tb\t51\n"
    );
    sandbox.assert_fails("schedule list t --method even", 2, "no standing");
}

#[test]
fn mix_opens_no_source_that_is_never_picked() {
    let sandbox = with_table("name,weight,count,cap,from\noff,0\nspent,1,2,2\na,1\nlater,1,,,4\n");
    sandbox.write("a", "x\n");
    assert_eq!(sandbox.answer("schedule mix t --take 3"), "x\nx\nx\n");
    sandbox.assert_fails("schedule mix t --take 9", 2, "later: ");
}
