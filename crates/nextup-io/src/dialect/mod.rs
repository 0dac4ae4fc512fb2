//! All the guessing about tables. It ends in a [`Dialect`], and the user's options override it.

mod chosen;
mod columns;
pub(crate) mod decimal;
mod delimiter;
mod description;
mod foreign;
pub(crate) mod list;
pub(crate) mod rime;
pub(crate) mod sources;
mod spaced;
pub(crate) mod total;
mod weighted;
mod wrapping;

pub(crate) use chosen::Chosen;
pub use description::Format;
pub(crate) use description::{ByRole, Dialect, Role};
pub(crate) use wrapping::unwrap;
