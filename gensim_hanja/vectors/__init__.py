"""The rows behind the word vectors, and what is derived from them."""
