//! The commands of `suggest` that need no terminal. A listed row has a text, its weight and its
//! uses, and then its id if the dictionary has ids.

use crate::sandbox::Sandbox;

/// Returns a sandbox that has this text in the file `dict`.
fn with_dictionary(text: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("dict", text);
    sandbox
}

/// Runs `suggest` with these arguments and the file `learned`, and returns its standard output.
#[track_caller]
fn with_learning(sandbox: &Sandbox, arguments: &str) -> String {
    sandbox.answer(&format!("suggest {arguments} --learned learned"))
}

#[test]
fn lists_fold_page_and_forgive() {
    let sandbox = with_dictionary("Über 5\nuber 3\nufer 9\nuber 4\n");
    for (arguments, expected) in [
        ("UB", "uber\t7\t0\nÜber\t5\t0\n"),
        ("Üb --exact", "Über\t5\t0\n"),
        ("u --skip 1 -n 1", "uber\t7\t0\n"),
        ("ube --typos 1", "uber\t7\t0\nÜber\t5\t0\nufer\t9\t0\n"),
    ] {
        sandbox.assert_prints(&format!("suggest list dict {arguments}"), expected);
    }
    sandbox.assert_prints("suggest count dict u", "3\n");
    sandbox.assert_prints("suggest count dict x", "0\n");

    sandbox.assert_fails("suggest list dict x", 1, "no completion");
    sandbox.assert_fails("suggest list dict u --skip 3", 1, "only 3");
    sandbox.assert_fails("suggest list dict u --typos 3", 2, "0, 1 or 2");
}

#[test]
fn what_is_learned_outlasts_an_edition() {
    let first_edition = "---\nname: x\n...\n\
                         行\txing\t9\n行\thang\t5\n星\txing\t7\n你好\tni hao\t1\n";
    let sandbox = with_dictionary(first_edition);

    let last = with_learning(&sandbox, "pick dict xing 99999999999999999999999");
    assert_eq!(last, "星\n");
    assert_eq!(with_learning(&sandbox, "pick dict 'ni ha' 1"), "你好\n");
    with_learning(&sandbox, "hide dict 行");
    with_learning(&sandbox, "add dict '醒\t!' --key xing");
    let listed = with_learning(&sandbox, "list dict ''");
    assert_eq!(listed, "星\t7\t1\n你好\t1\t1\n醒\\t!\t0\t0\n");

    // The second edition has only the hidden text, so the added entry is all that is left.
    sandbox.write("dict", "行 3\n");
    let added = with_learning(&sandbox, "pick dict xnig 1 --typos 1");
    assert_eq!(added, "醒\\t!\n");
    assert_eq!(with_learning(&sandbox, "count dict ''"), "1\n");

    // The uses of the entries that were missing have been kept for their return.
    sandbox.write("dict", first_edition);
    with_learning(&sandbox, "add dict 行");
    let listed = with_learning(&sandbox, "list dict ''");
    assert_eq!(listed, "星\t7\t1\n你好\t1\t1\n醒\\t!\t0\t1\n行\t9\t0\n");
}

#[test]
fn what_is_added_to_rime_can_be_typed_and_is_listed_once() {
    let sandbox = with_dictionary("---\nname: x\n...\n你好\tni hao\t1\n");
    with_learning(&sandbox, "add dict 你好");
    with_learning(&sandbox, "add dict 'New York'");

    for (arguments, expected) in [
        ("list dict n", "你好\t1\t0\nNew York\t0\t0\n"),
        ("count dict ''", "2\n"),
        ("count dict 'new y'", "1\n"),
    ] {
        assert_eq!(with_learning(&sandbox, arguments), expected);
    }
}

#[test]
fn nothing_is_written_without_a_change() {
    let sandbox = with_dictionary("a\n");
    for (arguments, code, cause) in [
        ("pick dict a 1", 2, "--learned"),
        ("pick dict a 0 --learned learned", 2, "from 1"),
        ("pick dict b 1 --learned learned", 1, "no completion"),
        ("hide dict b --learned learned", 1, "no entry"),
        ("type dict", 2, "terminal"),
    ] {
        sandbox.assert_fails(&format!("suggest {arguments}"), code, cause);
    }
    assert_eq!(with_learning(&sandbox, "list dict a"), "a\t0\t0\n");

    assert!(!sandbox.path("learned").exists());
}

#[test]
fn a_mixed_dictionary_names_the_line_and_the_option() {
    let sandbox = with_dictionary("a 1\nb 2\nc\n");
    sandbox.assert_fails("suggest count dict ''", 2, "dict: line 3: ");
    sandbox.assert_fails("suggest count dict ''", 2, "--format");
    sandbox.assert_prints("suggest count dict 'a ' --format lines", "1\n");
}

/// A table with ids, tags and aliases, and the options with which to read it.
const TOWNS: &str =
    "examples/data/towns.tsv --id id --weight size --tags country --aliases 5 --words";

/// Returns a sandbox that has the index of [`TOWNS`] in the file `index`.
fn with_index() -> Sandbox {
    let sandbox = Sandbox::new();
    let outcome = sandbox.succeed(&format!("suggest index {TOWNS} -o index"));
    let summary = "read as tab: 6 entries, of which the first is `Paris`, of weight 2100\n";
    assert_eq!(outcome.stderr, summary);
    sandbox
}

#[test]
fn a_table_and_its_index_answer_alike() {
    let sandbox = with_index();
    let both_yorks = "New York City\t8800\t0\t3\nYork\t140\t0\t4\n";
    let cases = [
        ("list", "мюн", "Munich\t1500\t0\t5\n"),
        ("list", "york", both_yorks),
        ("list", "york --whole-first -n 1", "York\t140\t0\t4\n"),
        ("list", "par --tag US", "Paris\t25\t0\t2\n"),
        ("count", "'louis st'", "1\n"),
        ("count", "par --distinct", "1\n"),
        ("count", "parsi --typos auto", "2\n"),
        ("count", "pari --whole", "0\n"),
    ];

    // An index needs no options, but takes those that it was made with, however they are spelt.
    for dictionary in [TOWNS, "index", "index --id ID --words --format tsv"] {
        for (command, question, expected) in cases {
            let line = format!("suggest {command} {dictionary} {question}");
            sandbox.assert_prints(&line, expected);
        }
    }
    sandbox.assert_prints("suggest count - '' < index", "6\n");
}

#[test]
fn an_index_refuses_other_options_than_its_own() {
    let sandbox = with_index();
    for option in ["--exact", "--id 2", "--text size", "--format comma"] {
        let line = format!("suggest list index p {option}");
        sandbox.assert_fails(&line, 2, "contradicts the index");
    }
}

#[test]
fn an_index_does_not_replace_a_dictionary() {
    let sandbox = with_index();
    let before = sandbox.read("examples/data/towns.tsv");

    let line = "suggest index index -o examples/data/towns.tsv";
    sandbox.assert_fails(line, 2, "some other file");
    assert_eq!(sandbox.read("examples/data/towns.tsv"), before);
}

#[test]
fn a_damaged_index_is_refused() {
    let sandbox = with_index();
    sandbox.write("cut", &sandbox.read("index")[..99]);
    sandbox.assert_fails("suggest list cut p", 2, "damaged");
}

#[test]
fn a_pick_without_a_half_life_has_its_own_time_in_a_file_that_has_times() {
    for time in ["", "--now 9000000"] {
        let sandbox = Sandbox::new();
        let suggest = |command: &str, question: &str| {
            with_learning(&sandbox, &format!("{command} {TOWNS} {question}"))
        };
        suggest("pick", "paris 1 --tag US --half-life 1 --now 0");
        suggest("pick", "paris 1 --tag FR --half-life 1 --now 900000");
        suggest("pick", &format!("paris 1 --tag US {time}"));

        let by_faded_uses = suggest("list", &format!("paris --half-life 1 {time}"));
        assert_eq!(by_faded_uses, "Paris\t25\t2\t2\nParis\t2100\t1\t1\n");
    }
}

#[test]
fn namesakes_learn_apart_and_recent_beats_old() {
    let sandbox = Sandbox::new();
    let suggest = |command: &str, question: &str| {
        with_learning(&sandbox, &format!("{command} {TOWNS} {question}"))
    };

    // The small Paris is picked three times, and the large one once, over two half-lives later.
    for _ in 0..3 {
        suggest("pick", "paris 1 --tag US --half-life 1 --now 0");
    }
    suggest("pick", "paris 9 --half-life 1 --now 200000");

    let by_faded_uses = suggest("list", "paris --half-life 1");
    assert_eq!(by_faded_uses, "Paris\t2100\t1\t1\nParis\t25\t3\t2\n");
    assert_eq!(suggest("list", "paris -n 1"), "Paris\t25\t3\t2\n");

    // Hiding goes by the text, so it takes both.
    suggest("hide", "Paris");
    assert_eq!(suggest("count", "paris"), "0\n");
    suggest("add", "Paris");
    assert_eq!(suggest("count", "paris"), "2\n");
}

#[test]
fn rime_takes_its_weights_from_the_vocabulary_beside_it_or_named() {
    let text = "---\nname: d\nuse_preset_vocabulary: true\n...\n好\thao\n貉\thao\t5%\n";
    let sandbox = with_dictionary(text);
    sandbox.assert_fails("suggest list dict hao", 2, "--vocabulary");

    sandbox.write("essay.txt", "好\t9000\n貉\t200\n");
    let beside = sandbox.succeed("suggest list dict hao");
    assert_eq!(beside.stdout, "好\t9000\t0\n貉\t10\t0\n");
    assert_eq!(beside.stderr, "");

    sandbox.write("mine", "貉\t40\n");
    let line = "suggest list dict hao --vocabulary mine";
    sandbox.assert_prints(line, "貉\t2\t0\n好\t0\t0\n");

    // No other form has a vocabulary.
    sandbox.assert_fails("suggest list mine '' --vocabulary mine", 2, "Rime");
}

#[test]
fn a_refusal_names_the_option_that_settles_it() {
    let numbered = "1,a\n2,b\n3,c\n";
    for (text, option) in [
        ("Word\tUses\tDocs\nthen\t40\t90\nthe\t500\t80\n", "--weight"),
        ("Model 3\nModel 5\n", "--format"),
        ("海港 5 n\n海鸥 9\n海风\n", "jieba"),
        (numbered, "--rank"),
    ] {
        with_dictionary(text).assert_fails("suggest list dict ''", 2, option);
    }

    let sandbox = with_dictionary(numbered);
    assert_eq!(with_learning(&sandbox, "pick dict '' 1 --rank 1"), "a\n");
}

const TAGGED_TOWNS: &str = "id\tname\tweight\ttags\n\
                     1\tParis\t2100\tFrance|capital\n\
                     2\tParis\t25\tUS\n\
                     3\tPau\t77\tFrance\n\
                     4\tPrague\t1300\tCzechia|Capital\n";

/// Returns the ids that `list` prints for these arguments, with nothing between them.
#[track_caller]
fn listed_ids(sandbox: &Sandbox, arguments: &str) -> String {
    let listed = with_learning(sandbox, &format!("list dict {arguments}"));
    let rows = listed.lines();
    rows.map(|row| row.rsplit_once('\t').unwrap().1).collect()
}

#[test]
fn filters_combine_and_facets_count_what_passes() {
    let sandbox = with_dictionary(TAGGED_TOWNS);
    for (arguments, ids) in [
        ("p --tag france --tag CAPITAL", "1"),
        ("p --any-tag US --any-tag Czechia", "42"),
        ("p --not-tag US --not-tag capital", "3"),
        ("p --tag capital --any-tag US --any-tag France", "1"),
        ("'paris us' --words", "2"),
    ] {
        assert_eq!(listed_ids(&sandbox, arguments), ids, "{arguments}");
    }

    let all = "Capital\t2\nFrance\t2\nCzechia\t1\nUS\t1\n";
    sandbox.assert_prints("suggest facets dict p", all);
    sandbox.assert_prints("suggest facets dict pa --not-tag france", "US\t1\n");
    sandbox.assert_fails("suggest facets dict x", 1, "no completion");
}

#[test]
fn a_pin_holds_for_just_what_was_typed() {
    let sandbox = with_dictionary(TAGGED_TOWNS);
    with_learning(&sandbox, "pin dict Pa Paris --entry 2");
    assert_eq!(listed_ids(&sandbox, "PÁ"), "213");
    assert_eq!(listed_ids(&sandbox, "par"), "12");
    assert_eq!(listed_ids(&sandbox, "pa --tag France"), "13");

    with_learning(&sandbox, "pin dict home Paris");
    assert_eq!(listed_ids(&sandbox, "home"), "1");

    with_learning(&sandbox, "unpin dict pa");
    assert_eq!(listed_ids(&sandbox, "pa"), "132");
    for (arguments, cause) in [
        ("unpin dict pa", "nothing is pinned"),
        ("unpin dict home Pau", "another entry"),
        ("pin dict pa Lyon", "no entry"),
        ("pin dict pa Paris --entry 3", "the id `3`"),
    ] {
        sandbox.assert_fails(&format!("suggest {arguments} --learned learned"), 1, cause);
    }
}

#[test]
fn a_pick_takes_what_is_listed_at_its_rank() {
    let sandbox = with_dictionary("name\tweight\taliases\nNew York\t800\tBerg\nBern\t100\t\n");
    let listed = with_learning(&sandbox, "list dict ber");
    assert_eq!(listed, "Bern\t100\t0\nNew York\t800\t0\n");
    assert_eq!(with_learning(&sandbox, "pick dict ber 1"), "Bern\n");
}

#[test]
fn a_use_names_its_entry_exactly_and_adds_a_new_one() {
    let sandbox = with_dictionary(TAGGED_TOWNS);
    for named in ["Paris", "Paris --entry 2", "Paris --entry 2", "Pa"] {
        with_learning(&sandbox, &format!("use dict {named}"));
    }
    let expected = "Paris\t25\t2\t2\nParis\t2100\t1\t1\nPa\t0\t1\t\nPau\t77\t0\t3\n";
    assert_eq!(with_learning(&sandbox, "list dict pa"), expected);

    let mistyped_id = "suggest use dict Paris --entry 9 --learned learned";
    sandbox.assert_fails(mistyped_id, 1, "the id `9`");
    let mistyped_text = "suggest use dict Pariss --entry 2 --learned learned";
    sandbox.assert_fails(mistyped_text, 1, "the text `Pariss`");
}

#[test]
fn an_entry_that_was_brought_back_is_renamed_like_any_other() {
    let sandbox = with_dictionary(TAGGED_TOWNS);
    for command in ["use", "hide", "add"] {
        with_learning(&sandbox, &format!("{command} dict Prague"));
    }
    sandbox.write("dict", TAGGED_TOWNS.replace("Prague", "Praha"));
    let listed = with_learning(&sandbox, "list dict pra");
    assert_eq!(listed, "Praha\t1300\t1\t4\n");
}

#[test]
fn an_added_entry_keeps_its_aliases_and_tags() {
    let sandbox = with_dictionary("a\n");
    with_learning(&sandbox, "add dict Wien --alias Vienna --tag AT");
    let listed = with_learning(&sandbox, "list dict vie --tag at");
    assert_eq!(listed, "Wien\t0\t0\n");
}
