"""How often a description finds its word."""
