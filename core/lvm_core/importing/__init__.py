"""Guess what each file and column is for, and assemble a corpus from them."""
