//! The commands in the manual and in `--help` do what they show.

#![cfg(unix)]

use std::path::Path;

use crate::sandbox::{ROOT, Sandbox};

#[test]
fn every_console_block_shows_its_real_output() {
    for page in ["README.md", "docs/commands.md", "docs/formats.md"] {
        let (sandbox, text) = (
            Sandbox::new(),
            std::fs::read_to_string(Path::new(ROOT).join(page)).unwrap(),
        );
        let blocks = text
            .split("```console")
            .skip(1)
            .map(|rest| rest.split("\n```").next().unwrap());
        let steps: Vec<&str> = blocks
            .flat_map(|block| block.split("\n$ ").skip(1))
            .collect();
        assert!(!steps.is_empty(), "{page}");
        for step in steps {
            let (line, expected) = step.split_once('\n').unwrap_or((step, ""));
            let line = line
                .replace("cargo run -q --release --example ", "")
                .replace(" -- ", " ");
            assert_eq!(
                sandbox
                    .shell(&format!("exec 2>&1; {line}"))
                    .stdout
                    .trim_end(),
                expected,
                "{page}: {line}"
            );
        }
    }
}

#[test]
fn every_help_ends_with_an_example_that_works() {
    let sandbox = Sandbox::new();
    let mut pending = [
        "chatnoi",
        "input_method",
        "min_append",
        "ngram",
        "suggest",
        "schedule",
    ]
    .map(String::from)
    .to_vec();
    while let Some(command) = pending.pop() {
        let help = sandbox.answer(&format!("{command} --help"));
        let subcommands = help.lines().skip_while(|&line| line != "Commands:").skip(1);
        let names = subcommands.map_while(|line| line.split_whitespace().next());
        // `suggest type` needs a terminal, and has tests of its own.
        pending.extend(
            names
                .filter(|name| !["help", "type"].contains(name))
                .map(|name| format!("{command} {name}")),
        );
        for line in help.split_once("Example:\n").unwrap().1.lines() {
            let outcome = sandbox.shell(line);
            assert_eq!(outcome.code, Some(0), "{line}: {outcome:?}");
        }
    }
}
