"""What a running notebook uses: its parameters, its profile and its record."""
