"""Protocols: splits and seeds in, tidy data frames out."""
