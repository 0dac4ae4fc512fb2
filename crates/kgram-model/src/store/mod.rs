//! What every stored form is made of. `docs/formats.md` describes the forms.

mod column;
pub(crate) mod stream;

pub(crate) use column::{Aligned, CACHE_LINE, Column, HUGE_PAGE};
