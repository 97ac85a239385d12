"""Programs that measure Lexicon. README.md in this folder says how to run and add them."""
