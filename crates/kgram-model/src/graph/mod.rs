pub(crate) mod favourites;
pub(crate) mod ladder;
pub(crate) mod link;
pub(crate) mod longest;
