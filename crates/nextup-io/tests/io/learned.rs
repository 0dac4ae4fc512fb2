use std::{fs, io};

use fastrand::Rng;
use nextup_io::learned::{Contents, Update, load, read, write};
use nextup_io::{Error, write_atomically};
use prefix_ranker::Learned;

use crate::{assert_fails, awkward_text};

const GOLDEN: &str = include_str!("../golden/learned-v1.txt");

fn written(contents: &Contents) -> String {
    let mut bytes = Vec::new();
    write(&mut bytes, contents).unwrap();
    String::from_utf8(bytes).unwrap()
}

#[test]
fn the_golden_file_opens_whole() {
    let contents = read(GOLDEN.as_bytes()).unwrap();
    let learned = contents.learned();
    let name = |key: &str, text: &str| (key.to_owned(), text.to_owned());
    assert_eq!(
        learned.uses,
        [
            (name("new york", "new york"), 2),
            (name("nihao", "你好"), u64::MAX)
        ]
        .into()
    );
    assert_eq!(learned.added, [(name("", " a\tb\\\x1b"), 7)].into());
    assert_eq!(learned.hidden, ["Über".to_owned()].into());
    assert_eq!(written(&contents), GOLDEN);
}

#[test]
fn any_texts_are_read_back_as_written() {
    for seed in 0..3000 {
        let rng = &mut Rng::with_seed(seed);
        let mut learned = Learned::default();
        learned
            .uses
            .insert((awkward_text(rng), awkward_text(rng)), rng.u64(..));
        learned
            .added
            .insert((awkward_text(rng), awkward_text(rng)), rng.u64(..));
        learned.hidden.insert(awkward_text(rng));
        let mut contents = Contents::default();
        contents.set_learned(learned);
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
    assert_fails(
        read(GOLDEN.replace("\t2\t", "\ttwo\t").as_bytes()),
        4,
        "found `two`",
    );
    assert_fails(
        read(GOLDEN.replace("hidden\t", "hidden ").as_bytes()),
        7,
        "with tabs",
    );
    assert_fails(
        read(format!("{GOLDEN}hidden\tx\n").as_bytes()),
        9,
        "after the line `end`",
    );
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
    Update::begin(&path)
        .unwrap()
        .contents
        .set_learned(Learned::default());
    assert_eq!(load(&path).unwrap().learned().hidden.len(), 1);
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
        (
            fs::read(&path).unwrap(),
            fs::read_dir(&folder).unwrap().count()
        ),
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
    let mut learned = contents.learned().clone();
    let name = |key: &str, id: &str| (key.into(), "Paris".into(), id.into());
    assert_eq!(
        [
            learned.uses_by_id[&name("Paris", "2988507")],
            learned.added_by_id[&name("paris", "")]
        ],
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

#[cfg(unix)]
#[test]
fn a_new_learned_file_is_its_owners_alone() {
    use std::os::unix::fs::PermissionsExt;

    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("learned");
    let mode_after_an_update = || {
        Update::begin(&path).unwrap().commit().unwrap();
        path.metadata().unwrap().permissions().mode() & 0o777
    };
    assert_eq!(mode_after_an_update(), 0o600);
    fs::set_permissions(&path, fs::Permissions::from_mode(0o664)).unwrap();
    assert_eq!(mode_after_an_update(), 0o664);
}

/// The list `user::rw-, user:4001:rw-, group::---, mask::rw-, other::---`, as Linux stores it.
#[cfg(target_os = "linux")]
fn access_control_list() -> Vec<u8> {
    const NO_ID: u32 = u32::MAX;
    let entries: [(u16, u16, u32); 5] = [
        (0x01, 6, NO_ID),
        (0x02, 6, 4001),
        (0x04, 0, NO_ID),
        (0x10, 6, NO_ID),
        (0x20, 0, NO_ID),
    ];
    let mut list = 2u32.to_le_bytes().to_vec();
    for (tag, rights, id) in entries {
        list.extend(tag.to_le_bytes());
        list.extend(rights.to_le_bytes());
        list.extend(id.to_le_bytes());
    }
    list
}

#[cfg(target_os = "linux")]
#[test]
fn an_access_control_list_is_neither_lost_nor_gained() {
    const ACCESS: &str = "system.posix_acl_access";
    let folder = tempfile::tempdir().unwrap();
    let listed = folder.path().join("listed");
    let unlisted = folder.path().join("unlisted");
    fs::write(&listed, "old").unwrap();
    fs::write(&unlisted, "old").unwrap();
    if let Err(error) = xattr::set(&listed, ACCESS, &access_control_list()) {
        assert_eq!(error.kind(), io::ErrorKind::Unsupported);
        return;
    }
    write_atomically(&listed, |file| file.write_all(b"new")).unwrap();
    assert_eq!(
        xattr::get(&listed, ACCESS).unwrap(),
        Some(access_control_list())
    );

    xattr::set(&folder, "system.posix_acl_default", &access_control_list()).unwrap();
    write_atomically(&unlisted, |file| file.write_all(b"new")).unwrap();
    assert_eq!(xattr::get(&unlisted, ACCESS).unwrap(), None);
}
