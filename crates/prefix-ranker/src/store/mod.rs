pub(crate) mod limits;
pub(crate) mod parts;
pub(crate) mod slots;
