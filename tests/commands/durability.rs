//! Nothing stored is lost, whatever happens to the process.

use std::thread;
use std::time::Duration;

use crate::sandbox::Sandbox;

/// Records a use of the only word that [`with_one_word`] has, and prints that word.
const PICK: &str = "suggest pick dictionary a 1 --learned learned";

/// Returns a sandbox in which `dictionary` has the one word `a`.
fn with_one_word() -> Sandbox {
    let sandbox = Sandbox::new();
    sandbox.write("dictionary", "a\n");
    sandbox
}

/// Returns how many picks of the word are stored.
fn stored_uses(sandbox: &Sandbox) -> usize {
    let row = sandbox.answer("suggest list dictionary a --learned learned");
    let (_, uses) = row.trim_end().rsplit_once('\t').unwrap();
    uses.parse().unwrap()
}

#[test]
fn eight_processes_lose_no_pick() {
    let sandbox = with_one_word();
    thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                for _ in 0..10 {
                    sandbox.assert_prints(PICK, "a\n");
                }
            });
        }
    });
    assert_eq!(stored_uses(&sandbox), 80);
}

/// Runs `line` again and again, and kills it later each time, until it gets to its end. After each
/// run, `check` is given what it printed.
fn kill_at_every_stage(sandbox: &Sandbox, line: &str, mut check: impl FnMut(&[u8])) {
    let mut delay = Duration::from_micros(200);
    loop {
        let mut child = sandbox.command(line).spawn().unwrap();
        thread::sleep(delay);
        child.kill().unwrap();

        let output = child.wait_with_output().unwrap();
        check(&output.stdout);
        if output.status.success() {
            return;
        }

        // A command that fails by itself says why, and would never get to its end.
        assert!(output.stderr.is_empty(), "{output:?}");
        delay = delay.mul_f64(1.1);
    }
}

#[test]
fn a_pick_that_was_printed_survives_a_kill() {
    // These rows make the file slow enough to write that some kills come in the middle.
    let other_rows: String = (0..3000).map(|n| format!("uses\t1\tword {n}\n")).collect();
    let sandbox = with_one_word();
    sandbox.write("learned", format!("nextup-learned 1\n{other_rows}end\n"));

    let mut uses_before = 0;
    kill_at_every_stage(&sandbox, PICK, |printed| {
        let uses = stored_uses(&sandbox);
        if printed.is_empty() {
            assert!((uses_before..=uses_before + 1).contains(&uses));
        } else {
            assert_eq!(uses, uses_before + 1);
        }
        uses_before = uses;
    });

    let learned = String::from_utf8(sandbox.read("learned")).unwrap();
    for number in 0..3000 {
        let row = format!("entry\tword {number}\tuses=1\n");
        assert!(learned.contains(&row), "{row}");
    }
}

#[test]
fn a_kill_leaves_the_old_phrase_index_or_the_new() {
    let sandbox = Sandbox::new();
    sandbox.write("old", "a\n");
    sandbox.write("new", "a b c\n".repeat(2000));
    sandbox.succeed("phrases index -o index old");

    let line = "phrases index --lines --memory 40K -o index new";
    kill_at_every_stage(&sandbox, line, |_| {
        let count = sandbox.answer("phrases count index a");
        assert!(count == "1\n" || count == "2000\n", "{count}");
    });

    // The writer that got to its end has removed what the others left.
    let manifest = String::from_utf8(sandbox.read("index/manifest")).unwrap();
    for entry in sandbox.path("index").read_dir().unwrap() {
        let name = entry.unwrap().file_name().into_string().unwrap();
        assert!(
            !name.ends_with(".shard") || manifest.contains(&name),
            "{name}"
        );
    }
}

#[test]
fn a_kill_leaves_the_old_model_or_the_new() {
    let sandbox = Sandbox::new();
    let text: String = (0..20_000).map(|n| format!("w{n} ")).collect();
    sandbox.write("text", text);
    sandbox.succeed("ngram train -o model examples/data/harbour.txt");
    sandbox.succeed("ngram train -o new text");
    let old = sandbox.read("model");
    let new = sandbox.read("new");

    kill_at_every_stage(&sandbox, "ngram merge -o model new", |_| {
        let stored = sandbox.read("model");
        assert!(stored == old || stored == new);
    });
    sandbox.assert_same_files("model", "new");
}

#[cfg(unix)]
#[test]
fn a_disk_that_fills_in_the_middle_of_a_change_loses_nothing() {
    let sandbox = with_one_word();
    sandbox.succeed(PICK);
    let before = sandbox.read("learned");

    // The limit is one block, so the start of the row is written.
    let long_use = format!(
        "suggest use dictionary {} --learned learned",
        "b".repeat(3000)
    );
    let outcome = sandbox.shell(&format!("trap '' XFSZ; ulimit -f 1; {long_use}"));
    assert_eq!(outcome.code, Some(2), "{outcome:?}");
    assert_eq!(sandbox.read("learned"), before);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_files() {
    let sandbox = with_one_word();
    sandbox.succeed(PICK);
    sandbox.succeed("ngram train -o model dictionary");

    for (line, file) in [
        (PICK, "learned"),
        ("ngram train -o model examples/data/harbour.txt", "model"),
    ] {
        let before = sandbox.read(file);

        // A limit on the size of files makes writes fail as on a full disk, if its signal is
        // ignored.
        let outcome = sandbox.shell(&format!("trap '' XFSZ; ulimit -f 0; {line}"));
        assert_eq!(outcome.code, Some(2), "{outcome:?}");
        assert_eq!(outcome.stdout, "");
        outcome.assert_tells("too large");
        assert_eq!(sandbox.read(file), before);
    }
}

#[test]
fn a_damaged_or_foreign_learned_file_is_never_overwritten() {
    let sandbox = with_one_word();
    for (contents, cause) in [
        ("nextup-learned 1\nuses\tx\ta\nend\n", "learned: line 2"),
        ("nextup-learned 1\nuses\t1\ta\n", "learned: line 2"),
        ("nextup-learned 4\nend\n", "newer release"),
        ("Dear diary\n", "expected a learned file"),
    ] {
        sandbox.write("learned", contents);
        for line in [
            PICK,
            "suggest add dictionary b --learned learned",
            "suggest hide dictionary a --learned learned",
            "suggest list dictionary a --learned learned",
        ] {
            sandbox.assert_fails(line, 2, cause);
            assert_eq!(sandbox.read("learned"), contents.as_bytes());
            assert!(!sandbox.path("learned.lock").exists());
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_in_the_middle_of_a_save_leaves_no_file_behind() {
    let sandbox = Sandbox::new();

    // The signal comes when the file outgrows one block. No core is dumped, as that is a file too.
    let train = "ngram train -o model examples/data/harbour.txt";
    let outcome = sandbox.shell(&format!("ulimit -c 0; ulimit -f 1; exec {train}"));
    assert_eq!(outcome.code, None);
    assert_eq!(sandbox.shell("ls -A").stdout, "examples\n");
}

#[test]
fn a_bad_output_is_reported_before_any_input_is_read() {
    let sandbox = Sandbox::new();
    for (output, cause) in [
        ("examples", "a folder"),
        ("new/", "a folder"),
        ("no/model", "cannot make"),
    ] {
        for command in [
            "ngram train absent",
            "ngram merge absent",
            "ngram estimate absent",
            "suggest index absent",
        ] {
            sandbox.assert_fails(&format!("{command} -o {output}"), 2, cause);
        }
    }
}

#[cfg(unix)]
mod permissions {
    use std::os::unix::fs::MetadataExt;
    use std::os::unix::process::CommandExt;
    use std::process::Command;

    use super::{PICK, stored_uses, with_one_word};
    use crate::sandbox::{Outcome, Sandbox};

    /// A group that has two members, [`OWNER`] and [`COLLEAGUE`].
    const GROUP: u32 = 4000;
    const OWNER: u32 = 4001;
    const COLLEAGUE: u32 = 4002;

    /// Who may use a file.
    #[derive(Debug, PartialEq)]
    struct Access {
        owner: u32,
        group: u32,
        mode: u32,
    }

    fn access_to(sandbox: &Sandbox, name: &str) -> Access {
        let file = sandbox.path(name).metadata().unwrap();
        Access {
            owner: file.uid(),
            group: file.gid(),
            mode: file.mode() & 0o777,
        }
    }

    /// Runs a line of `suggest` as this user if the tests run as root, and else as their own.
    fn run_as(sandbox: &Sandbox, user: u32, line: &str) -> Outcome {
        // The build's folder may be closed to that user, so the program is copied.
        sandbox.shell(r#"cp "$(command -v suggest)" ."#);
        sandbox.shell("chmod 777 .; chmod a+r dictionary; chmod a+rx suggest");

        let mut shell = Command::new("sh");
        shell.args(["-c", &format!("./{line}")]);
        shell.current_dir(sandbox.path(""));
        let is_root = access_to(sandbox, "").owner == 0;
        if is_root {
            shell.uid(user).gid(GROUP);
        }
        Outcome::of(&mut shell)
    }

    #[test]
    fn a_read_only_file_is_not_replaced() {
        let sandbox = with_one_word();
        for (line, file) in [
            (PICK, "learned"),
            ("suggest index dictionary -o index", "index"),
        ] {
            sandbox.write(file, "");
            sandbox.shell(&format!("chmod 444 {file}"));

            let outcome = run_as(&sandbox, OWNER, line);
            assert_eq!(outcome.code, Some(2), "{outcome:?}");
            outcome.assert_tells("read-only");
            assert_eq!(sandbox.read(file), b"");
        }
    }

    #[test]
    fn a_learned_file_stays_open_to_those_who_shared_it() {
        let sandbox = with_one_word();
        sandbox.write("learned", "");
        sandbox.shell(&format!("chmod 660 learned; chown {OWNER}:{GROUP} learned"));
        let shared = access_to(&sandbox, "learned");

        sandbox.succeed(PICK);
        assert_eq!(access_to(&sandbox, "learned"), shared);
        assert_eq!(access_to(&sandbox, "learned.lock"), shared);

        // Only root could give the file away, and only root can play the two users.
        if shared.owner != OWNER {
            return;
        }

        // They can take turns even with a lock that neither of them may write to.
        sandbox.shell("chown 0:0 learned.lock; chmod 644 learned.lock");
        for user in [COLLEAGUE, OWNER] {
            let outcome = run_as(&sandbox, user, PICK);
            assert_eq!(outcome.stdout, "a\n", "{outcome:?}");
        }
        assert_eq!(stored_uses(&sandbox), 3);
    }
}
