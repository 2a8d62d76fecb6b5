"""Results as tables and words, for the window, the commands and the report."""
