"""What the panels ask of a study."""
