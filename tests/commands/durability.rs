//! Nothing stored is lost, whatever happens to the process.

use std::thread;
use std::time::Duration;

use crate::sandbox::Sandbox;

const PICK: &str = "suggest pick d a 1 --learned l";

fn uses(sandbox: &Sandbox) -> usize {
    sandbox
        .answer("suggest list d a --learned l")
        .trim_end()
        .rsplit('\t')
        .next()
        .unwrap()
        .parse()
        .unwrap()
}

#[test]
fn eight_processes_lose_no_pick() {
    let sandbox = Sandbox::new();
    sandbox.write("d", "a\n");
    thread::scope(|scope| {
        (0..8).for_each(|_| {
            _ = scope.spawn(|| (0..10).for_each(|_| assert_eq!(sandbox.answer(PICK), "a\n")))
        });
    });
    assert_eq!(uses(&sandbox), 80);
}

/// Kills `line` later and later until it gets to its end, and gives `check` each run's output.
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
        assert!(output.stderr.is_empty(), "{output:?}");
        delay = delay.mul_f64(1.1);
    }
}

#[test]
fn a_pick_that_was_printed_survives_a_kill() {
    let sandbox = Sandbox::new();
    let rows: String = (0..3000).map(|n| format!("uses\t1\tword {n}\n")).collect();
    sandbox
        .write("d", "a\n")
        .write("l", format!("nextup-learned 1\n{rows}end\n"));
    let mut before = 0;
    kill_at_every_stage(&sandbox, PICK, |printed| {
        let after = uses(&sandbox);
        assert!(after == before + 1 || after == before && printed.is_empty());
        before = after;
    });
    assert_eq!(
        String::from_utf8(sandbox.read("l"))
            .unwrap()
            .matches("\tword ")
            .count(),
        3000
    );
}

#[test]
fn a_kill_leaves_the_old_model_or_the_new() {
    let sandbox = Sandbox::new();
    sandbox.write(
        "text",
        (0..20_000).map(|n| format!("w{n} ")).collect::<String>(),
    );
    sandbox.answer("ngram train -o m examples/data/harbour.txt");
    sandbox.answer("ngram train -o new text");
    let whole = [sandbox.read("m"), sandbox.read("new")];
    kill_at_every_stage(&sandbox, "ngram merge -o m new", |_| {
        assert!(whole.contains(&sandbox.read("m")))
    });
    assert!(sandbox.read("m") == whole[1]);
}

#[cfg(unix)]
#[test]
fn a_full_disk_leaves_the_old_files() {
    let sandbox = Sandbox::new();
    sandbox.write("d", "a\n").answer(PICK);
    sandbox.answer("ngram train -o m d");
    let before = [sandbox.read("l"), sandbox.read("m")];
    for line in [PICK, "ngram train -o m examples/data/harbour.txt"] {
        let outcome = sandbox.shell(&format!("trap '' XFSZ; ulimit -f 0; {line}"));
        assert!(
            outcome.code == Some(2)
                && outcome.stdout.is_empty()
                && outcome.stderr.contains("too large"),
            "{outcome:?}"
        );
    }
    assert_eq!([sandbox.read("l"), sandbox.read("m")], before);
}

#[test]
fn a_damaged_or_foreign_learned_file_is_never_overwritten() {
    let sandbox = Sandbox::new();
    for (contents, cause) in [
        ("nextup-learned 1\nuses\tx\ta\nend\n", "l: line 2"),
        ("nextup-learned 1\nuses\t1\ta\n", "l: line 2"),
        ("nextup-learned 3\nend\n", "newer release"),
        ("Dear diary\n", "expected a learned file"),
    ] {
        for line in [
            PICK,
            "suggest add d b --learned l",
            "suggest hide d a --learned l",
            "suggest list d a --learned l",
        ] {
            sandbox
                .write("d", "a\n")
                .write("l", contents)
                .assert_fails(line, 2, cause);
            assert!(sandbox.read("l") == contents.as_bytes() && !sandbox.path("l.lock").exists());
        }
    }
}

#[cfg(target_os = "linux")]
#[test]
fn a_signal_in_the_middle_of_a_save_leaves_no_file_behind() {
    let sandbox = Sandbox::new();
    let outcome =
        sandbox.shell("ulimit -c 0; ulimit -f 1; exec ngram train -o m examples/data/harbour.txt");
    assert_eq!(
        (outcome.code, &sandbox.shell("ls -A").stdout[..]),
        (None, "examples\n")
    );
}

#[test]
fn a_bad_output_is_reported_before_any_input_is_read() {
    let sandbox = Sandbox::new();
    for (output, cause) in [
        ("examples", "a folder"),
        ("new/", "a folder"),
        ("no/m", "cannot make"),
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

/// Runs `suggest` as this user if the tests run as root, and else as their own.
#[cfg(unix)]
fn run_as(sandbox: &Sandbox, user: u32, line: &str) -> std::process::Output {
    use std::os::unix::{fs::MetadataExt, process::CommandExt};
    sandbox.shell(r#"cp "$(command -v suggest)" .; chmod 777 .; chmod a+r d; chmod a+rx suggest"#);
    let mut shell = std::process::Command::new("sh");
    shell
        .args(["-c", &format!("./{line}")])
        .current_dir(sandbox.path(""));
    if sandbox.path("").metadata().unwrap().uid() == 0 {
        shell.uid(user).gid(4000);
    }
    shell.output().unwrap()
}

#[cfg(unix)]
#[test]
fn a_read_only_file_is_not_replaced() {
    let sandbox = Sandbox::new();
    sandbox
        .write("d", "a\n")
        .write("l", "")
        .write("index", "")
        .shell("chmod 444 l index");
    for line in [PICK, "suggest index d -o index"] {
        let output = run_as(&sandbox, 4001, line);
        assert!(
            String::from_utf8_lossy(&output.stderr).contains("read-only"),
            "{output:?}"
        );
    }
    assert!(sandbox.read("l").is_empty() && sandbox.read("index").is_empty());
}

/// Only root can play several users. Anyone else tries the permissions alone.
#[cfg(unix)]
#[test]
fn a_learned_file_stays_open_to_those_who_shared_it() {
    use std::os::unix::fs::MetadataExt;
    let sandbox = Sandbox::new();
    let access = |name| {
        sandbox
            .path(name)
            .metadata()
            .map(|file| (file.uid(), file.gid(), file.mode() & 0o777))
            .unwrap()
    };
    sandbox
        .write("d", "a\n")
        .write("l", "")
        .shell("chmod 660 l; chown 4001:4000 l");
    let before = access("l");
    sandbox.answer(PICK);
    assert_eq!([access("l"), access("l.lock")], [before; 2]);

    if before.0 == 4001 {
        sandbox.shell("chown 0:0 l.lock; chmod 644 l.lock");
        for user in [4002, 4001] {
            let output = run_as(&sandbox, user, PICK);
            assert_eq!(output.stdout, b"a\n", "{output:?}");
        }
        assert_eq!(uses(&sandbox), 3);
    }
}
