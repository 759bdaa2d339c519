"""Finding mentions and describing them."""
