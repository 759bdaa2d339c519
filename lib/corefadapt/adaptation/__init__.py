"""Ways to use a few labelled documents of a new domain."""
