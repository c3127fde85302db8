"""A stratified random sample of the depth-k pool. `design` needs no Django."""
