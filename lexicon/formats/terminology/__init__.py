"""Termbases, thesauri and field lexicons, which may each be in several languages."""
