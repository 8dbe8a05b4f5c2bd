"""Vector primitives, a hash index, ragged arrays, atomic files and threads."""
