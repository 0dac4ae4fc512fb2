//! Runs libime on our dictionary and model, through the program that `libime.cpp` builds.

use std::fs::{self, File};
use std::path::PathBuf;
use std::process::Command;

use nextup_io::arpa;
use nextup_io::models::Probabilities;
use tempfile::TempDir;

use crate::Example;
use crate::harness::is_smoke_test;

const DICTIONARY: &str = "dictionary.txt";
const ARPA: &str = "model.arpa";
const MODEL: &str = "model.lm";
const LINES: &str = "lines.txt";

pub(crate) struct Libime {
    program: PathBuf,
    folder: TempDir,
}

pub(crate) struct Conversion {
    pub(crate) readings: Vec<String>,
    pub(crate) seconds: f64,
}

impl Libime {
    /// Returns `None` unless `NEXTUP_LIBIME` names the program, and the data is real pinyin.
    pub(crate) fn prepare(dictionary: &str, model: &Probabilities) -> Option<Self> {
        let program = std::env::var_os("NEXTUP_LIBIME")?.into();
        std::env::var_os("NEXTUP_DATA").filter(|_| !is_smoke_test())?;
        let folder = tempfile::tempdir().unwrap();

        let mut rows = String::new();
        for row in dictionary.lines() {
            if let [text, code, _weight] = row.split('\t').collect::<Vec<_>>()[..] {
                rows += &format!("{text} {} 0\n", code.replace(' ', "'"));
            }
        }
        fs::write(folder.path().join(DICTIONARY), rows).unwrap();

        arpa::write(
            File::create(folder.path().join(ARPA)).unwrap(),
            model.model(),
        )
        .unwrap();
        // libime reads only this one of KenLM's forms.
        let mut build = Command::new("libime_slm_build_binary");
        build.args(["-a", "22", "-q", "8", "trie", ARPA, MODEL]);
        assert!(
            build
                .current_dir(&folder)
                .output()
                .unwrap()
                .status
                .success()
        );
        Some(Self { program, folder })
    }

    pub(crate) fn convert(&self, examples: &[Example]) -> Conversion {
        let lines: String = examples
            .iter()
            .map(|example| example.typed.clone() + "\n")
            .collect();
        fs::write(self.folder.path().join(LINES), lines).unwrap();

        let mut command = Command::new(&self.program);
        command
            .args([DICTIONARY, MODEL, LINES])
            .current_dir(&self.folder);
        let output = command.output().unwrap();
        assert!(output.status.success());

        let text = String::from_utf8(output.stdout).unwrap();
        let mut readings: Vec<String> = text.lines().map(String::from).collect();
        let seconds = readings.pop().unwrap().parse().unwrap();
        Conversion { readings, seconds }
    }
}
