"""Write a corpus and its codes for other programs."""
