"""Documents and guidelines, and the formats, syntax and corpora that they come from."""
