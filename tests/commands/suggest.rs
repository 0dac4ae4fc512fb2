use crate::sandbox::Sandbox;

fn with_dictionary(dictionary: &str) -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("d", dictionary);
    sandbox
}

#[test]
fn lists_fold_page_and_forgive() {
    let sandbox = with_dictionary("Über 5\nuber 3\nufer 9\nuber 4\n");
    assert_eq!(sandbox.answer("suggest list d UB"), "uber\t7\t0\nÜber\t5\t0\n");
    assert_eq!(sandbox.answer("suggest list d Üb --exact"), "Über\t5\t0\n");
    assert_eq!(sandbox.answer("suggest list d u --skip 1 -n 1"), "uber\t7\t0\n");
    assert_eq!(
        sandbox.answer("suggest list d ube --typos 1"),
        "uber\t7\t0\nÜber\t5\t0\nufer\t9\t0\n"
    );
    assert_eq!(
        [sandbox.answer("suggest count d u"), sandbox.answer("suggest count d x")],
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
    assert_eq!(run("list d ''"), "星\t7\t1\n你好\t1\t1\n醒\\t!\t0\t1\n行\t9\t0\n行\t5\t0\n");
}

#[test]
fn what_is_added_to_rime_can_be_typed_and_is_listed_once() {
    let sandbox = with_dictionary("---\nname: x\n...\n你好\tni hao\t1\n");
    ["你好", "'New York'"]
        .iter()
        .for_each(|text| _ = sandbox.answer(&format!("suggest add d {text} --learned l")));
    assert_eq!(sandbox.answer("suggest list d n --learned l"), "你好\t1\t0\nNew York\t0\t0\n");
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
