"""Find the Hanja behind Korean words: the lexicon, the word reader and the context tagger."""
