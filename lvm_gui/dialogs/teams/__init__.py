"""Send documents to another coder, and merge the copy that comes back."""
