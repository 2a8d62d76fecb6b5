"""Put a corpus together from what files give."""
