mod case;
mod loose;

pub use case::fold;
pub use loose::fold_loosely;
