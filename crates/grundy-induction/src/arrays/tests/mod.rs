mod terms;
