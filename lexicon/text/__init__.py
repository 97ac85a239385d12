"""Spelling, tokens, inflection and matching: how a written word reaches a headword."""

# Raise this with any change to keys or generated aliases: `db upgrade` then rebuilds the stored ones.
RULES_VERSION = 3
