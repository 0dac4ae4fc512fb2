//! The models of `kgram-model`, each with the split that its words come from.
//!
//! A model keeps its split in its note, and in the text that it is exported as, so that it always
//! reads a question as it read its corpus.
//!
//! ```
//! use nextup_io::corpus::{Options, Split};
//! use nextup_io::models::{Model, Trainer};
//!
//! let mut trainer = Trainer::new(2, Split::Words)?;
//! trainer.read("The tide turns.\nThe ebb turns.\n".as_bytes(), &Options::new())?;
//! let mut stored = Vec::new();
//! Model::Counts(trainer.finish()?).write_to(&mut stored)?;
//!
//! let counts = Model::read(&stored[..])?.into_counts()?;
//! assert_eq!(counts.model().count(counts.split().split("THE tide"))?, 1);
//! # Ok::<(), nextup_io::Error>(())
//! ```

mod builder;
mod counts;
mod import;
mod model;
mod probabilities;
mod pruning;
mod scorer;
mod trainer;

pub use builder::{BuildOptions, Builder, Built};
pub use counts::Counts;
pub use import::{ImportOptions, import, open_or_import};
pub use model::{Kind, Model};
pub use probabilities::Probabilities;
pub use pruning::Pruning;
pub use scorer::{Scorer, ScorerState};
pub use trainer::Trainer;
