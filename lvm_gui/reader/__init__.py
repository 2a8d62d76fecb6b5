"""The centre of the window: the text, with its highlights, passages and codes."""
