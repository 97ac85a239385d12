terms:
- &a {term: a, definition: [b, c]}
- <<: *a
  senses:
  - definition: >
      d
