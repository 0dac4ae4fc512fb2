//! The file of what was learned, and the way in which any file is replaced.

use std::borrow::Cow;
use std::{fs, io};

use fastrand::Rng;
use nextup_io::learned::{Contents, Update, read, write};
use nextup_io::{Error, write_atomically};
use prefix_ranker::{EntryName, Faded, Learned, LearnedEntry, Lesson, Ranker};

use crate::{assert_fails, assert_refused, awkward_text};

const GOLDEN_V1: &str = include_str!("../golden/learned-v1.txt");
const GOLDEN_V2: &str = include_str!("../golden/learned-v2.txt");
const GOLDEN_V3: &str = include_str!("../golden/learned-v3.txt");

fn written(contents: &Contents) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes, contents).unwrap();
    String::from_utf8(bytes).unwrap()
}

/// Returns the name by which [`Learned`] knows an entry that has no id.
fn name(key: &str, text: &str) -> (String, String) {
    (key.to_owned(), text.to_owned())
}

/// Returns the name by which [`Learned`] knows an entry that has an id.
fn name_with_id(key: &str, text: &str, id: &str) -> (String, String, String) {
    (key.to_owned(), text.to_owned(), id.to_owned())
}

#[test]
fn the_golden_file_of_version_1_opens_whole() {
    let contents = read(GOLDEN_V1.as_bytes()).unwrap();
    let learned = contents.learned();

    let uses = [
        (name("new york", "new york"), 2),
        (name("nihao", "你好"), u64::MAX),
    ];
    assert_eq!(learned.uses, uses.into());
    assert_eq!(learned.added, [(name("", " a\tb\\\x1b"), 7)].into());
    assert_eq!(learned.hidden, ["Über".to_owned()].into());
    assert_migrates(&contents);
}

#[test]
fn the_golden_file_of_version_2_opens_whole() {
    let contents = read(GOLDEN_V2.as_bytes()).unwrap();
    let learned = contents.learned();

    let used = name_with_id("Paris", "Paris", "2988507");
    let added = name_with_id("paris", "Paris", "");
    assert_eq!(learned.uses_by_id[&used], 3);
    assert_eq!(learned.added_by_id[&added], 7);

    let sums: Vec<_> = learned.faded.values().map(|faded| faded.sum()).collect();
    let times: Vec<_> = learned.faded.values().map(|faded| faded.time()).collect();
    assert_eq!(sums, [1.0625, 1e-9]);
    assert_eq!(times, [1_700_000_000, 5]);

    assert_migrates(&contents);
}

#[test]
fn the_golden_file_of_version_3_opens_whole() {
    let contents = read(GOLDEN_V3.as_bytes()).unwrap();
    let mut ranker = Ranker::new(["Sydney", "Perth"]).unwrap();
    ranker.set_learned(contents.learned()).unwrap();

    let added = ranker.find_namesake("beijing", "北京", "7").unwrap();
    assert_eq!((added.weight(), added.uses()), (5, 3));
    assert!(added.aliases().eq(["Peking"]));
    assert!(added.tags().eq(["CN", "capital"]));
    assert_eq!(ranker.pinned("b").unwrap().id(), added.id());
    assert!(ranker.pinned("s").is_none());
    assert_eq!(ranker.latest_time(), Some(1_700_000_060));
    assert!(ranker.is_hidden("Perth"));
    assert!(!ranker.is_hidden("Sydney"));
    assert_migrates(&contents);
}

/// Checks that contents are written as the current version, with nothing lost.
fn assert_migrates(contents: &Contents) {
    let file = written(contents);
    assert_eq!(file.lines().next(), Some("nextup-learned 3"));
    assert_eq!(&read(file.as_bytes()).unwrap(), contents);
}

#[test]
fn any_texts_are_read_back_as_written() {
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let mut learned = Learned::default();
        let used = name(&awkward_text(rng), &awkward_text(rng));
        learned.uses.insert(used, rng.u64(1..));
        let added = name(&awkward_text(rng), &awkward_text(rng));
        learned.added.insert(added, rng.u64(..));
        learned.hidden.insert(awkward_text(rng));

        let mut text = || Cow::from(awkward_text(rng));
        let pinned = EntryName::new(&text(), &text(), Some(&text())).into_owned();
        let mut entry = LearnedEntry::new(pinned.clone());
        entry.added = Some(1);
        entry.aliases.push(text());
        entry.tags.push(text());
        let pin = Lesson::Pin {
            typed: text(),
            name: pinned,
        };
        learned.extend([Lesson::Entry(entry), pin]);

        let mut contents = Contents::default();
        contents.set_learned(learned);
        assert_eq!(read(written(&contents).as_bytes()).unwrap(), contents);
    }
}

#[test]
fn repeated_faded_rows_add_up_by_the_half_life_of_the_ranker() {
    let rows = "uses\t7\ta\nfaded\t4\t0\ta\nfaded\t1\t20\ta\nfaded\t2\t0\ta\n";
    let contents = read(format!("nextup-learned 2\n{rows}end\n").as_bytes()).unwrap();
    assert_eq!(read(written(&contents).as_bytes()).unwrap(), contents);

    for (half_life, sum) in [(10, 2.5), (20, 4.0)] {
        let builder = Ranker::builder().half_life(half_life.try_into().unwrap());
        let mut ranker = builder.build(["a"]).unwrap();
        ranker.set_learned(contents.learned()).unwrap();
        let sums: Vec<_> = ranker.learned().faded.into_values().collect();
        assert_eq!(sums, [Faded::new(sum, 20).unwrap()]);
    }
}

#[test]
fn blank_names_and_extreme_sums_are_read_back_as_written() {
    for blank in ["", " ", "  ", "\t", "\u{A0}", "\u{FEFF}", "\r\n", "\\e"] {
        for sum in [5e-324, f64::MIN_POSITIVE, f64::MAX] {
            let mut learned = Learned::default();
            learned
                .uses_by_id
                .insert(name_with_id(blank, blank, blank), 1);
            let name = (blank.to_owned(), "a".to_owned(), None);
            learned
                .faded
                .insert(name, Faded::new(sum, u64::MAX).unwrap());

            let mut contents = Contents::default();
            contents.set_learned(learned);
            assert_eq!(read(written(&contents).as_bytes()).unwrap(), contents);
        }
    }
}

#[test]
fn a_row_that_is_too_long_to_be_read_leaves_the_file_as_it_was() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("learned");
    fs::write(&path, GOLDEN_V1).unwrap();

    // The text alone would fit into a line, but not with the start of its row.
    let mut learned = Learned::default();
    learned.hidden.insert("a".repeat((256 << 20) - 1));
    let mut update = Update::begin(&path).unwrap();
    update.contents.set_learned(learned);

    assert_refused(update.commit(), "a row of at most 256 MiB");
    assert_eq!(fs::read_to_string(&path).unwrap(), GOLDEN_V1);
}

#[test]
fn control_characters_in_a_comment_do_not_make_the_file_binary() {
    let padded = GOLDEN_V1.replace("my note", "a\0\0\0\0") + &" \n".repeat(500);
    let contents = read(padded.as_bytes()).unwrap();

    assert!(written(&contents).contains("a\\u{0}\\u{0}\\u{0}\\u{0}\n"));
}

#[test]
fn a_file_that_is_cut_short_anywhere_is_refused() {
    // An empty file is one in which nothing was learned, and the last line feed may be missing.
    for len in 1..GOLDEN_V1.len() - 1 {
        assert_refused(read(&GOLDEN_V1.as_bytes()[..len]), "expected ");
    }
}

#[test]
fn damage_is_reported_with_its_line() {
    for (file, line, cause) in [
        (GOLDEN_V1.replace("\t2\t", "\ttwo\t"), 4, "found `two`"),
        (GOLDEN_V1.replace("hidden\t", "hidden "), 7, "with tabs"),
        (format!("{GOLDEN_V1}hidden\tx\n"), 9, "after the line `end`"),
        (GOLDEN_V2.replace("learned 2", "learned 1"), 5, "[KEY]"),
        (GOLDEN_V2.replace("1e-9", "NaN"), 8, "above 0"),
        (GOLDEN_V2.replace("\t5\t", "\t-5\t"), 8, "whole number"),
        (GOLDEN_V3.replace("added=5", "weight=5"), 4, "`weight=5`"),
        (GOLDEN_V3.replace("\tadded=5", ""), 4, "only an added entry"),
        (GOLDEN_V3.replace("@1700000000", ""), 4, "SUM@TIME"),
        ("# a shopping list\n".to_owned(), 1, "a learned file"),
    ] {
        assert_fails(read(file.as_bytes()), line, cause);
    }
}

#[test]
fn a_newer_version_is_named() {
    let error = read("nextup-learned 4\n".as_bytes()).unwrap_err();
    let is_named = matches!(error, Error::NewerVersion { version: 4, .. });
    assert!(is_named, "{error:?}");
}

#[test]
fn an_update_that_is_not_committed_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("learned");
    fs::write(&path, GOLDEN_V1).unwrap();

    let mut update = Update::begin(&path).unwrap();
    update.contents.set_learned(Learned::default());
    drop(update);

    assert_eq!(fs::read_to_string(&path).unwrap(), GOLDEN_V1);
}

#[test]
fn a_failed_write_leaves_the_old_file_and_nothing_else() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("model");
    fs::write(&path, "old").unwrap();

    let result = write_atomically(&path, |file| {
        file.write_all(&[0; 100_000])?;
        Err(io::Error::from(io::ErrorKind::StorageFull))
    });

    assert_eq!(result.unwrap_err().kind(), io::ErrorKind::StorageFull);
    assert_eq!(fs::read(&path).unwrap(), b"old");
    assert_eq!(fs::read_dir(&folder).unwrap().count(), 1);
}

#[cfg(unix)]
mod permissions {
    use std::fs::{self, Permissions};
    use std::os::unix::fs::{PermissionsExt, symlink};
    use std::path::Path;

    use nextup_io::learned::Update;
    use nextup_io::write_atomically;

    fn mode_of(path: &Path) -> u32 {
        path.metadata().unwrap().permissions().mode() & 0o777
    }

    #[test]
    fn links_and_permissions_survive_a_write() {
        let folder = tempfile::tempdir().unwrap();
        let target = folder.path().join("target");
        let link = folder.path().join("link");
        fs::write(&target, "old").unwrap();
        fs::set_permissions(&target, Permissions::from_mode(0o600)).unwrap();
        symlink("target", &link).unwrap();

        write_atomically(&link, |file| file.write_all(b"new")).unwrap();

        assert!(link.is_symlink());
        assert_eq!(fs::read(&target).unwrap(), b"new");
        assert_eq!(mode_of(&target), 0o600);
    }

    #[test]
    fn a_learned_file_is_its_owners_alone_until_it_is_shared() {
        let folder = tempfile::tempdir().unwrap();
        let path = folder.path().join("learned");

        Update::begin(&path).unwrap().commit().unwrap();
        assert_eq!(mode_of(&path), 0o600);

        fs::set_permissions(&path, Permissions::from_mode(0o664)).unwrap();
        Update::begin(&path).unwrap().commit().unwrap();
        assert_eq!(mode_of(&path), 0o664);
    }
}

#[cfg(target_os = "linux")]
mod access_control {
    use std::{fs, io};

    use nextup_io::write_atomically;

    /// The attribute that holds a file's own list.
    const OWN_LIST: &str = "system.posix_acl_access";

    /// The attribute that holds the list which a folder gives to new files.
    const DEFAULT_LIST: &str = "system.posix_acl_default";

    /// Returns a list that lets in the owner and one other user, as Linux stores it.
    fn stored_list() -> Vec<u8> {
        const VERSION: u32 = 2;
        const NO_ID: u32 = u32::MAX;
        let entries: [(u16, u16, u32); 5] = [
            (0x01, 6, NO_ID), // user::rw-
            (0x02, 6, 4001),  // user:4001:rw-
            (0x04, 0, NO_ID), // group::---
            (0x10, 6, NO_ID), // mask::rw-
            (0x20, 0, NO_ID), // other::---
        ];

        let mut list = VERSION.to_le_bytes().to_vec();
        for (tag, rights, id) in entries {
            list.extend(tag.to_le_bytes());
            list.extend(rights.to_le_bytes());
            list.extend(id.to_le_bytes());
        }
        list
    }

    #[test]
    fn a_list_is_neither_lost_nor_gained() {
        let folder = tempfile::tempdir().unwrap();
        let listed = folder.path().join("listed");
        let unlisted = folder.path().join("unlisted");
        fs::write(&listed, "old").unwrap();
        fs::write(&unlisted, "old").unwrap();
        if let Err(error) = xattr::set(&listed, OWN_LIST, &stored_list()) {
            // Some file systems have no such lists.
            assert_eq!(error.kind(), io::ErrorKind::Unsupported);
            return;
        }

        write_atomically(&listed, |file| file.write_all(b"new")).unwrap();
        assert_eq!(xattr::get(&listed, OWN_LIST).unwrap(), Some(stored_list()));

        // The replacement is a new file, so it starts with the folder's list and has to shed it.
        xattr::set(&folder, DEFAULT_LIST, &stored_list()).unwrap();
        write_atomically(&unlisted, |file| file.write_all(b"new")).unwrap();
        assert_eq!(xattr::get(&unlisted, OWN_LIST).unwrap(), None);
    }
}
