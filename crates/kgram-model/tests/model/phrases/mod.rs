//! The phrase index. Building needs the feature `libsais`, and the golden files open without it.

#[cfg(feature = "libsais")]
mod answers;
#[cfg(feature = "libsais")]
mod building;
mod exercise;
#[cfg(feature = "libsais")]
mod plain;
mod stored;
