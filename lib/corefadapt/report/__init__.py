"""Tables, plots and the chain view."""
