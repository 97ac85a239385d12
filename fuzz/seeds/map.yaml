terms:
- &a {term: a, definition: [b, c]}
- <<: *a
  senses:
  - gloss: >
      d
