"""From a written word to its entry."""
