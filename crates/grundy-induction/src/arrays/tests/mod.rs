mod games;
mod terms;
