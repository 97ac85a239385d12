"""Reaching the server, and running named queries on it."""
