//! The field in which an index says how its keys were folded, and what follows from it on opening.
//!
//! | Field | Folding |
//! | --- | --- |
//! | `none` | None |
//! | `loose` and its versions | `fold_loosely` |
//! | `loose` alone | `fold_loosely`, as the release that recorded no versions had it |
//! | `fold` | A weaker forerunner of `fold_loosely`, which is only ever read |
//! | `custom` and what it made of a fixed text | The caller's own function |

use crate::Error;
use crate::folding::Folding;
#[cfg(feature = "fold")]
use crate::folding::loose_versions;
use crate::segment::{Segment, as_text};

/// What the field `loose` stands for: the versions of the release that wrote it without any. This
/// describes files that exist, so it never changes.
const LOOSE_OF_UNVERSIONED_RELEASE: &str = "loose 1 18.0.0 17.0.0";

/// A function cannot be stored, but what it makes of this text tells it from most others.
const PROBE: &str = "Aa Zz-09_'.,/ ÄßİŁé Σς Йё ﬁＡ 漢ガ";

/// At most so many of the stored keys are folded again on opening, to see that they agree.
const SAMPLES: u32 = 500;

/// The most characters of a stored name that an error repeats.
const LONGEST_NAME_SHOWN: usize = 40;

/// Returns the field for keys that this release folds in this way.
pub(super) fn describe(folding: &Folding) -> String {
    let name = folding.name();
    match folding {
        Folding::None => name.to_owned(),
        #[cfg(feature = "fold")]
        Folding::Loose => format!("{name} {}", loose_versions()),
        Folding::Custom(fold) => format!("{name} {}", fold(PROBE)),
    }
}

/// How an index is to be matched.
pub(super) struct Agreement {
    pub(super) folding: Folding,
    /// Whether that folding gives the keys that are stored. If not, they have to be folded again.
    pub(super) has_current_keys: bool,
}

/// Settles the folding of an index, from its field and from what the caller asked for.
///
/// A folding may have changed since the index was written, which is nobody's mistake. That holds for
/// a caller's function too, since it may rest on ours or on Unicode. So an index is refused only if
/// the caller asks for another kind of folding.
pub(super) fn agree(field: &str, segment: &Segment, asked: Folding) -> Result<Agreement, Error> {
    let stored_name = field.split(' ').next().unwrap_or_default();
    let folding = match (stored_name, asked) {
        #[cfg(feature = "fold")]
        ("loose" | "fold", Folding::None | Folding::Loose) => Folding::Loose,
        (_, asked) if asked.name() == stored_name => asked,
        (_, asked) => {
            let shown = stored_name.escape_debug().take(LONGEST_NAME_SHOWN);
            return Err(Error::OtherFolding {
                stored: shown.collect(),
                given: asked.name(),
            });
        }
    };

    let full_field = match field {
        "loose" => LOOSE_OF_UNVERSIONED_RELEASE,
        _ => field,
    };
    let has_current_keys = full_field == describe(&folding) && samples_agree(&folding, segment);
    Ok(Agreement {
        folding,
        has_current_keys,
    })
}

/// Returns whether evenly spread keys fold to what is stored. This catches most of what the field
/// cannot show, such as two custom functions that agree on the probe.
fn samples_agree(folding: &Folding, segment: &Segment) -> bool {
    let stride = segment.len() / SAMPLES + 1;
    (0..segment.len()).step_by(stride as usize).all(|entry| {
        let name = segment.name(entry);
        folding.fold(as_text(name.key)).as_bytes() == name.folded
    })
}
