"""What the mention ranker sees: candidates, and features of mentions, pairs and entities."""
