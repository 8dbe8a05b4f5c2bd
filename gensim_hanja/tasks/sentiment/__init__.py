"""Text classification: `SentimentClassifier` and its parts."""
