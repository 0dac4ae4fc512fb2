//! How much a ranker can hold.
//!
//! A segment numbers its rows and bytes with 32 bits, and any merge may put all entries into one
//! segment. So the limits are checked for the whole dictionary as each entry arrives, and then no
//! merge can fail.

use crate::Error;
use crate::segment::{LabelKind, Labels};

pub(crate) const MAX_ENTRIES: u64 = 250_000_000;
pub(crate) const MAX_BYTES: u64 = 4_000_000_000;
/// An entry that gains a label is stored again with all its rows. Without a limit, inserts that
/// bring one label each would take quadratic time.
pub(crate) const MAX_LABELS_TO_EXTEND: usize = 2000;
/// Each alias is stored again under each tag, so their pairs need a limit too.
pub(crate) const MAX_PAIRS_TO_EXTEND: usize = 20_000;

pub(super) fn check_entries(entries: u64) -> Result<(), Error> {
    if entries > MAX_ENTRIES {
        return Err(Error::TooManyEntries { entries });
    }
    Ok(())
}

pub(super) fn check_bytes(bytes: u64) -> Result<(), Error> {
    if bytes > MAX_BYTES {
        return Err(Error::TooMuchText { bytes });
    }
    Ok(())
}

/// Fails if an entry that has these labels may not gain more.
pub(super) fn check_labels_to_extend(labels: Labels) -> Result<(), Error> {
    let aliases = labels.of_kind(LabelKind::Alias).count();
    let tags = labels.of_kind(LabelKind::Tag).count();
    let labels = aliases + tags;
    if labels >= MAX_LABELS_TO_EXTEND || aliases * tags >= MAX_PAIRS_TO_EXTEND {
        return Err(Error::TooManyLabels { labels });
    }
    Ok(())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_limits_can_be_reached_and_not_passed() {
        assert_eq!(check_entries(MAX_ENTRIES), Ok(()));
        let entries = MAX_ENTRIES + 1;
        assert_eq!(
            check_entries(entries),
            Err(Error::TooManyEntries { entries })
        );

        assert_eq!(check_bytes(MAX_BYTES), Ok(()));
        let bytes = MAX_BYTES + 1;
        assert_eq!(check_bytes(bytes), Err(Error::TooMuchText { bytes }));
    }
}
