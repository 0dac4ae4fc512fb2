//! The commands that make an index.

use std::path::{Path, PathBuf};

use anyhow::{Context, Result};
use nextup_io::phrases::{Options, Writer};

use crate::arguments::Index;
use crate::cli;
use crate::files::{check_is_folder, open};

pub(crate) fn index(arguments: &Index) -> Result<()> {
    let folder = &arguments.output;
    check_is_folder(folder)?;
    let options = Options::new()
        .split(arguments.split)
        .lines(arguments.lines)
        .corpus(arguments.corpus.options())
        .id(arguments.id.as_deref())
        .encoding(arguments.corpus.text.encoding())
        .memory(arguments.budget.bytes());

    cli::show_progress("indexing", || {
        let writer = if arguments.append {
            // SAFETY: Our commands never write over a shard, and the manual asks the same of users.
            #[allow(unsafe_code)]
            unsafe {
                Writer::append(folder, &options)
            }
        } else {
            Writer::create(folder, &options)
        };
        let mut writer = writer.with_context(|| cli::name(folder))?;
        for path in &arguments.files {
            let skipped = cli::read_bytes(path, |file| Ok(writer.read(file)?))?;
            cli::note(path, skipped);
        }
        writer.commit().with_context(|| cli::name(folder))
    })
}

pub(crate) fn join(folder: &Path, indexes: &[PathBuf]) -> Result<()> {
    check_is_folder(folder)?;
    cli::show_progress("joining", || {
        let writer = Writer::create(folder, &Options::new());
        let mut writer = writer.with_context(|| cli::name(folder))?;
        for path in indexes {
            let index = open(path)?;
            writer.add_index(&index).with_context(|| cli::name(path))?;
            cli::in_use::release()?;
        }
        writer.commit().with_context(|| cli::name(folder))
    })
}
