"""Two copies of one project, worked on apart and brought together by identity."""
