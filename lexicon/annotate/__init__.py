"""From a text to the dictionary's words in it, each with its sense."""
