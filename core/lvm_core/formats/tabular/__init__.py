"""Tables of any format, as headings and columns of text."""
