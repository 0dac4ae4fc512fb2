//! Appending to a learned file, and what is left when a writer is cut off.

use std::fs;
use std::path::{Path, PathBuf};

use nextup_io::{Error, learned};
use prefix_ranker::{Entry, Ranker};
use tempfile::TempDir;

fn new_file() -> (TempDir, PathBuf) {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("learned");
    (folder, path)
}

fn dictionary() -> Ranker {
    Ranker::new(["tea", "tide", "茶"]).unwrap()
}

/// Changes the file as a new process would, and checks that it then holds all that was learned.
fn change(path: &Path, change: impl FnOnce(&mut Ranker)) {
    let mut ranker = dictionary();
    let done = learned::update(path, &mut ranker, |ranker| {
        change(ranker);
        Ok::<(), Error>(())
    });
    done.unwrap();
    assert_eq!(restored(path).learned(), ranker.learned());
}

fn pick(path: &Path, text: &str) {
    change(path, |ranker| assert!(ranker.pick(text, 0).is_some()));
}

fn restored(path: &Path) -> Ranker {
    let mut ranker = dictionary();
    learned::restore(path, &mut ranker).unwrap();
    ranker
}

fn uses(path: &Path, text: &str) -> u64 {
    restored(path).find(text, text).unwrap().uses()
}

#[test]
fn each_kind_of_change_is_appended() {
    let (_folder, path) = new_file();
    pick(&path, "tea");
    let changes: [fn(&mut Ranker); 6] = [
        |ranker| _ = ranker.pick("tide", 0),
        |ranker| _ = ranker.add(Entry::new("tin").with_alias("Sn").with_tag("metal")),
        |ranker| _ = ranker.hide("tea"),
        |ranker| _ = ranker.unhide("tea"),
        |ranker| _ = ranker.pin("t", ranker.find("tin", "tin").unwrap().id()),
        |ranker| _ = ranker.unpin("t"),
    ];
    for one_change in changes {
        let before = fs::read_to_string(&path).unwrap();
        change(&path, one_change);
        let after = fs::read_to_string(&path).unwrap();
        let appended = after.strip_prefix(&before).unwrap();
        assert_eq!(appended.lines().count(), 3, "{appended}");
    }
}

#[test]
fn a_use_that_is_taken_back_is_gone_from_the_file() {
    let (_folder, path) = new_file();
    pick(&path, "tea");
    pick(&path, "tea");
    change(&path, |ranker| {
        ranker.undo_use(ranker.find("tea", "tea").unwrap().id());
    });
    assert_eq!(uses(&path, "tea"), 1);
}

#[test]
fn the_file_is_written_anew_now_and_then_and_keeps_its_comments() {
    let (_folder, path) = new_file();
    fs::write(&path, "nextup-learned 2\n# my note\nend\n").unwrap();
    let long = "t".repeat(1000);
    change(&path, |ranker| _ = ranker.add(long.as_str()));

    let mut rewrites = 0;
    for _ in 0..50 {
        pick(&path, &long);
        let file = fs::read_to_string(&path).unwrap();
        assert!(file.contains("# my note"));
        rewrites += usize::from(!file.contains("change"));
    }
    assert_eq!(rewrites, 3);
    assert_eq!(uses(&path, &long), 50);
}

#[test]
fn a_change_that_is_cut_at_any_byte_counts_wholly_or_not_at_all() {
    let (_folder, path) = new_file();
    pick(&path, "tea");
    pick(&path, "tea");
    let acknowledged_len = fs::read(&path).unwrap().len();
    change(&path, |ranker| {
        ranker.pick("茶", 0);
        ranker.pick("tide", 0);
    });
    let whole = fs::read(&path).unwrap();

    for len in acknowledged_len..=whole.len() {
        // After a loss of power, zeros may stand for the bytes that were not written.
        for zeros in [0, whole.len() - len] {
            fs::write(&path, [&whole[..len], &vec![0; zeros]].concat()).unwrap();
            let counted = u64::from(len >= whole.len() - 1);
            assert_eq!(uses(&path, "tea"), 2, "{len}");

            pick(&path, "tea");
            let found = ["tea", "茶", "tide"].map(|text| uses(&path, text));
            assert_eq!(found, [3, counted, counted], "{len}");
        }
    }
}

#[test]
fn its_owner_may_add_rows_at_the_end_and_save_it_in_any_way() {
    let (_folder, path) = new_file();
    pick(&path, "tea");
    pick(&path, "tea");
    let edited = fs::read_to_string(&path).unwrap() + "entry\ttide\tuses=5\n";
    let utf16 = "\u{FEFF}".encode_utf16().chain(edited.encode_utf16());
    for saved in [
        edited.clone().into_bytes(),
        edited.trim_end().into(),
        edited.replace('\n', "\r\n").into_bytes(),
        format!("\u{FEFF}{edited}").into_bytes(),
        utf16.flat_map(u16::to_le_bytes).collect(),
    ] {
        fs::write(&path, saved).unwrap();
        pick(&path, "tide");
        assert_eq!([uses(&path, "tea"), uses(&path, "tide")], [2, 6]);
    }
}

#[test]
fn a_change_that_fails_leaves_the_file_as_it_was() {
    let (_folder, path) = new_file();
    pick(&path, "tea");
    let before = fs::read(&path).unwrap();
    let result = learned::update(&path, &mut dictionary(), |ranker| {
        ranker.pick("tide", 0);
        Err::<(), Error>(std::io::Error::other("it failed").into())
    });
    assert!(result.is_err());
    assert_eq!(fs::read(&path).unwrap(), before);
}

#[test]
fn what_was_typed_below_a_cut_change_is_kept_as_a_comment() {
    let (_folder, path) = new_file();
    pick(&path, "tea");
    let edited = fs::read_to_string(&path).unwrap() + "change\nentry\tti\nhidden\ttide\n";
    fs::write(&path, edited).unwrap();
    pick(&path, "tea");
    let file = fs::read_to_string(&path).unwrap();
    assert!(file.contains("\n# unfinished: hidden tide\n"), "{file}");
}
