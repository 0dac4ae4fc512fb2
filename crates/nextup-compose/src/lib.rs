#![doc = include_str!("../README.md")]

// The public types.
mod composer;
mod composition;
mod options;
mod reading;
mod word;

// The layers under them.
mod search;
mod teaching;
mod words;

pub use composer::Composer;
pub use composition::Composition;
pub use options::Options;
pub use reading::Reading;
pub use word::Word;
