"""How well and how fast a gloss's vector is predicted."""
