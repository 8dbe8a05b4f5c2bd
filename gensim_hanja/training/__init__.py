"""The steps of training: counting, choosing the vocabulary, and feeding the loop."""
