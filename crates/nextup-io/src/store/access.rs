//! Gives a new file the owner, the group and the permissions of an old one.

use std::fs::File;
use std::io;
use std::path::Path;

/// Opens `new` to those whom the file at `old_path` is open to, if there is such a file.
pub(super) fn copy_access(old_path: &Path, new: &File) -> io::Result<()> {
    let old = match old_path.metadata() {
        Ok(old) => old,
        Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(()),
        Err(error) => return Err(error),
    };
    #[cfg(unix)]
    {
        use std::os::unix::fs::{MetadataExt, fchown};
        // Only root can give a file away, but any member of a group can keep that group.
        if fchown(new, Some(old.uid()), Some(old.gid())).is_err() {
            _ = fchown(new, None, Some(old.gid()));
        }
    }
    #[cfg(target_os = "linux")]
    copy_access_control_list(old_path, new)?;
    new.set_permissions(old.permissions())
}

/// Where a file has such a list, the group's permissions are only the most that the list may grant.
/// Copying them without it would give all of that to the group.
#[cfg(target_os = "linux")]
fn copy_access_control_list(old_path: &Path, new: &File) -> io::Result<()> {
    use xattr::FileExt;

    const LIST: &str = "system.posix_acl_access";
    match xattr::get(old_path, LIST) {
        Ok(Some(list)) => new.set_xattr(LIST, &list),
        // The new file may have inherited a list from its folder.
        Ok(None) if new.get_xattr(LIST)?.is_some() => new.remove_xattr(LIST),
        Err(error) if error.kind() != io::ErrorKind::Unsupported => Err(error),
        _ => Ok(()),
    }
}
