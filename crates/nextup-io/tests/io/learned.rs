use std::{fs, io};

use fastrand::Rng;
use nextup_io::learned::{Contents, Update, load, read, write};
use nextup_io::{Error, write_atomically};

use crate::{assert_fails, awkward_text};

const GOLDEN: &str = include_str!("../golden/learned-v1.txt");

fn written(contents: &Contents) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes, contents).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn the_golden_file_opens_whole() {
    let (contents, name) = (read(GOLDEN.as_bytes()).unwrap(), |key: &str, text: &str| {
        (key.to_owned(), text.to_owned())
    });
    assert_eq!(
        contents.uses,
        [(name("new york", "new york"), 2), (name("nihao", "你好"), u64::MAX)].into()
    );
    assert_eq!(contents.added, [(name("", " a\tb\\\x1b"), 7)].into());
    assert_eq!(contents.hidden, ["Über".to_owned()].into());
    assert_eq!(written(&contents), GOLDEN);
}

#[test]
fn any_texts_are_read_back_as_written() {
    for seed in 0..3000 {
        let (rng, mut contents) = (&mut Rng::with_seed(seed), Contents::default());
        contents.uses.insert((awkward_text(rng), awkward_text(rng)), rng.u64(..));
        contents.added.insert((awkward_text(rng), awkward_text(rng)), rng.u64(..));
        contents.hidden.insert(awkward_text(rng));
        assert_eq!(read(written(&contents).as_bytes()).unwrap(), contents);
    }
}

#[test]
fn control_characters_in_a_comment_do_not_make_the_file_binary() {
    let padded = GOLDEN.replace("my note", "a\0\0\0\0") + &" \n".repeat(500);
    assert!(written(&read(padded.as_bytes()).unwrap()).contains("# a\\u{0}"));
}

#[test]
fn damage_is_reported() {
    for len in 1..GOLDEN.len() - 1 {
        assert!(read(&GOLDEN.as_bytes()[..len]).is_err(), "{len}");
    }
    assert_fails(read(GOLDEN.replace("\t2\t", "\ttwo\t").as_bytes()), 4, "found `two`");
    assert_fails(read(GOLDEN.replace("hidden\t", "hidden ").as_bytes()), 7, "with tabs");
    assert_fails(read(format!("{GOLDEN}hidden\tx\n").as_bytes()), 9, "after the line `end`");
    assert_fails(read(&b"# a shopping list\n"[..]), 1, "a learned file");
    assert!(matches!(
        read(&b"nextup-learned 3\n"[..]),
        Err(Error::NewerVersion { version: 3, .. })
    ));
}

#[test]
fn an_update_that_is_not_committed_changes_nothing() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("learned");
    fs::write(&path, GOLDEN).unwrap();
    Update::begin(&path).unwrap().contents.hidden.clear();
    assert_eq!(load(&path).unwrap().hidden.len(), 1);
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
    assert_eq!(
        (fs::read(&path).unwrap(), fs::read_dir(&folder).unwrap().count()),
        (b"old".to_vec(), 1)
    );
}

#[cfg(unix)]
#[test]
fn links_and_permissions_survive_a_write() {
    use std::os::unix::fs::{PermissionsExt, symlink};
    let folder = tempfile::tempdir().unwrap();
    let (file, link) = (folder.path().join("file"), folder.path().join("link"));
    fs::write(&file, "old").unwrap();
    fs::set_permissions(&file, fs::Permissions::from_mode(0o600)).unwrap();
    symlink("file", &link).unwrap();
    write_atomically(&link, |file| file.write_all(b"new")).unwrap();
    assert!(link.is_symlink() && fs::read(&file).unwrap() == b"new");
    assert_eq!(file.metadata().unwrap().permissions().mode() & 0o777, 0o600);
}

#[test]
fn ids_and_times_take_version_2_and_nothing_else_does() {
    const GOLDEN: &str = include_str!("../golden/learned-v2.txt");
    let mut contents = read(GOLDEN.as_bytes()).unwrap();
    let mut learned = contents.learned();
    let name = |key: &str, id: &str| (key.into(), "Paris".into(), id.into());
    assert_eq!(
        [learned.uses_by_id[&name("Paris", "2988507")], learned.added_by_id[&name("paris", "")]],
        [3, 7]
    );
    assert!(
        learned
            .faded
            .values()
            .map(|faded| (faded.sum(), faded.time()))
            .eq([(1.0625, 1_700_000_000), (1e-9, 5)])
    );
    contents.set_learned(learned.clone());
    assert_eq!(written(&contents), GOLDEN);

    (learned.uses_by_id, learned.added_by_id, learned.faded) = Default::default();
    contents.set_learned(learned);
    assert!(written(&contents).starts_with("nextup-learned 1\n"));
    for (old, new, line, cause) in [
        ("learned 2", "learned 1", 5, "[KEY]"),
        ("1e-9", "NaN", 8, "above 0"),
        ("\t5\t", "\t-5\t", 8, "whole number"),
    ] {
        crate::assert_fails(read(GOLDEN.replace(old, new).as_bytes()), line, cause);
    }
}
