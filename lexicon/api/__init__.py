"""`Lexicon` and `Dictionary`, which join the store to the methods."""
