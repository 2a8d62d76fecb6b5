"""Search, narrowing a list, and the map of the corpus."""
