"""From a gloss to its vector."""
