"""Edit the documents' variables."""
