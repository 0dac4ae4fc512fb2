//! A scratch folder, with a copy of `examples/data`, to run the examples in.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};
use std::sync::LazyLock;

pub(crate) const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Cargo builds the examples for `cargo test`, but not for `cargo test --test commands`.
pub(crate) static EXAMPLES: LazyLock<PathBuf> = LazyLock::new(|| {
    let profile = if cfg!(debug_assertions) {
        "dev"
    } else {
        "release"
    };
    let mut cargo = Command::new(env!("CARGO"));
    let built = cargo
        .args(["build", "--quiet", "--examples", "--profile", profile])
        .current_dir(ROOT)
        .status();
    assert!(built.unwrap().success());
    std::env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .join("examples")
});

pub(crate) struct Sandbox(tempfile::TempDir);

#[derive(Debug, PartialEq)]
pub(crate) struct Outcome {
    pub(crate) code: Option<i32>,
    pub(crate) stdout: String,
    pub(crate) stderr: String,
}

/// Splits at spaces, but not between single quotes.
pub(crate) fn words(line: &str) -> Vec<&str> {
    let parts = line.split('\'').enumerate();
    parts
        .flat_map(|(index, part)| {
            if index % 2 == 1 {
                vec![part]
            } else {
                part.split_whitespace().collect()
            }
        })
        .collect()
}

impl Sandbox {
    pub(crate) fn new() -> Self {
        let this = Self(tempfile::tempdir().unwrap());
        fs::create_dir_all(this.path("examples/data")).unwrap();
        for file in fs::read_dir(Path::new(ROOT).join("examples/data"))
            .unwrap()
            .map(Result::unwrap)
        {
            fs::copy(
                file.path(),
                this.path("examples/data").join(file.file_name()),
            )
            .unwrap();
        }
        this
    }

    pub(crate) fn path(&self, name: &str) -> PathBuf {
        self.0.path().join(name)
    }

    pub(crate) fn write(&self, name: &str, contents: impl AsRef<[u8]>) -> &Self {
        fs::write(self.path(name), contents).unwrap();
        self
    }

    pub(crate) fn read(&self, name: &str) -> Vec<u8> {
        fs::read(self.path(name)).unwrap()
    }

    /// The command for a line, which may end in `< FILE`.
    pub(crate) fn command(&self, line: &str) -> Command {
        let (line, input) = line.split_once(" < ").unwrap_or((line, ""));
        let words = words(line);
        let mut command = Command::new(EXAMPLES.join(words[0]));
        let stdin = if input.is_empty() {
            Stdio::null()
        } else {
            fs::File::open(self.path(input)).unwrap().into()
        };
        command
            .args(&words[1..])
            .current_dir(&self.0)
            .stdin(stdin)
            .stdout(Stdio::piped())
            .stderr(Stdio::piped());
        command
    }

    /// Runs a line in the shell, with the examples on its path.
    #[cfg(unix)]
    pub(crate) fn shell(&self, line: &str) -> Outcome {
        let path = format!("{}:{}", EXAMPLES.display(), std::env::var("PATH").unwrap());
        Outcome::of(
            Command::new("sh")
                .args(["-c", line])
                .current_dir(&self.0)
                .env("PATH", path),
        )
    }

    pub(crate) fn run(&self, line: &str) -> Outcome {
        Outcome::of(&mut self.command(line))
    }

    #[track_caller]
    pub(crate) fn answer(&self, line: &str) -> String {
        let outcome = self.run(line);
        assert_eq!(outcome.code, Some(0), "{line}: {outcome:?}");
        outcome.stdout
    }

    /// Asserts this exit code, an empty standard output, and a message that has `cause`.
    #[track_caller]
    pub(crate) fn assert_fails(&self, line: &str, code: i32, cause: &str) {
        let outcome = self.run(line);
        assert!(
            outcome.code == Some(code)
                && outcome.stdout.is_empty()
                && outcome.stderr.contains(cause),
            "{line}: {outcome:?}"
        );
    }
}

impl Outcome {
    fn of(command: &mut Command) -> Self {
        let output = command.output().unwrap();
        let [stdout, stderr] = [output.stdout, output.stderr]
            .map(|bytes| String::from_utf8_lossy(&bytes).into_owned());
        Self {
            code: output.status.code(),
            stdout,
            stderr,
        }
    }
}
