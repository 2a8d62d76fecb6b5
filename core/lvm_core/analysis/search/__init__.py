"""Find units by their words, their meaning, their codes and their variables."""
