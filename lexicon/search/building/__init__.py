"""From senses to the arrays of an index."""
