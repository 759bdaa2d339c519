"""What users work with besides the book: the commands, the labelling page and the outputs."""
