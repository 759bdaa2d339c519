"""Domain models against union models, and the indicators, of Uryupina and Poesio (2012)."""
