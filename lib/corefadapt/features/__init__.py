"""Features of mention pairs, and the table that holds them."""
