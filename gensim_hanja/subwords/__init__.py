"""From a word to its n-grams, and from n-grams to rows of the table."""
