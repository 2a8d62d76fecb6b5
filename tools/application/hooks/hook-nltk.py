"""Nothing here needs the data that `nltk.download` fetches."""
