pub(crate) mod typos;
