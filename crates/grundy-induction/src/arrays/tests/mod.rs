mod games;
mod terms;
mod trees;
