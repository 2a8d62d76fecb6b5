"""The HTML report and its methods paragraph."""
