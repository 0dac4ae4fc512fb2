//! Folding makes the spellings of a key that should match each other into one string.
//!
//! Keys are folded when they are taken in, and what is typed when it is asked for. The two match
//! only if the very same function folded both, so a stored index has to say which one it was.

#[cfg(feature = "fold")]
mod case;
#[cfg(feature = "fold")]
mod korean;
#[cfg(feature = "fold")]
mod loose;

use std::borrow::Cow;
use std::sync::Arc;

#[cfg(feature = "fold")]
pub use loose::fold_loosely;
#[cfg(feature = "fold")]
pub(crate) use loose::loose_versions;

type FoldFn = dyn Fn(&str) -> Cow<'_, str> + Send + Sync;

/// The function that folds a ranker's keys.
#[derive(Clone, Default)]
pub(crate) enum Folding {
    /// Keys match only as they are written.
    #[default]
    None,
    /// [`fold_loosely`].
    #[cfg(feature = "fold")]
    Loose,
    /// The caller's own function.
    Custom(Arc<FoldFn>),
}

impl Folding {
    pub(crate) fn custom(fold: impl Fn(&str) -> Cow<'_, str> + Send + Sync + 'static) -> Self {
        Self::Custom(Arc::new(fold))
    }

    pub(crate) fn is_none(&self) -> bool {
        matches!(self, Self::None)
    }

    /// Returns the name that stored indexes and errors know it by.
    pub(crate) fn name(&self) -> &'static str {
        match self {
            Self::None => "none",
            #[cfg(feature = "fold")]
            Self::Loose => "loose",
            Self::Custom(_) => "custom",
        }
    }

    #[inline]
    pub(crate) fn fold<'a>(&self, text: &'a str) -> Cow<'a, str> {
        match self {
            Self::None => Cow::Borrowed(text),
            #[cfg(feature = "fold")]
            Self::Loose => fold_loosely(text),
            Self::Custom(fold) => fold(text),
        }
    }
}
