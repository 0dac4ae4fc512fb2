//! A scratch folder, with a copy of `examples/data`, to run the examples in.

use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;
use std::{env, fs};

use tempfile::TempDir;

/// The workspace's folder.
pub(crate) const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// The folder of the examples' programs. Its first use builds them, since Cargo does that for
/// `cargo test` but not for `cargo test --test commands`.
pub(crate) static EXAMPLES: LazyLock<PathBuf> = LazyLock::new(build_examples);

fn build_examples() -> PathBuf {
    let profile = if cfg!(debug_assertions) {
        "dev"
    } else {
        "release"
    };
    let status = Command::new(env!("CARGO"))
        .args(["build", "--quiet", "--examples", "--profile", profile])
        .current_dir(ROOT)
        .status()
        .unwrap();
    assert!(status.success());

    // This program is in the profile's folder `deps`, which has `examples` beside it.
    let this_program = env::current_exe().unwrap();
    this_program.parent().unwrap().with_file_name("examples")
}

/// Splits a command line at spaces, but not between single quotes.
pub(crate) fn words(line: &str) -> Vec<&str> {
    let mut words = Vec::new();
    for (quotes_before, part) in line.split('\'').enumerate() {
        let is_quoted = quotes_before % 2 == 1;
        if is_quoted {
            words.push(part);
        } else {
            words.extend(part.split_whitespace());
        }
    }
    words
}

/// The folder in which a test's commands run. It is removed when this is dropped.
pub(crate) struct Sandbox {
    folder: TempDir,
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        let folder = tempfile::tempdir().unwrap();
        let copies = folder.path().join("examples/data");
        fs::create_dir_all(&copies).unwrap();
        for file in fs::read_dir(Path::new(ROOT).join("examples/data")).unwrap() {
            let file = file.unwrap();
            fs::copy(file.path(), copies.join(file.file_name())).unwrap();
        }
        Self { folder }
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// Returns the command for a line, which may end in `< FILE`. No shell takes part.
    pub(crate) fn command(&self, line: &str) -> Command {
        let (line, stdin) = match line.split_once(" < ") {
            Some((line, input)) => (line, fs::File::open(self.path(input)).unwrap().into()),
            None => (line, Stdio::null()),
        };

        let words = words(line);
        let mut command = Command::new(EXAMPLES.join(words[0]));
        command
            .args(&words[1..])
            .current_dir(&self.folder)
            .stdin(stdin)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Runs a line in the shell, with the examples on its path.
    #[cfg(unix)]
    pub(crate) fn shell(&self, line: &str) -> Outcome {
        let path = format!("{}:{}", EXAMPLES.display(), env::var("PATH").unwrap());
        let mut shell = Command::new("sh");
        shell
            .args(["-c", line])
            .current_dir(&self.folder)
            .env("PATH", path);
        Outcome::of(&mut shell)
    }

    /// Runs a line as [`Self::command`] reads it, whether or not it succeeds.
    pub(crate) fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    /// Runs a line that has to succeed.
    #[track_caller]
    pub(crate) fn succeed(&self, line: &str) -> Outcome {
        let outcome = self.run(line);
        assert_eq!(outcome.code, Some(0), "{line}: {outcome:?}");
        outcome
    }

    /// Runs a line that has to succeed, and returns its standard output.
    #[track_caller]
    pub(crate) fn answer(&self, line: &str) -> String {
        self.succeed(line).stdout
    }

    /// Asserts that a line succeeds, and that this is all of its standard output.
    #[track_caller]
    pub(crate) fn assert_prints(&self, line: &str, expected: &str) {
        assert_eq!(self.answer(line), expected, "{line}");
    }

    /// Asserts this exit code, an empty standard output, and a message that has `cause`.
    #[track_caller]
    pub(crate) fn assert_fails(&self, line: &str, code: i32, cause: &str) {
        let outcome = self.run(line);
        assert_eq!(outcome.code, Some(code), "{line}: {outcome:?}");
        assert_eq!(outcome.stdout, "", "{line}");
        outcome.assert_tells(cause);
    }

    /// Asserts that two files have the same bytes.
    #[track_caller]
    pub(crate) fn assert_same_files(&self, first: &str, second: &str) {
        let are_same = self.read(first) == self.read(second);
        assert!(are_same, "`{first}` differs from `{second}`");
    }
}

/// How a process ended, and what it wrote.
#[derive(Debug, PartialEq)]
pub(crate) struct Outcome {
    /// The exit code, or `None` if a signal ended it.
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

impl Outcome {
    /// Runs `command` to its end.
    pub(crate) fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        Self {
            code: output.status.code(),
            stdout: String::from_utf8_lossy(&output.stdout).into_owned(),
            stderr: String::from_utf8_lossy(&output.stderr).into_owned(),
        }
    }

    /// Asserts that standard error has `message` in it.
    #[track_caller]
    pub(crate) fn assert_tells(&self, message: &str) {
        assert!(self.stderr.contains(message), "no {message:?} in {self:?}");
    }
}
