"""The running text of documents."""
