"""The book: what a running chapter uses, and what executes, renders and verifies them all."""
