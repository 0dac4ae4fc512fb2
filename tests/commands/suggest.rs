use crate::sandbox::Sandbox;

fn with_dictionary(dictionary: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("d", dictionary);
    sandbox
}

#[test]
fn lists_fold_page_and_forgive() {
    let sandbox = with_dictionary("Über 5\nuber 3\nufer 9\nuber 4\n");
    assert_eq!(
        sandbox.answer("suggest list d UB"),
        "uber\t7\t0\nÜber\t5\t0\n"
    );
    assert_eq!(sandbox.answer("suggest list d Üb --exact"), "Über\t5\t0\n");
    assert_eq!(
        sandbox.answer("suggest list d u --skip 1 -n 1"),
        "uber\t7\t0\n"
    );
    assert_eq!(
        sandbox.answer("suggest list d ube --typos 1"),
        "uber\t7\t0\nÜber\t5\t0\nufer\t9\t0\n"
    );
    assert_eq!(
        [
            sandbox.answer("suggest count d u"),
            sandbox.answer("suggest count d x")
        ],
        ["3\n", "0\n"]
    );
    sandbox.assert_fails("suggest list d x", 1, "no completion");
    sandbox.assert_fails("suggest list d u --skip 3", 1, "only 3");
    sandbox.assert_fails("suggest list d u --typos 3", 2, "0, 1 or 2");
}

#[test]
fn what_is_learned_outlasts_an_edition() {
    let sandbox = with_dictionary(
        "---\nname: x\n...\n行\txing\t9\n行\thang\t5\n星\txing\t7\n你好\tni hao\t1\n",
    );
    let run = |line: &str| sandbox.answer(&format!("suggest {line} --learned l"));
    assert_eq!(run("pick d xing 99999999999999999999999"), "星\n");
    assert_eq!(run("pick d 'ni ha' 1"), "你好\n");
    run("hide d 行");
    run("add d '醒\t!' --key xing");
    assert_eq!(run("list d ''"), "星\t7\t1\n你好\t1\t1\n醒\\t!\t0\t0\n");

    let first = sandbox.read("d");
    sandbox.write("d", "行 3\n");
    run("pick d xnig 1 --typos 1");
    assert_eq!(run("count d ''"), "1\n");
    sandbox.write("d", first);
    run("add d 行");
    assert_eq!(
        run("list d ''"),
        "星\t7\t1\n你好\t1\t1\n醒\\t!\t0\t1\n行\t9\t0\n"
    );
}

#[test]
fn what_is_added_to_rime_can_be_typed_and_is_listed_once() {
    let sandbox = with_dictionary("---\nname: x\n...\n你好\tni hao\t1\n");
    ["你好", "'New York'"]
        .iter()
        .for_each(|text| _ = sandbox.answer(&format!("suggest add d {text} --learned l")));
    assert_eq!(
        sandbox.answer("suggest list d n --learned l"),
        "你好\t1\t0\nNew York\t0\t0\n"
    );
    assert_eq!(
        [
            sandbox.answer("suggest count d '' --learned l"),
            sandbox.answer("suggest count d 'new y' --learned l")
        ],
        ["2\n", "1\n"]
    );
}

#[test]
fn nothing_is_written_without_a_change() {
    let sandbox = with_dictionary("a\n");
    sandbox.assert_fails("suggest pick d a 1", 2, "--learned");
    sandbox.assert_fails("suggest pick d a 0 --learned l", 2, "from 1");
    sandbox.assert_fails("suggest pick d b 1 --learned l", 1, "no completion");
    sandbox.assert_fails("suggest hide d b --learned l", 1, "no entry");
    sandbox.assert_fails("suggest type d", 2, "terminal");
    assert_eq!(sandbox.answer("suggest list d a --learned l"), "a\t0\t0\n");
    assert!(!sandbox.path("l").exists());
}

#[test]
fn a_mixed_dictionary_names_the_line_and_the_option() {
    let sandbox = with_dictionary("a 1\nb 2\nc\n");
    sandbox.assert_fails("suggest count d ''", 2, "d: line 3: ");
    sandbox.assert_fails("suggest count d ''", 2, "--format");
    assert_eq!(sandbox.answer("suggest count d 'a ' --format lines"), "1\n");
}

const TOWNS: &str =
    "examples/data/towns.tsv --id id --weight size --tags country --aliases 5 --words";

#[test]
fn a_table_and_its_index_answer_alike() {
    let sandbox = Sandbox::new();
    let told = sandbox
        .run(&format!("suggest index {TOWNS} -o index"))
        .stderr;
    assert_eq!(
        told,
        "read as tab: 6 entries, of which the first is `Paris`, of weight 2100\n"
    );
    for dict in [TOWNS, "index", "index --id ID --words --format tsv"] {
        let answer =
            |command: &str, rest: &str| sandbox.answer(&format!("suggest {command} {dict} {rest}"));
        assert_eq!(answer("list", "мюн"), "Munich\t1500\t0\t5\n");
        assert_eq!(
            answer("list", "york"),
            "New York City\t8800\t0\t3\nYork\t140\t0\t4\n"
        );
        assert_eq!(
            answer("list", "york --whole-first -n 1"),
            "York\t140\t0\t4\n"
        );
        assert_eq!(answer("list", "par --tag US"), "Paris\t25\t0\t2\n");
        let counts = [
            "'louis st'",
            "par --distinct",
            "parsi --typos auto",
            "pari --whole",
        ]
        .map(|rest| answer("count", rest));
        assert_eq!(counts, ["1\n", "1\n", "2\n", "0\n"]);
    }
    assert_eq!(sandbox.answer("suggest count - '' < index"), "6\n");
    for option in ["--exact", "--id 2", "--text size", "--format comma"] {
        sandbox.assert_fails(
            &format!("suggest list index p {option}"),
            2,
            "contradicts the index",
        );
    }
    sandbox.assert_fails(
        "suggest index index -o examples/data/towns.tsv",
        2,
        "some other file",
    );
    sandbox
        .write("cut", &sandbox.read("index")[..99])
        .assert_fails("suggest list cut p", 2, "damaged");
}

#[test]
fn namesakes_learn_apart_and_recent_beats_old() {
    let sandbox = Sandbox::new();
    let answer = |command: &str, rest: &str| {
        sandbox.answer(&format!("suggest {command} {TOWNS} --learned l {rest}"))
    };
    (0..3).for_each(|_| _ = answer("pick", "paris 1 --tag US --half-life 1 --now 0"));
    answer("pick", "paris 9 --half-life 1 --now 200000");
    assert_eq!(
        answer("list", "paris --half-life 1"),
        "Paris\t2100\t1\t1\nParis\t25\t3\t2\n"
    );
    assert_eq!(answer("list", "paris -n 1"), "Paris\t25\t3\t2\n");
    answer("hide", "Paris");
    assert_eq!(answer("count", "paris"), "0\n");
    answer("add", "Paris");
    assert_eq!(answer("count", "paris"), "2\n");
}

#[test]
fn rime_takes_its_weights_from_the_vocabulary_beside_it_or_named() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "d",
        "---\nname: d\nuse_preset_vocabulary: true\n...\n好\thao\n貉\thao\t5%\n",
    );
    sandbox.assert_fails("suggest list d hao", 2, "--vocabulary");
    sandbox
        .write("essay.txt", "好\t9000\n貉\t200\n")
        .write("v", "貉\t40\n");
    let beside = sandbox.run("suggest list d hao");
    assert_eq!(
        (&beside.stdout[..], &beside.stderr[..]),
        ("好\t9000\t0\n貉\t10\t0\n", "")
    );
    assert_eq!(
        sandbox.answer("suggest list d hao --vocabulary v"),
        "貉\t2\t0\n好\t0\t0\n"
    );
    sandbox.assert_fails("suggest list v '' --vocabulary v", 2, "Rime");
}

#[test]
fn a_refusal_names_the_option_that_settles_it() {
    let sandbox = Sandbox::new();
    for (text, option) in [
        ("Word\tUses\tDocs\nthen\t40\t90\nthe\t500\t80\n", "--weight"),
        ("Model 3\nModel 5\n", "--format"),
        ("海港 5 n\n海鸥 9\n海风\n", "jieba"),
        ("1,a\n2,b\n3,c\n", "--rank"),
    ] {
        sandbox
            .write("d", text)
            .assert_fails("suggest list d ''", 2, option);
    }
    assert_eq!(
        sandbox.answer("suggest pick d '' 1 --rank 1 --learned l"),
        "a\n"
    );
}
