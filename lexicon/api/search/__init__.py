"""From a description, a word or a spelling to words."""
