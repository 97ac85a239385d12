"""Learning a space from the definitions, and measuring it."""
