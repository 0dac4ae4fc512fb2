//! The commands in the manual and in `--help` do what they show.

#![cfg(unix)]

use std::fs;
use std::path::Path;

use crate::sandbox::{ROOT, Sandbox};

/// A line after `$` in a `console` block, and the output that is shown under it.
struct Step<'a> {
    line: &'a str,
    output: &'a str,
}

/// Returns the steps of all the `console` blocks of a page, in order.
fn steps_of(page: &str) -> Vec<Step<'_>> {
    let mut steps = Vec::new();
    for after_opening in page.split("```console").skip(1) {
        let (block, _) = after_opening.split_once("\n```").unwrap();
        for step in block.split("\n$ ").skip(1) {
            let (line, output) = step.split_once('\n').unwrap_or((step, ""));
            steps.push(Step { line, output });
        }
    }
    steps
}

#[test]
fn every_console_block_shows_its_real_output() {
    let names = [
        "README.md",
        "docs/commands/contest.md",
        "docs/commands/ngram.md",
        "docs/commands/phrases.md",
        "docs/commands/schedule.md",
        "docs/commands/sentences.md",
        "docs/commands/suggest.md",
        "docs/formats.md",
    ];
    for name in names {
        let page = fs::read_to_string(Path::new(ROOT).join(name)).unwrap();
        let steps = steps_of(&page);
        assert!(!steps.is_empty(), "{name}");

        // The steps of a page share a folder, since one may use the files that another made.
        let sandbox = Sandbox::new();
        for step in steps {
            let line = step
                .line
                .replace("cargo run -q --release --example ", "")
                .replace(" -- ", " ");
            let outcome = sandbox.shell(&format!("exec 2>&1; {line}"));
            assert_eq!(outcome.stdout.trim_end(), step.output, "{name}: {line}");
        }
    }
}

/// Returns the names that a help lists under `Commands:`.
fn subcommands_in(help: &str) -> Vec<&str> {
    let Some((_, list)) = help.split_once("\nCommands:\n") else {
        return Vec::new();
    };
    // A blank line ends the list.
    list.lines()
        .map_while(|line| line.split_whitespace().next())
        .collect()
}

/// Runs the example at the end of a command's help, and returns the help.
fn run_example_of(sandbox: &Sandbox, command: &str) -> String {
    let help = sandbox.answer(&format!("{command} --help"));
    let (_, example) = help.split_once("Example:\n").unwrap();
    assert!(example.contains(command), "{help}");

    for line in example.lines() {
        let outcome = sandbox.shell(line);
        assert_eq!(outcome.code, Some(0), "{line}: {outcome:?}");
    }
    help
}

#[test]
fn every_help_ends_with_an_example_that_works() {
    let sandbox = Sandbox::new();
    for program in ["chatnoi", "input_method", "min_append"] {
        run_example_of(&sandbox, program);
    }

    for program in ["ngram", "phrases", "suggest", "sentences", "schedule"] {
        let help = run_example_of(&sandbox, program);
        let subcommands = subcommands_in(&help);
        assert!(subcommands.len() > 1, "{help}");

        for subcommand in subcommands {
            // `type` needs a terminal, and has tests of its own.
            if subcommand != "help" && subcommand != "type" {
                run_example_of(&sandbox, &format!("{program} {subcommand}"));
            }
        }
    }
}

#[test]
fn the_directory_jumper_goes_where_one_has_been() {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/commands/suggest.md")).unwrap();
    let (_, section) = page.split_once("## A directory jumper").unwrap();
    let (_, block) = section.split_once("```sh\n").unwrap();
    let (jumper, _) = block.split_once("```").unwrap();

    // A shell without a prompt has to record its visits itself.
    let visits = r"
        mkdir -p work/site 'my -work/old\new site'
        for folder in work/site work/site 'my -work/old\new site'; do
            (cd $folder && remember_directory)
        done
        for typed in site 'site old'; do
            (j $typed && printf '%s\n' ${PWD#$HOME/})
        done
        j nowhere || echo stayed";
    let sandbox = Sandbox::new();
    let outcome = sandbox.shell(&format!("HOME=$PWD; IFS=\n{jumper}{visits}"));
    assert_eq!(
        outcome.stdout,
        "work/site\nmy -work/old\\new site\nstayed\n"
    );
}
