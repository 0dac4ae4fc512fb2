use std::path::{Path, PathBuf};

use crate::form::Format;
use crate::table::number::DecimalMark;
use crate::table::role::{ByRole, Role};
use crate::text::encoding::Encoding;

/// What to assume, where it should not be worked out from the file.
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct Options {
    pub(crate) format: Option<Format>,
    pub(crate) encoding: Option<Encoding>,
    pub(crate) decimal_mark: Option<DecimalMark>,
    pub(crate) chosen: ByRole<String>,
    pub(crate) separator: Option<String>,
    pub(crate) folder: Option<PathBuf>,
    pub(crate) vocabulary: Option<PathBuf>,
}

impl Options {
    /// Assumes nothing.
    pub fn new() -> Self {
        Self::default()
    }

    /// Sets the format. In a weighted one, a row without a weight then has the weight 0.
    pub fn format(self, format: impl Into<Option<Format>>) -> Self {
        Self {
            format: format.into(),
            ..self
        }
    }

    /// Sets the encoding of a file that has no byte-order mark and is not UTF-8.
    pub fn encoding(self, encoding: impl Into<Option<Encoding>>) -> Self {
        Self {
            encoding: encoding.into(),
            ..self
        }
    }

    /// Sets the decimal mark.
    pub fn decimal_mark(self, mark: impl Into<Option<DecimalMark>>) -> Self {
        Self {
            decimal_mark: mark.into(),
            ..self
        }
    }

    /// Takes the texts from a column: a heading, or else a number from 1.
    pub fn text_column(self, column: impl Into<String>) -> Self {
        self.choose(Role::Text, column)
    }

    /// Takes what is typed from a column.
    pub fn key_column(self, column: impl Into<String>) -> Self {
        self.choose(Role::Key, column)
    }

    /// Takes the weights from a column. One that is headed `rank` holds ranks all the same. With
    /// `none`, every weight is 0.
    pub fn weight_column(mut self, column: impl Into<String>) -> Self {
        self.chosen[Role::Rank] = None;
        self.choose(Role::Weight, column)
    }

    /// Takes ranks from a column, in place of weights. The lowest rank gets the greatest weight.
    pub fn rank_column(mut self, column: impl Into<String>) -> Self {
        self.chosen[Role::Weight] = None;
        self.choose(Role::Rank, column)
    }

    /// Takes the ids that tell namesakes apart from a column.
    pub fn id_column(self, column: impl Into<String>) -> Self {
        self.choose(Role::Id, column)
    }

    /// Takes other keys from a column.
    pub fn aliases_column(self, column: impl Into<String>) -> Self {
        self.choose(Role::Aliases, column)
    }

    /// Takes tags from a column.
    pub fn tags_column(self, column: impl Into<String>) -> Self {
        self.choose(Role::Tags, column)
    }

    /// Sets what stands between aliases or tags, if it is not `|`.
    pub fn separator(self, separator: impl Into<String>) -> Self {
        Self {
            separator: Some(separator.into()),
            ..self
        }
    }

    /// Sets where a Rime dictionary's imported tables and vocabulary are. For a file that is read by
    /// its path, that is beside it.
    pub fn folder(self, folder: impl Into<PathBuf>) -> Self {
        Self {
            folder: Some(folder.into()),
            ..self
        }
    }

    /// Takes this file for the vocabulary of a Rime dictionary, whichever it names.
    pub fn vocabulary(self, file: impl Into<PathBuf>) -> Self {
        Self {
            vocabulary: Some(file.into()),
            ..self
        }
    }

    fn choose(mut self, role: Role, column: impl Into<String>) -> Self {
        self.chosen[role] = Some(column.into());
        self
    }

    /// Returns them with the folder of this file, unless another was set.
    pub(crate) fn beside(&self, path: &Path) -> Self {
        let folder = self.folder.as_deref().or(path.parent());
        Self {
            folder: folder.map(PathBuf::from),
            ..self.clone()
        }
    }
}
